package wedge

import "math/bits"

type bitset []uint64

func newBitset(n int) bitset { return make(bitset, n/64+1) }

func (s bitset) add(nodes []int32) {
	for _, node := range nodes {
		s[node>>6] |= 1 << (node & 63)
	}
}

// bit is 1 for a member and 0 otherwise.
func (s bitset) bit(node int32) int32 { return int32(s[node>>6] >> (node & 63) & 1) }

// drain moves the members, in rising order, into nodes, which has just their number.
func (s bitset) drain(nodes []int32) {
	for at, n := 0, 0; n < len(nodes); at++ {
		for word := s[at]; word != 0; word &= word - 1 {
			nodes[n] = int32(at<<6 + bits.TrailingZeros64(word))
			n++
		}
		s[at] = 0
	}
}
