package spectral

import "math"

// A forecast estimates how many products a run will take in all, for reports of progress.
// The gap is √Σ ln(error/tolerance) over the unconverged pairs. Lanczos gains digits at a
// steady rate and converges one pair after another, so the gap falls nearly in a straight line.
type forecast struct {
	firstAt, total int
	firstGap       float64
}

func newForecast(rank int) forecast { return forecast{total: 6 * keptWidth(rank) / lanes} }

func (f *forecast) update(products int, found *ritz, tolerance float64) {
	// The measured slope is averaged with a usual one, which has the weight of a few products.
	const usualSlope, leastSlope, few = 0.7, 0.02, 4
	gap := 0.0
	for i, bound := range found.errors {
		if found.residuals[i] > found.rounding() && bound > tolerance {
			gap += math.Log(min(1, bound) / tolerance)
		}
	}
	gap = math.Sqrt(gap)
	if f.firstAt == 0 || gap > f.firstGap {
		f.firstAt, f.firstGap = products, gap
	}
	slope := (f.firstGap - gap + usualSlope*few) / float64(products-f.firstAt+few)
	f.total = products + int(gap/max(leastSlope, slope))
}
