package ranking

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

// An Entry is Scored, or the public type that has the same fields.
type Entry interface {
	~struct {
		Node  int
		Score float32
	}
}

// NodesOf drops the scores of a list.
func NodesOf[E Entry](list []E) []int32 {
	nodes := make([]int32, len(list))
	for i, entry := range list {
		nodes[i] = int32(Scored(entry).Node)
	}
	return nodes
}

// Best returns the n highest of scores, best first, ties in node order. It leaves
// out the nodes in hidden, which must be sorted, and those that allowed marks
// false; either may be nil.
func Best(scores []float32, n int, hidden []int32, allowed []bool) []Scored {
	return BestOf[Scored](scores, n, hidden, allowed)
}

// BestOf is Best for either type of entry.
func BestOf[E Entry](scores []float32, n int, hidden []int32, allowed []bool) []E {
	best := NewShortlist(min(n, len(scores)), hidden, allowed)
	best.Offer(scores, nil)
	return Sorted[E](&best)
}

// A Shortlist keeps the best nodes that it has been offered.
type Shortlist struct {
	heap      []Key   // once full, a heap with the worst entry at the root
	threshold float32 // a score must be above this to enter
	hidden    []int32
	allowed   []bool
}

// NewShortlist returns a list for n nodes. Hidden and allowed are as for [Best].
func NewShortlist(n int, hidden []int32, allowed []bool) Shortlist {
	list := Shortlist{make([]Key, 0, n), float32(math.Inf(-1)), hidden, allowed}
	if n == 0 {
		list.threshold = float32(math.Inf(1))
	}
	return list
}

// Offer offers scores[i] for nodes[i], or for node i if nodes is nil.
func (s *Shortlist) Offer(scores []float32, nodes []int32) {
	next := func(from int) int { return from + kernel.FirstAbove(s.threshold, scores[from:]) }
	for i := next(0); i < len(scores); i = next(i + 1) {
		if nodes == nil {
			s.add(KeyOf(int32(i), scores[i]))
			continue
		}
		if s.add(KeyOf(nodes[i], scores[i])) {
			// A lower node may yet come, and it wins a tie.
			s.threshold = math.Nextafter32(s.threshold, float32(math.Inf(-1)))
		}
	}
}

// OfferSparse offers a whole row of this length. It has the given scores at nodes, which rise, and 0 elsewhere.
func (s *Shortlist) OfferSparse(scores []float32, nodes []int32, length int) {
	s.Offer(scores, nodes)
	for node := int32(0); int(node) < length && s.admits(KeyOf(node, 0)); node++ {
		if _, offered := slices.BinarySearch(nodes, node); !offered {
			s.add(KeyOf(node, 0))
		}
	}
}

func (s *Shortlist) full() bool { return len(s.heap) == cap(s.heap) }

// admits reports whether a node would enter the list, unless it is hidden or not allowed.
func (s *Shortlist) admits(candidate Key) bool {
	return !s.full() || len(s.heap) > 0 && candidate < s.heap[0]
}

// add reports whether it has set the threshold.
func (s *Shortlist) add(candidate Key) bool {
	if s.allowed != nil && !s.allowed[candidate.Node()] || !s.admits(candidate) {
		return false
	}
	if _, hidden := slices.BinarySearch(s.hidden, candidate.Node()); hidden {
		return false
	}
	if s.full() {
		s.siftDown(0, candidate)
	} else {
		s.heap = append(s.heap, candidate)
		if !s.full() {
			return false
		}
		for at := len(s.heap)/2 - 1; at >= 0; at-- {
			s.siftDown(at, s.heap[at])
		}
	}
	s.threshold = s.heap[0].Score()
	return true
}

// siftDown puts k at a place in the heap, or as far below it as it belongs.
func (s *Shortlist) siftDown(at int, k Key) {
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

// Sorted returns a list's entries, best first. The list takes no more offers afterwards.
func Sorted[E Entry](s *Shortlist) []E {
	slices.Sort(s.heap)
	list := make([]E, len(s.heap))
	for i, k := range s.heap {
		list[i] = E{int(k.Node()), k.Score()}
	}
	return list
}
