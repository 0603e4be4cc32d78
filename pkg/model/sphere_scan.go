package model

import (
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// In many dimensions most boxes overlap, and their gap bounds nothing. Two boxes of up to scannedSize nodes are
// then scanned: one matrix product gives the cosines of all their pairs, over ten times faster than trying them.
const (
	leastScannedDim = 3
	scannedSize     = 256  // the cosines fill 256 KiB, within an L2 cache
	scanBound       = 0.05 // under it, skipping is as fast as a scan
	farProbability  = 1.0 / 128
	cosineError     = 2e-4 // that of float32, and of vectors whose length is not quite 1
)

// scannable reports whether two boxes are small enough to scan. In few dimensions it pays to split them further.
func (s *boxSampler) scannable(a, b *box) bool {
	dim := s.tops.width - 1
	return dim >= leastScannedDim && max(a.size(), b.size()) <= min(leafSize<<dim, scannedSize)
}

// scan tries every pair that is near, and skips through the others under the bound farProbability.
func (s *boxSampler) scan(a, b *box) {
	pairs := a.size() * b.size()
	s.cosines = slices.Grow(s.cosines[:0], pairs)[:pairs]
	clear(s.cosines)
	product := linalg.Matrix{Rows: a.size(), Cols: b.size(), Data: s.cosines}
	linalg.MulTransposedAdd(product, s.tops.rounded.Slice(a.lo, a.hi), s.bottoms.rounded.Slice(b.lo, b.hi))

	near := s.nearCosine(a.leastInverse * b.leastInverse)
	for pair := kernel.FirstAbove(near, s.cosines); pair < pairs; {
		s.try(a.lo+pair/b.size(), b.lo+pair%b.size(), s.random.uniform())
		pair += 1 + kernel.FirstAbove(near, s.cosines[pair+1:])
	}
	s.skipThrough(pairs, -1/math.Log1p(-farProbability), func(pair int) {
		if s.cosines[pair] <= near {
			s.try(a.lo+pair/b.size(), b.lo+pair%b.size(), s.random.uniform()*farProbability)
		}
	})
}

// nearCosine is a cosine at and below which no pair's probability exceeds farProbability, at this 1/κλ or more.
func (t *chordTable) nearCosine(inverse float64) float32 {
	step, _ := slices.BinarySearch(t.steps[:], t.farX/inverse)
	return float32(1 - chordOfStep(step)/2 - cosineError)
}
