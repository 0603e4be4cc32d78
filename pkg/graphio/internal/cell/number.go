// Package cell reads the numbers, weights and times in the cells of a table.
package cell

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unsafe"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// A Notation says how a file writes numbers.
type Notation struct {
	Mark   byte // the decimal mark, or 0 if the file has not shown it
	Usual  byte // the mark that goes with the file's delimiter
	Signed bool // a weight may be negative
}

// Point is the notation of the formats that allow no other.
var Point = Notation{Mark: '.'}

// NotationOf takes the decimal mark as given, or else from the first cell that shows it.
func NotationOf(given, delimiter string, cells []string) Notation {
	n := Notation{Usual: '.'}
	if delimiter == ";" {
		n.Usual = ','
	}
	if given != "" {
		n.Mark = given[0]
	}
	for i := 0; i < len(cells) && n.Mark == 0; i++ {
		if mark, sure := decimalMark(cells[i]); sure && IsNumber(cells[i]) {
			n.Mark = mark
		}
	}
	return n
}

// decimalMark returns the mark that a number uses, or 0 for none, and whether it
// surely is one. In 1,234 it may just as well set off the thousands.
func decimalMark(cell string) (mark byte, sure bool) {
	last := strings.LastIndexAny(cell, ".,")
	if last < 0 {
		return 0, false
	}
	mark = cell[last]
	if strings.IndexByte(cell, mark) < last { // A mark that repeats sets off thousands, so decimals have the other.
		return '.' + ',' - mark, true
	}
	_, grouped := ungroup(strings.TrimPrefix(cell, "-"))
	return mark, !grouped
}

// ungroup turns a whole number in groups of three digits, such as 1 234 567, into digits.
func ungroup(whole string) (string, bool) {
	first := strings.IndexFunc(whole, IsNotDigit)
	if first < 1 || first > 3 || whole[0] == '0' {
		return whole, false
	}
	for _, separator := range []string{",", ".", " ", "'", "’", "\u00a0", "\u202f"} {
		rest, n := whole[first:], len(separator)
		for len(rest) >= n+3 && rest[:n] == separator && IsInteger(rest[n:n+3]) {
			rest = rest[n+3:]
		}
		if rest == "" {
			return strings.ReplaceAll(whole, separator, ""), true
		}
	}
	return whole, false
}

// IsNotDigit reports whether c is anything but 0 to 9.
func IsNotDigit(c rune) bool { return c < '0' || c > '9' }

// IsInteger reports whether a cell is digits alone.
func IsInteger(cell string) bool { return cell != "" && !strings.ContainsFunc(cell, IsNotDigit) }

// IsNumber reports whether a cell is a number in any notation.
func IsNumber(cell string) bool {
	if cell == "" || cell[0] > '9' && len(cell) != len("NaN") { // Of the words, only NaN and Inf are numbers.
		return false
	}
	mark, _ := decimalMark(cell)
	_, err := Notation{Mark: mark}.Parse(cell, 64)
	return err == nil || errors.Is(err, strconv.ErrRange)
}

// IsFraction reports whether a cell is a number with a point, and not a whole one.
func IsFraction(cell string) bool { return strings.Contains(Whole(cell), ".") && IsNumber(cell) }

// Whole takes the .0 off a whole number, and leaves any other cell as it is.
func Whole(cell string) string {
	if whole, found := strings.CutSuffix(cell, ".0"); found && IsInteger(strings.TrimPrefix(whole, "-")) {
		return whole
	}
	return cell
}

// LooksLikeAmount also holds for the likes of $5, 50% and 3x, which are bad weights and not text.
func LooksLikeAmount(cell string) bool {
	return IsNumber(cell) || IsNumber(strings.Trim(cell, "$€£¥%()x−– "))
}

// Parse reads a number as strconv.ParseFloat does, but with the notation's mark and any thousands separators.
func (n Notation) Parse(cell string, bits int) (float64, error) {
	mark := n.Mark
	if mark == 0 {
		var sure bool
		mark, sure = decimalMark(cell)
		if mark == 0 {
			mark = '.'
		} else if !sure && mark != n.Usual {
			return 0, scan.Fatal(fault.Errorf("the mark in %s may set off decimals or thousands: pass %v or %v",
				phrase.Quote(cell),
				fault.Setting{Option: "Decimal", Value: "point"}, fault.Setting{Option: "Decimal", Value: "comma"}))
		}
	}
	if mark == '.' {
		if x, err := strconv.ParseFloat(cell, bits); !errors.Is(err, strconv.ErrSyntax) {
			return x, err
		}
	}
	whole, fraction, found := strings.Cut(cell, string(mark))
	digits := strings.TrimPrefix(whole, "-")
	if ungrouped, grouped := ungroup(digits); grouped {
		whole = whole[:len(whole)-len(digits)] + ungrouped
	}
	if found {
		whole += "." + fraction
	} else if strings.Contains(whole, ".") {
		return 0, strconv.ErrSyntax
	}
	return strconv.ParseFloat(whole, bits)
}

// exactDigits is how many digits a float32 always holds exactly.
const exactDigits = 7

var powersOfTen = [exactDigits + 1]float32{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}

// Weight reads a number that is finite, within the range of float32 and, unless the notation is signed, not negative.
func (n Notation) Weight(cell []byte) (float32, error) {
	if len(cell) == 0 || len(cell) > exactDigits {
		return n.longWeight(cell)
	}
	// The digits and the power of ten are both exact, so one division rounds correctly.
	digits, decimals := int32(0), 0
	for i, c := range cell {
		switch {
		case c-'0' <= 9:
			digits = digits*10 + int32(c-'0')
		case c == n.Mark && decimals == 0 && i < len(cell)-1:
			decimals = len(cell) - 1 - i
		default:
			return n.longWeight(cell)
		}
	}
	return float32(digits) / powersOfTen[decimals], nil
}

// ErrNegative is wrapped by the error of a negative weight.
var ErrNegative = errors.New("is negative")

func (n Notation) longWeight(text []byte) (float32, error) {
	cell := unsafe.String(unsafe.SliceData(text), len(text)) // No error keeps it.
	x, err := n.Parse(strings.TrimSuffix(cell, "}"), 32)     // networkx writes {'weight': 2}
	if (x > 0 || x < 0 && n.Signed) && math.Abs(x) <= math.MaxFloat32 {
		return float32(x), nil
	}
	significand, _, _ := strings.Cut(strings.ToLower(cell), "e")
	switch {
	case scan.IsFatal(err):
		return 0, err
	case cell == "":
		return 0, scan.Because("a missing weight", errors.New("the weight is missing"))
	case IsMissing(cell):
		return 0, scan.Because("a missing weight", fmt.Errorf("the weight %s is not a number", phrase.Quote(cell)))
	case errors.Is(err, strconv.ErrSyntax), math.IsNaN(x):
		return 0, scan.Because("a bad weight", fmt.Errorf("the weight %s is not a number", phrase.Quote(cell)))
	case x < 0 && !n.Signed:
		return 0, scan.Because("a negative weight", fmt.Errorf("the weight %s %w", phrase.Quote(cell), ErrNegative))
	case x != 0, strings.ContainsAny(significand, "123456789"):
		return 0, scan.Because("a bad weight",
			fmt.Errorf("the weight %s is beyond the range of float32", phrase.Quote(cell)))
	}
	return 0, nil
}
