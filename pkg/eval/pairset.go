package eval

import (
	"math/bits"

	"github.com/twomode-go/twomode/pkg/internal/memory"
)

type pair struct{ top, bottom int32 }

// A pairSet has a bit for every pair of a dense graph, and is a hash table for a sparse
// one. Either way a look-up is about one read of memory.
type pairSet struct {
	bottoms uint64
	words   []uint64
	hashed  bool // a word holds one pair's number plus 1, or 0
}

// newPairSet returns an empty set that can hold up to capacity pairs.
func newPairSet(tops, bottoms, capacity int) pairSet {
	table, bitmap := 2*capacity+1, tops*bottoms/64+1
	return pairSet{uint64(bottoms), memory.Make[uint64](min(table, bitmap)), table < bitmap}
}

// find returns the word that has or would have a pair, and the bits that stand for it there.
func (s *pairSet) find(p pair) (word *uint64, mark uint64) {
	number := uint64(p.top)*s.bottoms + uint64(p.bottom)
	if !s.hashed {
		return &s.words[number/64], 1 << (number % 64)
	}
	const golden = 0x9e3779b97f4a7c15 // 2⁶⁴ over the golden ratio, for Fibonacci hashing
	high, low := bits.Mul64(number, golden)
	at, _ := bits.Mul64((high^low)*golden, uint64(len(s.words)))
	for s.words[at] != 0 && s.words[at] != number+1 {
		at++
		if at == uint64(len(s.words)) {
			at = 0
		}
	}
	return &s.words[at], number + 1
}

func (s *pairSet) has(p pair) bool {
	word, mark := s.find(p)
	return *word&mark != 0
}

func (s *pairSet) add(p pair) {
	word, mark := s.find(p)
	*word |= mark
}
