package latent

import (
	"math"
	"math/rand/v2"
	"sync"
)

const gumbelCount = 4096

// gumbels are drawn once, since a logarithm for each lane would cost more than the likelihood.
var gumbels = sync.OnceValue(func() []float32 {
	rng := rand.New(rand.NewPCG(1, 1))
	noise := make([]float32, gumbelCount+lanes)
	for i := range noise {
		noise[i] = float32(-math.Log2(rng.ExpFloat64()))
	}
	return noise
})

// A chooser picks among trials for one chunk of work.
type chooser struct {
	sampling bool // draw from the posterior, or else take the best trial
	rng      rand.PCG
}

func (c *chooser) seed(seed uint64, chunk int) { c.rng.Seed(seed, uint64(chunk)*0x9e3779b97f4a7c15) }

// pick draws a lane with odds of 2^weight, by the Gumbel-max trick, or else takes the best.
func (c *chooser) pick(weights *[lanes]float64) int {
	noise := &[lanes]float32{}
	if c.sampling {
		noise = (*[lanes]float32)(gumbels()[c.rng.Uint64()%gumbelCount:])
	}
	best, most := 0, int64(math.MinInt64)
	for lane, weight := range weights {
		// Integers in the same order compare without a branch, which here is seldom predicted.
		key := int64(math.Float64bits(weight + float64(noise[lane])))
		key ^= key >> 63 & math.MaxInt64
		if key > most {
			best, most = lane, key
		}
	}
	return best
}

const quantileBits = 10

// edgeLengths are evenly spaced quantiles of an edge's signed length over μκλ, whose density is 1/(1 + |x|^β).
type edgeLengths [1 << quantileBits]float32

func newEdgeLengths(beta float32) *edgeLengths {
	// Integrate over log x, as far as the circle can be long.
	const step, first, count = 1.0 / 4, -10.0, 4 * 34
	var mass [count + 1]float64
	for i := range count {
		x := first + step*(float64(i)+0.5)
		mass[i+1] = mass[i] + math.Exp2(x)/(1+math.Exp2(float64(beta)*x))
	}
	var lengths edgeLengths
	half, i := len(lengths)/2, 0
	for q := range half {
		want := mass[count] * (float64(q) + 0.5) / float64(half)
		for mass[i+1] < want {
			i++
		}
		lengths[q] = float32(math.Exp2(first + step*(float64(i)+(want-mass[i])/(mass[i+1]-mass[i]))))
		lengths[half+q] = -lengths[q]
	}
	return &lengths
}
