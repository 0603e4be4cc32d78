package embedding

import (
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
)

// Scored is a node with its score.
type Scored struct {
	Node  int
	Score float32
}

// NodesOf drops the scores of a list.
func NodesOf(list []Scored) []int32 {
	nodes := make([]int32, len(list))
	for i, entry := range list {
		nodes[i] = int32(entry.Node)
	}
	return nodes
}

// Best returns the n highest of scores, best first, ties in node order. It leaves
// out the nodes in hidden, which must be sorted, and those that allowed marks
// false; either may be nil.
func Best(scores []float32, n int, hidden []int32, allowed []bool) []Scored {
	best := newShortlist(min(n, len(scores)), hidden, allowed)
	best.offer(scores, nil)
	return best.sorted()
}

// A key packs a score and a node, such that the lower key has the higher score, or of two equal the lower node.
type key uint64

func keyOf(node int32, score float32) key {
	if score == 0 {
		score = 0 // and not −0
	}
	return key(falling(math.Float32bits(score)))<<32 | key(node)
}

// falling is its own inverse.
func falling(bits uint32) uint32 { return bits ^ (bits>>31-1)>>1 }

func (k key) node() int32    { return int32(k) }
func (k key) score() float32 { return math.Float32frombits(falling(uint32(k >> 32))) }

// fallingOrder lists all nodes, best first.
func fallingOrder(scores []float32) []int32 {
	keys, order := make([]key, len(scores)), make([]int32, len(scores))
	for node, score := range scores {
		keys[node] = keyOf(int32(node), score)
	}
	slices.Sort(keys)
	for place, k := range keys {
		order[place] = k.node()
	}
	return order
}

// A shortlist keeps the best nodes it has been offered. Once full, it is a heap with the worst on top.
type shortlist struct {
	heap    []key
	bar     float32 // a score must pass this to be of interest
	hidden  []int32
	allowed []bool
}

func newShortlist(n int, hidden []int32, allowed []bool) shortlist {
	list := shortlist{make([]key, 0, n), float32(math.Inf(-1)), hidden, allowed}
	if n == 0 {
		list.bar = float32(math.Inf(1))
	}
	return list
}

// offer offers scores[i] for nodes[i], or for node i if nodes is nil.
func (s *shortlist) offer(scores []float32, nodes []int32) {
	for i := kernel.FirstAbove(s.bar, scores); i < len(scores); i += 1 + kernel.FirstAbove(s.bar, scores[i+1:]) {
		if nodes == nil {
			s.add(keyOf(int32(i), scores[i]))
		} else if s.add(keyOf(nodes[i], scores[i])) { // a lower node may yet come, and wins a tie
			s.bar = math.Nextafter32(s.bar, float32(math.Inf(-1)))
		}
	}
}

// admits reports whether a node would enter the list, unless it is hidden or not allowed.
func (s *shortlist) admits(candidate key) bool {
	return len(s.heap) < cap(s.heap) || len(s.heap) > 0 && candidate < s.heap[0]
}

// add reports whether it has set the bar.
func (s *shortlist) add(candidate key) bool {
	if s.allowed != nil && !s.allowed[candidate.node()] || !s.admits(candidate) {
		return false
	}
	if _, seen := slices.BinarySearch(s.hidden, candidate.node()); seen {
		return false
	}
	if len(s.heap) == cap(s.heap) {
		s.sink(0, candidate)
	} else if s.heap = append(s.heap, candidate); len(s.heap) < cap(s.heap) {
		return false
	} else {
		for at := len(s.heap)/2 - 1; at >= 0; at-- {
			s.sink(at, s.heap[at])
		}
	}
	s.bar = s.heap[0].score()
	return true
}

// sink puts k at a place in the heap, or as far below it as it belongs.
func (s *shortlist) sink(at int, k key) {
	heap := s.heap
	for worse := 2*at + 1; worse < len(heap); worse = 2*at + 1 {
		if other := min(worse+1, len(heap)-1); heap[other] > heap[worse] {
			worse = other
		}
		if heap[worse] < k {
			break
		}
		heap[at], at = heap[worse], worse
	}
	heap[at] = k
}

func (s *shortlist) sorted() []Scored {
	slices.Sort(s.heap)
	list := make([]Scored, len(s.heap))
	for i, k := range s.heap {
		list[i] = Scored{int(k.node()), k.score()}
	}
	return list
}
