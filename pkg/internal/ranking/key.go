package ranking

import (
	"math"
	"math/bits"
	"slices"
)

// A Key packs a score and a node. Keys rise as scores fall, and among equal scores as nodes rise.
type Key uint64

// KeyOf packs a node and its score.
func KeyOf(node int32, score float32) Key {
	if score == 0 {
		score = 0 // and not −0
	}
	return Key(flip(math.Float32bits(score)))<<32 | Key(node)
}

// flip maps a float's bits to an integer that rises as the float falls. It is its own inverse.
func flip(b uint32) uint32 { return b ^ (b>>31-1)>>1 }

// Node unpacks the node.
func (k Key) Node() int32 { return int32(k) }

// Score unpacks the score.
func (k Key) Score() float32 { return math.Float32frombits(flip(uint32(k >> 32))) }

// Order lists all nodes, best first, ties in node order.
func Order(scores []float32) []int32 {
	keys := make([]Key, len(scores))
	for node, score := range scores {
		keys[node] = KeyOf(int32(node), score)
	}
	slices.Sort(keys)
	order := make([]int32, len(scores))
	for place, k := range keys {
		order[place] = k.Node()
	}
	return order
}

// Least reorders keys, which must all differ, so that the n least come first and in order.
// It returns those. It is quicksort that leaves the parts beyond n unsorted.
func Least(keys []Key, n int) []Key {
	const short = 10 // keys that an insertion sort orders faster
	n = min(n, len(keys))
	rest, wanted := keys, n
	for len(rest) > short && wanted > 0 {
		at := partition(rest)
		if at >= wanted {
			rest = rest[:at]
			continue
		}
		Least(rest[:at], at)
		rest, wanted = rest[at+1:], wanted-at-1
	}
	if wanted > 0 {
		slices.Sort(rest)
	}
	return keys[:n]
}

// partition moves the median of three keys to its sorted place, with the lesser keys before it,
// and returns that place. Its loop has no branch, as no comparison can be predicted.
func partition(keys []Key) int {
	last := len(keys) - 1
	a, b, c := len(keys)/4, len(keys)/2, last
	if keys[a] > keys[b] {
		a, b = b, a
	}
	if keys[c] < keys[a] {
		c = a
	} else if keys[c] > keys[b] {
		c = b
	}
	keys[c], keys[last] = keys[last], keys[c]
	pivot, at := keys[last], 0
	for i, key := range keys[:last] {
		keys[i] = keys[at]
		keys[at] = key
		_, less := bits.Sub64(uint64(key), uint64(pivot), 0)
		at += int(less)
	}
	keys[at], keys[last] = pivot, keys[at]
	return at
}
