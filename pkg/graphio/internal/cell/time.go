package cell

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
)

var dateLayouts = []string{
	time.RFC3339, time.DateTime, time.DateOnly, "2006-01-02T15:04:05", "2006-01-02 15:04:05Z07:00",
	"2006-01-02 15:04", "2006/01/02", "2006/01/02 15:04:05",
}

// Time reads a number, or a date as Unix seconds. A date with no zone is in UTC.
func (n Notation) Time(cell string) (float64, error) {
	if len(cell) < len(time.DateOnly) || cell[4] != '-' && cell[4] != '/' {
		if x, err := n.Parse(cell, 64); err == nil && !math.IsNaN(x) && !math.IsInf(x, 0) {
			return x, nil
		}
	}
	for _, layout := range dateLayouts {
		if date, err := time.Parse(layout, cell); err == nil {
			return float64(date.Unix()) + float64(date.Nanosecond())/1e9, nil
		}
	}
	return 0, fmt.Errorf("the time %s is neither a number nor a date such as 2024-01-31 or 2024-01-31T09:30:00Z",
		phrase.Quote(cell))
}

// The Unix times of the years 1980 and 2100, between which a number passes for a time.
const (
	earliestUnix = 3.15e8
	latestUnix   = 4.1e9
)

// LooksLikeTime reports whether a cell is a date, or a Unix time in seconds, milliseconds,
// microseconds or nanoseconds.
func LooksLikeTime(cell string) bool {
	if x, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64); err == nil {
		for _, unit := range []float64{1, 1e3, 1e6, 1e9} {
			if x/unit >= earliestUnix && x/unit < latestUnix {
				return true
			}
		}
		_, err := time.Parse("20060102150405"[:min(14, max(8, len(cell)))], cell)
		return err == nil && (cell[:2] == "19" || cell[:2] == "20")
	}
	parts := strings.FieldsFunc(cell, IsNotDigit)
	return len(parts) >= 3 && !IsNotDigit(rune(cell[0])) && !IsNumber(cell)
}

// LooksLikeYear reports whether a cell is a year from 1800 to 2099.
func LooksLikeYear(cell string) bool {
	return len(cell) == 4 && IsInteger(cell) && cell >= "1800" && cell < "2100"
}
