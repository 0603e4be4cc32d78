package encode

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// largestWhole bounds the floats that are written as integers. All below it are exact in a float64.
const largestWhole = 1e15

// AppendNumber appends a number in the fewest digits that read back as the same.
func AppendNumber(text []byte, c Cell) []byte {
	switch x := c.Float(); {
	case c.Kind == Int:
		return strconv.AppendInt(text, int64(c.Value), 10)
	case math.Abs(x) < largestWhole && x == math.Trunc(x):
		return strconv.AppendInt(text, int64(x), 10)
	case c.Kind == Float32:
		return strconv.AppendFloat(text, x, 'g', -1, 32)
	default:
		return strconv.AppendFloat(text, x, 'g', -1, 64)
	}
}

// AppendField quotes a field as RFC 4180 does, and also where it could pass for a
// comment or a missing value. In CSV, which spreadsheets open, an apostrophe escapes a formula.
func AppendField(text []byte, field string, delimiter byte) []byte {
	if delimiter == ',' && IsFormula(field) {
		field = "'" + field
	}
	if delimiter == ' ' || field == "" || !needsQuotes(field, delimiter) {
		return append(text, field...)
	}
	text = append(text, '"')
	text = append(text, strings.ReplaceAll(field, `"`, `""`)...)
	return append(text, '"')
}

func needsQuotes(field string, delimiter byte) bool {
	return scan.IsCommentMark(field[0]) || !IsBare(field, delimiter) || cell.IsMissing(field)
}

// AppendRow appends a line of fields.
func AppendRow(text []byte, fields []string, delimiter byte) []byte {
	for _, field := range fields {
		text = append(AppendField(text, field, delimiter), delimiter)
	}
	return EndRow(text)
}

// EndRow turns the delimiter after the last field into a line end.
func EndRow(text []byte) []byte { return append(text[:max(0, len(text)-1)], '\n') }

// IsBare reports whether text is free of control characters, double quotes and the byte other.
func IsBare(text string, other byte) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c == '"' || c == other {
			return false
		}
	}
	return true
}

// IsFormula reports whether a spreadsheet would compute text, but for any
// apostrophes in front. Counting those too lets a reader undo the escape exactly.
func IsFormula(text string) bool {
	if text == "" || text[0] > '@' {
		return false
	}
	text = strings.TrimLeft(text, "' \t\r\n")
	if len(text) < 2 || !strings.ContainsAny(text[:1], "=+-@") {
		return false
	}
	return text[0] == '=' || text[0] == '@' || strings.Trim(text[1:], "0123456789.") != ""
}

// FitsXML reports whether XML 1.0 has a way to write text.
func FitsXML(text string) bool {
	return utf8.ValidString(text) && !strings.ContainsFunc(text, func(c rune) bool {
		return c < ' ' && c != '\t' && c != '\n' && c != '\r' || c == 0xfffe || c == 0xffff
	})
}
