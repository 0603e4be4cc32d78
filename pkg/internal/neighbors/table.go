package neighbors

import (
	"context"
	"math"
	"sync"
	"sync/atomic"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// A Table has, for each node, the other nodes of its side that it is most strongly
// tied to. A row is found on first use. A Table is safe for concurrent use.
type Table struct {
	rows  []atomic.Pointer[[]Entry]
	width int
	sums  *Pool
	find  func(node int32) // stores a node's row, and perhaps others
}

// NewTable keeps the largest width entries of what ties adds up for a node.
func NewTable(nodes, width int, ties func(node int32, sum *Sum)) *Table {
	t := &Table{rows: make([]atomic.Pointer[[]Entry], nodes), width: width, sums: NewPool(nodes)}
	t.find = func(node int32) {
		sum := t.sums.Get()
		defer t.sums.Put(sum)
		ties(node, sum)
		t.store(node, sum)
	}
	return t
}

// Row lists a node's neighbors, strongest first.
func (t *Table) Row(node int32) []Entry {
	if t.rows[node].Load() == nil {
		t.find(node)
	}
	return *t.rows[node].Load()
}

func (t *Table) store(node int32, sum *Sum) {
	sum.Hide(node)
	row := sum.Largest(nil, t.width)
	t.rows[node].Store(&row)
}

// Among has a row for each of ends, with its entry in the row of each of starts, or 0 if it has none.
func (t *Table) Among(starts, ends []int32) linalg.Matrix {
	rows := make(map[int32]int, len(ends))
	for i, end := range ends {
		rows[end] = i
	}
	ties := linalg.NewMatrix(len(ends), len(starts))
	for column, start := range starts {
		for _, entry := range t.Row(start) {
			if row, wanted := rows[entry.Node]; wanted {
				ties.Row(row)[column] = entry.Value
			}
		}
	}
	return ties
}

// Limits on the work of one row. Past them a sample is taken, whose error is then
// about 2% for a strong tie. No node of Gowalla or Yelp reaches either.
const (
	MostShared = 2048 // top nodes of one bottom node
	mostOwned  = 2048 // bottom nodes of one top node
)

// Exponents discount a path i–u–j between two bottom nodes by the degrees of its nodes.
type Exponents struct{ From, Through, To float64 }

// Cooccurrence ties bottom nodes i and j by Σ wᵤᵢ·wᵤⱼ · dᵢ^−From · dᵤ^−Through · dⱼ^−To over the
// top nodes u that have both, where d is the weighted degree.
func Cooccurrence(g *bigraph.Graph, exponents Exponents, width int) *Table {
	view := g.Transpose()
	from, to := DegreePowers(view, -exponents.From), DegreePowers(view, -exponents.To)
	through := DegreePowers(g, -exponents.Through)
	t := NewTable(g.NumBottom(), width, func(bottom int32, sum *Sum) {
		tops, weights := view.Neighbors(int(bottom)), view.Weights(int(bottom))
		stride := Stride(len(tops), MostShared)
		for i := 0; i < len(tops); i += stride {
			factor := float32(stride) * from[bottom] * through[tops[i]]
			if weights != nil {
				factor *= weights[i]
			}
			sum.AddEdges(factor, g, tops[i], mostOwned)
		}
		sum.Multiply(to)
	})
	dense := NewDense(view, view.Rows().Weights, through, sampledSteps(g))
	if dense == nil {
		return t
	}
	// In so dense a graph, even one list needs a good share of the rows.
	findAll := sync.OnceFunc(func() {
		_ = dense.Each(context.Background(), view.TopNodes(), t.sums, func(bottom int, sum *Sum) {
			for _, other := range sum.Nodes() {
				sum.Set(other, from[bottom]*sum.At(other)*to[other])
			}
			t.store(int32(bottom), sum)
		})
		dense = nil // frees its cells
	})
	t.find = func(int32) { findAll() }
	return t
}

// sampledSteps is about the work of walking all the rows of a Cooccurrence.
func sampledSteps(g *bigraph.Graph) float64 {
	sampled := func(count, limit int) float64 { return float64(count) / float64(Stride(count, limit)) }
	var firstSteps, secondSteps float64
	for _, degree := range g.Degrees(bigraph.Bottom) {
		firstSteps += sampled(degree, MostShared)
	}
	for top := range g.NumTop() {
		secondSteps += float64(g.Degree(top)) * sampled(g.Degree(top), mostOwned)
	}
	return firstSteps * secondSteps / float64(max(1, g.NumEdges()))
}

// DegreePowers raises each top node's weighted degree to a power. It is 0 for a node with no edge.
func DegreePowers(g *bigraph.Graph, power float64) []float32 {
	powers := make([]float32, g.NumTop())
	for top := range powers {
		degree := float64(g.Degree(top))
		for _, weight := range g.Weights(top) {
			degree += float64(weight) - 1
		}
		if degree > 0 {
			powers[top] = float32(math.Pow(degree, power))
		}
	}
	return powers
}
