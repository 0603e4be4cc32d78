package latent

import (
	"math"
	"math/rand/v2"
	"sync"
)

// golden is 2⁶⁴ over the golden ratio. Its multiples lie far apart.
const golden = 0x9e3779b97f4a7c15

// nextSeed is far from the seeds that a user would try next.
func nextSeed(seed uint64) uint64 { return seed + golden }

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

func (c *chooser) seed(seed uint64, chunk int) { c.rng.Seed(seed, uint64(chunk)*golden) }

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
