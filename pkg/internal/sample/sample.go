// Package sample draws the nodes, edges and walks that the baselines learn from.
//
// A [Table] draws in constant time from fixed weights, [Noise] is the Table of
// negative sampling, and a [Walker] draws neighbors and random walks.
package sample

import (
	"math"
	"math/bits"
	"math/rand/v2"
)

// A Source is a random stream that, unlike rand.Rand, costs no indirect call.
type Source struct{ rand.PCG }

// NewSource returns one of the independent streams of a seed.
func NewSource(seed uint64, stream int) *Source {
	const golden = 0x9e3779b97f4a7c15 // spreads small numbers over the state
	return &Source{*rand.NewPCG(seed*golden, uint64(stream+1)*golden)}
}

// IntN is uniform on [0, n).
func (s *Source) IntN(n int) int {
	hi, _ := bits.Mul64(s.Uint64(), uint64(n))
	return int(hi)
}

// Float32 is uniform on [0, 1).
func (s *Source) Float32() float32 { return float32(s.Uint64()>>40) / (1 << 24) }

// A Table draws an index in proportion to its weight, by Walker's alias method.
type Table []slot

// A slot gives its own index with chance keep/2³², and otherwise its alias.
type slot struct{ keep, alias uint32 }

// NewTable returns the Table of the given weights, of which one must be above 0.
func NewTable(weights []float64) Table {
	table := make(Table, len(weights))
	fill(table, weights)
	return table
}

func fill[W float32 | float64](t Table, weights []W) {
	total := 0.0
	for _, w := range weights {
		total += float64(w)
	}
	shares := make([]float64, len(t))
	var small, large []uint32
	for i, w := range weights {
		t[i].alias = uint32(i)
		shares[i] = float64(w) / total * float64(len(t))
		if shares[i] < 1 {
			small = append(small, uint32(i))
		} else {
			large = append(large, uint32(i))
		}
	}
	for len(small) > 0 && len(large) > 0 {
		under, over := small[len(small)-1], large[len(large)-1]
		t[under] = slot{uint32(shares[under] * (1 << 32)), over}
		small = small[:len(small)-1]
		shares[over] -= 1 - shares[under]
		if shares[over] < 1 {
			small, large = append(small, over), large[:len(large)-1]
		}
	}
}

// Draw returns an index.
func (t Table) Draw(s *Source) int32 {
	index, fraction := bits.Mul64(s.Uint64(), uint64(len(t)))
	drawn, at := uint32(index), t[index]
	if uint32(fraction>>32) >= at.keep {
		drawn = at.alias
	}
	return int32(drawn)
}

// Noise returns the Table of negative sampling: frequency to the power ¾ (Mikolov et al., 2013).
func Noise(frequencies []float64) Table {
	weights := make([]float64, len(frequencies))
	for i, f := range frequencies {
		weights[i] = math.Pow(f, 0.75)
	}
	return NewTable(weights)
}

// Shuffle puts items in random order.
func Shuffle[T any](s *Source, items []T) {
	rand.New(s).Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}
