package scene

import (
	"math"
	"strconv"
	"strings"
)

var superscript = strings.NewReplacer(
	"-", "⁻", "0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹",
)

// Number writes x for people, to at most the given significant digits (but with
// all those before the point): 0.0312, 12,345, 1.5×10⁻⁷. NaN is a dash.
func Number(x float64, digits int) string {
	switch {
	case math.IsNaN(x):
		return "–"
	case x < 0:
		return "−" + Number(-x, digits)
	case x == 0:
		return "0"
	case math.IsInf(x, 1):
		return "∞"
	case x >= 999.5 && x < 1e7 && (digits <= 4 || x == math.Round(x)):
		return Integer(int64(math.Round(x)))
	}
	scientific := strconv.FormatFloat(x, 'e', digits-1, 64)
	if rounded, _ := strconv.ParseFloat(scientific, 64); rounded >= 1e-4 && rounded < 1e7 {
		return strconv.FormatFloat(rounded, 'f', -1, 64)
	}
	mantissa, exponent, _ := strings.Cut(scientific, "e")
	power, _ := strconv.Atoi(exponent)
	if strings.Contains(mantissa, ".") {
		mantissa = strings.TrimSuffix(strings.TrimRight(mantissa, "0"), ".")
	}
	return strings.TrimPrefix(mantissa+"×10", "1×") + superscript.Replace(strconv.Itoa(power))
}

// Integer writes n with commas between thousands.
func Integer(n int64) string {
	text := strconv.FormatInt(n, 10)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}
