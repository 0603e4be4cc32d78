package experiment

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/twomode-go/twomode/pkg/metric"
)

// Trace is the curve of f at the rising xs.
func Trace(xs []float64, f func(x float64) float64) metric.Curve {
	curve := make(metric.Curve, len(xs))
	for i, x := range xs {
		curve[i] = metric.Point{X: x, Y: f(x), Count: 1}
	}
	return curve
}

// Gap is the largest relative difference of a curve from the expected values. It
// passes over points that have none, and is NaN if that leaves no point.
func Gap(curve metric.Curve, expected func(x float64) float64) float64 {
	gap := math.NaN()
	for _, p := range curve {
		if difference := math.Abs(p.Y/expected(p.X) - 1); difference > gap || math.IsNaN(gap) {
			gap = difference
		}
	}
	return gap
}

// Misplaced is the total variation distance between a distribution and the
// expected probabilities: the share of observations that would have to move.
func Misplaced(d metric.Distribution, expected func(value int) float64) float64 {
	excess := 0.0
	for _, f := range d {
		excess += max(0, f.Share-expected(f.Value))
	}
	return excess
}

// median sorts its argument, and is NaN for none.
func median(values []float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	slices.Sort(values)
	return stat.Quantile(0.5, stat.Empirical, values, nil)
}

// SmallerDegrees returns the distribution, over some pairs, of the smaller of the two degrees.
func SmallerDegrees(pairs metric.DegreePairs) metric.Distribution {
	d := make(metric.Distribution, len(pairs))
	for i, p := range pairs {
		d[i] = metric.Frequency{Value: p.Smaller, Count: p.Count}
	}
	return metric.Pool(d)
}
