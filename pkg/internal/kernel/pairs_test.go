package kernel

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestSumPairsFollowsItsFormula(t *testing.T) {
	const tolerance = 5e-4 // a term
	rng := rand.New(rand.NewPCG(1, 2))
	for _, l := range levels {
		l.use()
		for n := range 20 {
			var trials Trials
			for lane := range Lanes {
				trials.Position[lane] = rng.Uint32() >> (2 * lane)
				trials.LogScale[lane], trials.Beta[lane] = 30*rng.Float32(), 8*rng.Float32()-4
			}
			sources := make([]Source, n)
			for i := range sources {
				sources[i] = Source{Position: -(rng.Uint32() >> (2 * i)), LogScale: rng.Float32(), Weight: rng.Float32()}
			}
			sums := PairSums{Logit: trials.Beta, Softplus: trials.Beta} // to be overwritten
			SumPairs(&sums, &trials, sources)
			for lane := range Lanes {
				var logit, softplus float64
				for _, s := range sources {
					d := math.Abs(float64(int32(trials.Position[lane]-s.Position) | 1))
					x := float64(trials.Beta[lane]) * (float64(trials.LogScale[lane]+s.LogScale) - math.Log2(d))
					logit += float64(s.Weight) * x
					softplus += float64(s.Weight) * math.Log2(1+math.Exp2(x))
				}
				off := math.Abs(float64(sums.Logit[lane])-logit) + math.Abs(float64(sums.Softplus[lane])-softplus)
				if !(off <= 2*tolerance*float64(n)) {
					t.Fatalf("%v, %d sources, lane %d: %v and %v, want %v and %v", l, n, lane, sums.Logit[lane], sums.Softplus[lane], logit, softplus)
				}
			}
		}
	}
}
