// Package neighbors walks a few steps from one node, at a cost that depends on the
// node's neighborhood and not on the size of the graph.
//
// A [Sum] adds up sparse rows. A [Table] keeps each node's strongest neighbors, and
// finds them on first use. [Dense] gives the same sums faster where most pairs are edges.
package neighbors

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
)

// An Entry is a node with a positive value.
type Entry struct {
	Node  int32
	Value float32
}

// A Sum is a sparse vector that is being added to. Nothing negative may be added.
type Sum struct {
	values  []float32 // by node
	touched []int32   // the nodes whose value is not 0
	keys    []ranking.Key
}

// NewSum returns a vector of zeros.
func NewSum(nodes int) *Sum { return &Sum{values: make([]float32, nodes)} }

// tiny keeps a sum above 0 when a product underflows, so that no node is listed twice.
const tiny = 1e-30

// add has no branch, since whether a node is new cannot be predicted. Touched must have room at count.
func add(values []float32, touched []int32, count int, node int32, value float32) int {
	old := values[node]
	values[node] = old + (value + tiny)
	touched[count] = node
	return count + int((uint64(math.Float32bits(old))-1)>>63)
}

// grow returns the touched nodes with space for some more, and their number.
func (s *Sum) grow(more int) ([]int32, int) {
	s.touched = slices.Grow(s.touched, more)
	return s.touched[:cap(s.touched)], len(s.touched)
}

// Add adds to one node.
func (s *Sum) Add(node int32, value float32) { s.AddEntries(1, []Entry{{node, value}}) }

// AddEntries adds factor times each entry.
func (s *Sum) AddEntries(factor float32, entries []Entry) {
	values := s.values
	touched, count := s.grow(len(entries))
	for _, entry := range entries {
		count = add(values, touched, count, entry.Node, factor*entry.Value)
	}
	s.touched = touched[:count]
}

// AddEdges adds factor times the weight of each edge of a top node. Of more than limit
// edges it takes an evenly spaced sample, scaled to stand for all.
func (s *Sum) AddEdges(factor float32, g *bigraph.Graph, top int32, limit int) {
	nodes, weights := g.Neighbors(int(top)), g.Weights(int(top))
	stride := Stride(len(nodes), limit)
	s.addEvery(stride, int(top)%stride, factor*float32(stride), nodes, weights)
}

// AddRow adds factor·weights[i] to nodes[i]. Nil weights are all 1.
func (s *Sum) AddRow(factor float32, nodes []int32, weights []float32) {
	s.addEvery(1, 0, factor, nodes, weights)
}

func (s *Sum) addEvery(stride, first int, factor float32, nodes []int32, weights []float32) {
	values := s.values
	touched, count := s.grow(len(nodes))
	for i := first; i < len(nodes); i += stride {
		value := factor
		if weights != nil {
			value *= weights[i]
		}
		count = add(values, touched, count, nodes[i], value)
	}
	s.touched = touched[:count]
}

// Stride is the step that leaves at most limit of count things.
func Stride(count, limit int) int {
	if count <= limit {
		return 1
	}
	return (count-1)/limit + 1
}

// At is a node's value.
func (s *Sum) At(node int32) float32 { return s.values[node] }

// Set replaces the value of a node that has been added to. Nothing may be added afterwards.
func (s *Sum) Set(node int32, value float32) { s.values[node] = value }

// Nodes lists the nodes that have been added to, in the order of their first addition.
func (s *Sum) Nodes() []int32 { return s.touched }

// Multiply multiplies each value by its node's factor.
func (s *Sum) Multiply(factors []float32) {
	for _, node := range s.touched {
		s.values[node] = s.values[node]*factors[node] + tiny
	}
}

// Hide keeps some nodes out of Largest. Nothing may be added afterwards.
func (s *Sum) Hide(nodes ...int32) {
	for _, node := range nodes {
		s.values[node] = 0
	}
}

// Largest appends the n largest entries to dst, largest first, ties in node order.
func (s *Sum) Largest(dst []Entry, n int) []Entry {
	s.keys = slices.Grow(s.keys[:0], len(s.touched))[:len(s.touched)]
	for i, node := range s.touched {
		s.keys[i] = ranking.KeyOf(node, s.values[node])
	}
	best := ranking.Least(s.keys, n)
	dst = slices.Grow(dst, len(best))
	for _, key := range best {
		if key.Score() > 0 {
			dst = append(dst, Entry{key.Node(), key.Score()})
		}
	}
	return dst
}

// Clear sets every value to 0.
func (s *Sum) Clear() {
	s.Hide(s.touched...)
	s.touched = s.touched[:0]
}

// A Pool lends out sums of one length, which are costly to make for a large graph.
type Pool struct{ pool sync.Pool }

// NewPool returns a pool of sums over this many nodes.
func NewPool(nodes int) *Pool {
	return &Pool{sync.Pool{New: func() any { return NewSum(nodes) }}}
}

// Get returns a vector of zeros.
func (p *Pool) Get() *Sum { return p.pool.Get().(*Sum) }

// Put takes a sum back.
func (p *Pool) Put(s *Sum) {
	s.Clear()
	p.pool.Put(s)
}

// Each calls use for every i below count, on all cores, with a vector of zeros.
func (p *Pool) Each(ctx context.Context, count int, use func(i int, sum *Sum)) error {
	const leastChunks, mostGrain = 4096, 64 // a few nodes may hold most of the work
	return parallel.For(ctx, count, min(mostGrain, 1+count/leastChunks), func(_, lo, hi int) {
		sum := p.Get()
		defer p.Put(sum)
		for i := lo; i < hi; i++ {
			use(i, sum)
			sum.Clear()
		}
	})
}
