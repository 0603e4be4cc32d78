package model

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A purpose says what a random stream is for. One seed gives each purpose streams of its own.
type purpose uint64

const (
	topAngles purpose = iota
	bottomAngles
	topValues
	bottomValues
	connecting
	thinning
	scheduling
	trading
)

// A source is the wyrand generator. Unlike those of math/rand it is inlined, and
// its state stays in a register.
type source uint64

// stream returns the generator for one piece of work. Pieces are cut without
// regard to the number of threads, so the result does not depend on it.
func stream(seed uint64, use purpose, piece int) *source {
	s := source(rand.NewPCG(seed, uint64(use)<<56|uint64(piece)).Uint64())
	return &s
}

func (s *source) Uint64() uint64 {
	const increment, mix = 0xa0761d6478bd642f, 0xe7037ed1a0b428db // wyrand's own constants
	*s += increment
	high, low := bits.Mul64(uint64(*s), uint64(*s)^mix)
	return high ^ low
}

// uniform draws from [0, 1).
func (s *source) uniform() float64 { return float64(int64(s.Uint64()>>11)) * 0x1p-53 }

// below draws from [0, n), with a bias under n/2⁶⁴.
func (s *source) below(n int) int {
	high, _ := bits.Mul64(s.Uint64(), uint64(n))
	return int(high)
}

// nodeGrain is how many nodes a thread takes at a time.
const nodeGrain = 1 << 14

// draw returns n values of the distribution with the given quantile function.
func draw(ctx context.Context, n int, quantile func(float64) float64, seed uint64, use purpose) ([]float64, error) {
	values := memory.Make[float64](n)
	return values, parallel.For(ctx, n, nodeGrain, func(_, lo, hi int) {
		random := stream(seed, use, lo)
		for node := lo; node < hi; node++ {
			values[node] = quantile(random.uniform())
		}
	})
}

func uniformAngle(p float64) float64 { return 2 * math.Pi * p }
