package graphio

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unsafe"
)

// A notation says how a file writes numbers.
type notation struct {
	mark  byte // the decimal mark, or 0 if the file has not shown it
	usual byte // the mark that goes with the file's delimiter
}

// pointed is the notation of the formats that allow no other.
var pointed = notation{mark: '.'}

// notationOf takes the decimal mark from the options, or from the first cell that shows it.
func notationOf(options Options, d dialect, cells []string) notation {
	n := notation{usual: '.'}
	if d.delimiter == ";" {
		n.usual = ','
	}
	if options.Decimal != "" {
		n.mark = options.Decimal[0]
	}
	for i := 0; i < len(cells) && n.mark == 0; i++ {
		if mark, sure := decimalMark(cells[i]); sure && isNumber(cells[i]) {
			n.mark = mark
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
	if mark = cell[last]; strings.IndexByte(cell, mark) < last {
		return '.' + ',' - mark, true
	}
	_, grouped := ungroup(cell)
	return mark, !grouped
}

// ungroup turns a whole number in groups of three digits, such as 1 234 567, into digits.
func ungroup(whole string) (string, bool) {
	first := strings.IndexFunc(whole, isNotDigit)
	if first < 1 || first > 3 || whole[0] == '0' {
		return whole, false
	}
	for _, separator := range []string{",", ".", " ", "'", "’", "\u00a0", "\u202f"} {
		rest := whole[first:]
		for n := len(separator); len(rest) >= n+3 && rest[:n] == separator && !strings.ContainsFunc(rest[n:n+3], isNotDigit); {
			rest = rest[n+3:]
		}
		if rest == "" {
			return strings.ReplaceAll(whole, separator, ""), true
		}
	}
	return whole, false
}

func isNotDigit(c rune) bool { return c < '0' || c > '9' }

func isInteger(cell string) bool { return cell != "" && !strings.ContainsFunc(cell, isNotDigit) }

// isNumber reports whether a cell is a number in any notation.
func isNumber(cell string) bool {
	if cell == "" || cell[0] > '9' && len(cell) != 3 { // of the words, NaN and Inf are numbers
		return false
	}
	mark, _ := decimalMark(cell)
	_, err := notation{mark: mark}.parse(cell, 64)
	return err == nil || errors.Is(err, strconv.ErrRange)
}

func (n notation) parse(cell string, bits int) (float64, error) {
	mark := n.mark
	if mark == 0 {
		var sure bool
		if mark, sure = decimalMark(cell); mark == 0 {
			mark = '.'
		} else if !sure && mark != n.usual {
			return 0, fatal{fmt.Errorf("the mark in %s may set off decimals or thousands: pass --decimal point or --decimal comma", quote(cell))}
		}
	}
	if mark == '.' {
		if x, err := strconv.ParseFloat(cell, bits); !errors.Is(err, strconv.ErrSyntax) {
			return x, err
		}
	}
	whole, fraction, found := strings.Cut(cell, string(mark))
	if whole, _ = ungroup(whole); found {
		whole += "." + fraction
	} else if strings.Contains(whole, ".") {
		return 0, strconv.ErrSyntax
	}
	return strconv.ParseFloat(whole, bits)
}

var powersOfTen = [...]float32{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}

func (n notation) parseWeight(cell []byte) (float32, error) {
	if len(cell) == 0 || len(cell) > 7 {
		return n.longWeight(cell)
	}
	// Up to seven digits are exact in a float32, so one division rounds correctly.
	digits, decimals := int32(0), 0
	for i, c := range cell {
		switch {
		case c-'0' <= 9:
			digits = digits*10 + int32(c-'0')
		case c == n.mark && decimals == 0 && i < len(cell)-1:
			decimals = len(cell) - 1 - i
		default:
			return n.longWeight(cell)
		}
	}
	return float32(digits) / powersOfTen[decimals], nil
}

func (n notation) longWeight(text []byte) (float32, error) {
	cell := unsafe.String(unsafe.SliceData(text), len(text)) // which no error keeps
	x, err := n.parse(strings.TrimSuffix(cell, "}"), 32)     // as in networkx's {'weight': 2}
	if x > 0 && x <= math.MaxFloat32 {
		return float32(x), nil
	}
	significand, _, _ := strings.Cut(strings.ToLower(cell), "e")
	var fault string
	switch _, ambiguous := errors.AsType[fatal](err); {
	case ambiguous:
		return 0, err
	case cell == "":
		return 0, errors.New("the weight is missing: fill it in, or pass --unweighted")
	case errors.Is(err, strconv.ErrSyntax), math.IsNaN(x):
		fault = "is not a number"
	case x < 0:
		fault = "is negative"
	case x > 0, strings.ContainsAny(significand, "123456789"):
		fault = "is beyond the range of float32"
	default:
		return 0, nil
	}
	return 0, fmt.Errorf("the weight %s %s: mend it, or pass --unweighted", quote(cell), fault)
}

var dateLayouts = []string{
	time.RFC3339, time.DateTime, time.DateOnly, "2006-01-02T15:04:05", "2006-01-02 15:04:05Z07:00",
	"2006-01-02 15:04", "2006/01/02", "2006/01/02 15:04:05",
}

// parseTime reads a number, or a date as Unix seconds. A date with no zone is in UTC.
func (n notation) parseTime(cell string) (float64, error) {
	if len(cell) < len(time.DateOnly) || cell[4] != '-' && cell[4] != '/' {
		if x, err := n.parse(cell, 64); err == nil && !math.IsNaN(x) && !math.IsInf(x, 0) {
			return x, nil
		}
	}
	for _, layout := range dateLayouts {
		if date, err := time.Parse(layout, cell); err == nil {
			return float64(date.Unix()) + float64(date.Nanosecond())/1e9, nil
		}
	}
	return 0, fmt.Errorf("the time %s is neither a number nor a date such as 2024-01-31 or 2024-01-31T09:30:00Z", quote(cell))
}

// looksLikeTime reports whether a cell is a date, or a Unix time from 1980 to 2100
// in seconds, milliseconds, microseconds or nanoseconds.
func looksLikeTime(cell string) bool {
	if x, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64); err == nil {
		for _, unit := range []float64{1, 1e3, 1e6, 1e9} {
			if x/unit >= 3.15e8 && x/unit < 4.1e9 {
				return true
			}
		}
		_, err := time.Parse("20060102150405"[:min(14, max(8, len(cell)))], cell)
		return err == nil && (cell[:2] == "19" || cell[:2] == "20")
	}
	parts := strings.FieldsFunc(cell, isNotDigit)
	return len(parts) >= 3 && !isNotDigit(rune(cell[0])) && !isNumber(cell)
}

func looksLikeYear(cell string) bool {
	return len(cell) == 4 && isInteger(cell) && cell >= "1800" && cell < "2100"
}
