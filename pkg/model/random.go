package model

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A purpose keeps the random streams of one seed apart.
type purpose uint64

const (
	topAngles purpose = iota
	bottomAngles
	topValues
	bottomValues
	connecting
	thinning
	pairing
	trading
)

// stream returns the generator for one piece of work. Pieces are cut without
// regard to the number of threads, so the result does not depend on it.
func stream(seed uint64, use purpose, piece int) *rand.PCG {
	mixer := rand.NewPCG(seed, uint64(use)<<56|uint64(piece))
	return rand.NewPCG(mixer.Uint64(), mixer.Uint64())
}

// uniform draws from [0, 1), without the interface call of rand.Rand.
func uniform(source *rand.PCG) float64 { return float64(int64(source.Uint64()>>11)) * 0x1p-53 }

// nodeGrain is how many nodes a thread takes at a time.
const nodeGrain = 1 << 14

// draw returns n values of the distribution with the given quantile function.
func draw(ctx context.Context, n int, quantile func(float64) float64, seed uint64, use purpose) ([]float64, error) {
	values := make([]float64, n)
	return values, parallel.For(ctx, n, nodeGrain, func(_, lo, hi int) {
		source := stream(seed, use, lo)
		for node := lo; node < hi; node++ {
			values[node] = quantile(uniform(source))
		}
	})
}

func uniformAngle(p float64) float64 { return 2 * math.Pi * p }
