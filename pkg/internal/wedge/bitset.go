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

// drain moves the members, none of which is below first, into nodes in rising
// order, and returns their number. It may write up to drainSlack places further.
func (s bitset) drain(nodes []int32, first int) (n int) {
	for at := first >> 6; at < len(s); at++ {
		word, base := s[at], int32(at<<6)
		if word == 0 {
			continue
		}
		s[at] = 0
		end := n + bits.OnesCount64(word)
		for ; n < end; n += drainSlack { // in fours, as the end of the loop is hard to predict
			out := (*[drainSlack]int32)(nodes[n:])
			out[0], word = base+int32(bits.TrailingZeros64(word)), word&(word-1)
			out[1], word = base+int32(bits.TrailingZeros64(word)), word&(word-1)
			out[2], word = base+int32(bits.TrailingZeros64(word)), word&(word-1)
			out[3], word = base+int32(bits.TrailingZeros64(word)), word&(word-1)
		}
		n = end
	}
	return n
}

const drainSlack = 4
