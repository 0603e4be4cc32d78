package projection

import (
	"math"
	"testing"
)

func TestConfigurationLawKeepsItsDigitsFarIntoTheTail(t *testing.T) {
	for name, sizes := range map[string]map[float64]int{ // of the classes, by the probability of an edge
		"few and rare": {1e-3: 5, 0.1: 3},
		"many":         {0.01: 3000, 0.12: 4400},
		"mixed":        {1e-4: 2000, 0.05: 900, 0.124: 4000, 0.5: 200, 0.99: 2},
	} {
		null, want := &configuration{probabilities: make([][]float64, 1), negligible: 1e-21}, make([]float64, 400)
		want[0] = 1
		for probability, n := range sizes {
			null.probabilities[0], null.bottom = append(null.probabilities[0], probability), append(null.bottom, make([]int32, n))
			for q := probability * probability; n > 0; n-- {
				for m := len(want) - 1; m > 0; m-- {
					want[m] = want[m]*(1-q) + want[m-1]*q
				}
				want[0] *= 1 - q
			}
		}
		got := null.pmf(0, 0)
		for m := range want {
			if tail := (pmf{p: want}).atLeast(m); !(math.Abs(got.atLeast(m)-tail) < 1e-10*tail+1e-19) {
				t.Errorf("%s: the probability of %d or more is %v, want %v", name, m, got.atLeast(m), tail)
			}
		}
	}
}
