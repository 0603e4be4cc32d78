package metric

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mathext"
)

func TestZetaMatchesGonum(t *testing.T) {
	const h = 1e-4
	for _, s := range []float64{1.2, 2.5, 7, maxExponent} {
		for _, x := range []float64{1, 3, 12, 36, 5000} {
			below, at, above := mathext.Zeta(s-h, x), mathext.Zeta(s, x), mathext.Zeta(s+h, x)
			z, slope, bend := zeta(s, x)
			misses := []float64{(z - at) * 1e7, (slope - (above-below)/(2*h)) * 1e5, (bend - (above-2*at+below)/(h*h)) * 1e4}
			for order, miss := range misses {
				if !(math.Abs(miss) < at) {
					t.Errorf("derivative %d of ζ(%v, %v) is off by %.3g times its tolerance", order, s, x, miss/at)
				}
			}
		}
	}
}
