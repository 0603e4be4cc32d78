package cell

import (
	"strings"
)

// IsMissing reports whether a cell is empty, or is how R, SQL, pandas, MySQL or Excel writes a missing value.
func IsMissing(cell string) bool {
	switch cell {
	case "", "NA", "NULL", "NaN", `\N`, "#N/A":
		return true
	}
	return false
}

// MayBeMissing is a quick test that holds for every cell that IsMissing holds for, but for the empty one.
func MayBeMissing(cell []byte) bool {
	return len(cell) > 1 && (cell[0] == 'N' || cell[1] == 'N') && len(cell) <= len("NULL")
}

// LooksMissing also holds for the words that people type for a missing number. Any of those might be a name.
func LooksMissing(cell string) bool {
	switch strings.ToLower(cell) {
	case "", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "nil", `\n`, "-", "?", ".", "..":
		return true
	}
	return false
}
