package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// A Significance sets an index of a network beside its values in randomized networks.
type Significance struct {
	Observed float64
	Mean, SD float64 // over the randomized networks
	Z        float64 // (Observed − Mean)/SD; NaN if the null model leaves the index no freedom

	// PHigh is the share of all the networks, the real one included, whose index is at least
	// Observed, and PLow the share in which it is at most that. P is the two-sided
	// p-value: twice the smaller of them, up to 1.
	P, PHigh, PLow float64
}

// tieTolerance is the relative difference within which two values differ by rounding alone.
const tieTolerance = 1e-9

// Compare sets an observed value beside those of randomized networks, of which it leaves out
// any that are NaN. With none left, or with an observed NaN, all but Observed is NaN.
func Compare(observed float64, randomized []float64) Significance {
	nan := math.NaN()
	s := Significance{Observed: observed, Mean: nan, SD: nan, Z: nan, P: nan, PHigh: nan, PLow: nan}
	randomized = slices.DeleteFunc(slices.Clone(randomized), math.IsNaN)
	if len(randomized) == 0 || math.IsNaN(observed) {
		return s
	}
	tie := tieTolerance * math.Abs(observed)
	s.Mean, s.SD = stat.MeanStdDev(randomized, nil)
	if s.SD <= tie {
		s.SD = 0
	} else {
		s.Z = (observed - s.Mean) / s.SD
	}
	if math.Abs(s.Mean-observed) <= tie {
		s.Mean = observed
	}
	high, low := 1, 1 // the real network
	for _, value := range randomized {
		high += indicator(value >= observed-tie)
		low += indicator(value <= observed+tie)
	}
	networks := float64(len(randomized) + 1)
	s.PHigh, s.PLow = float64(high)/networks, float64(low)/networks
	s.P = min(1, 2*min(s.PHigh, s.PLow))
	return s
}
