package wedge

import (
	"math/bits"
	"slices"
)

type bitset []uint64

func newBitset(n int) bitset { return make(bitset, n/64+1) }

func (s bitset) add(nodes []int32) {
	for _, node := range nodes {
		s[node>>6] |= 1 << (node & 63)
	}
}

func (s bitset) remove(nodes []int32) {
	for _, node := range nodes {
		s[node>>6] &^= 1 << (node & 63)
	}
}

// bit is 1 for a member and 0 otherwise.
func (s bitset) bit(node int32) int32 { return int32(s[node>>6] >> (node & 63) & 1) }

// A sorter orders distinct nodes by way of a bit for each, and a bit for each word of those.
type sorter struct{ nodes, words bitset }

func newSorter(nodes int) *sorter { return &sorter{newBitset(nodes), newBitset(nodes / 64)} }

// sort orders nodes that lie from lo up to hi.
func (s *sorter) sort(nodes []int32, lo, hi int) {
	if len(nodes) <= 1+(hi-lo)>>16 { // too few to pay for a look at every word
		slices.Sort(nodes)
		return
	}
	for _, node := range nodes {
		s.nodes[node>>6] |= 1 << (node & 63)
		s.words[node>>12] |= 1 << (node >> 6 & 63)
	}
	for group, n := lo>>12, 0; n < len(nodes); group++ {
		for words := s.words[group]; words != 0; words &= words - 1 {
			at := group<<6 + bits.TrailingZeros64(words)
			for word := s.nodes[at]; word != 0; word &= word - 1 {
				nodes[n] = int32(at<<6 + bits.TrailingZeros64(word))
				n++
			}
			s.nodes[at] = 0
		}
		s.words[group] = 0
	}
}
