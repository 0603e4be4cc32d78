package spectral

import "math"

// A forecast says how many products a run will have taken. Lanczos gains digits at about
// a steady rate, and settles the pairs one after another. So the root of the digits that
// all pairs still lack falls nearly in a straight line.
type forecast struct {
	firstAt, total int
	firstLack      float64
}

func newForecast(rank int) forecast { return forecast{total: 6 * keptWidth(rank) / lanes} }

func (f *forecast) update(products int, found *ritz, tolerance float64) {
	// Until the slope is known, a usual one counts as that of a few products.
	const usualSlope, leastSlope, few = 0.7, 0.02, 4
	lack := 0.0
	for i, bound := range found.errors {
		if found.residuals[i] > found.rounding() && bound > tolerance {
			lack += math.Log(min(1, bound) / tolerance)
		}
	}
	if lack = math.Sqrt(lack); f.firstAt == 0 || lack > f.firstLack {
		f.firstAt, f.firstLack = products, lack
	}
	slope := (f.firstLack - lack + usualSlope*few) / float64(products-f.firstAt+few)
	f.total = products + int(lack/max(leastSlope, slope))
}
