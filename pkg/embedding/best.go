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

// compareScored puts the higher score first, and of two equal the lower node.
func compareScored(a, b Scored) int {
	switch {
	case a.Score > b.Score:
		return -1
	case a.Score < b.Score:
		return 1
	}
	return a.Node - b.Node
}

// Best returns the n highest of scores, best first, ties in node order. It leaves
// out the nodes in hidden, which must be sorted, and those that allowed marks
// false; either may be nil.
func Best(scores []float32, n int, hidden []int32, allowed []bool) []Scored {
	best := newShortlist(min(n, len(scores)), hidden, allowed)
	best.offer(scores, nil)
	return best.sorted()
}

// A shortlist keeps the best nodes it has been offered, in a heap with the worst on top.
type shortlist struct {
	heap    []Scored
	bar     float32 // a score must pass this to be of interest
	hidden  []int32
	allowed []bool
}

func newShortlist(n int, hidden []int32, allowed []bool) shortlist {
	list := shortlist{make([]Scored, 0, n), float32(math.Inf(-1)), hidden, allowed}
	if n == 0 {
		list.bar = float32(math.Inf(1))
	}
	return list
}

// offer offers scores[i] for nodes[i], or for node i if nodes is nil.
func (s *shortlist) offer(scores []float32, nodes []int32) {
	for i := kernel.FirstAbove(s.bar, scores); i < len(scores); i += 1 + kernel.FirstAbove(s.bar, scores[i+1:]) {
		if nodes == nil {
			s.add(Scored{i, scores[i]})
		} else if s.add(Scored{int(nodes[i]), scores[i]}) { // a lower node may yet come, and wins a tie
			s.bar = math.Nextafter32(s.bar, float32(math.Inf(-1)))
		}
	}
}

// admits reports whether a node would enter the list, unless it is hidden or not allowed.
func (s *shortlist) admits(candidate Scored) bool {
	return len(s.heap) < cap(s.heap) || len(s.heap) > 0 && compareScored(candidate, s.heap[0]) < 0
}

// add reports whether it has set the bar.
func (s *shortlist) add(candidate Scored) bool {
	if s.allowed != nil && !s.allowed[candidate.Node] || !s.admits(candidate) {
		return false
	}
	if _, seen := slices.BinarySearch(s.hidden, int32(candidate.Node)); seen {
		return false
	}
	if s.push(candidate); len(s.heap) < cap(s.heap) {
		return false
	}
	s.bar = s.heap[0].Score
	return true
}

func (s *shortlist) push(candidate Scored) {
	at := len(s.heap)
	if at < cap(s.heap) {
		s.heap = s.heap[:at+1]
		for ; at > 0 && compareScored(candidate, s.heap[(at-1)/2]) > 0; at = (at - 1) / 2 {
			s.heap[at] = s.heap[(at-1)/2]
		}
		s.heap[at] = candidate
		return
	}
	for at = 0; ; {
		worse := 2*at + 1
		if worse+1 < len(s.heap) && compareScored(s.heap[worse+1], s.heap[worse]) > 0 {
			worse++
		}
		if worse >= len(s.heap) || compareScored(s.heap[worse], candidate) < 0 {
			break
		}
		s.heap[at], at = s.heap[worse], worse
	}
	s.heap[at] = candidate
}

func (s *shortlist) sorted() []Scored {
	slices.SortFunc(s.heap, compareScored)
	return s.heap
}

// fallingOrder lists all nodes by values that are not negative, with ties in node order.
func fallingOrder(values []float32) []int32 {
	keys, order := make([]uint64, len(values)), make([]int32, len(values))
	for node, value := range values {
		keys[node] = uint64(^math.Float32bits(value))<<32 | uint64(node)
	}
	slices.Sort(keys)
	for place, key := range keys {
		order[place] = int32(key)
	}
	return order
}
