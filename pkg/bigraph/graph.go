// Package bigraph holds the bipartite Graph and the steps that turn one graph
// into another.
//
// Make a graph from named edges with a [Builder], from numbered ones with
// [FromEdges], or read one with package graphio. [Graph.Subgraph], [Graph.Core],
// [Graph.FilterEdges] and [Graph.Split] take parts of one, and [Union] joins several.
// [FromMatrix] and [FromGonum] convert from gonum's types, and [Graph.Matrix] and
// [Graph.Undirected] to them.
//
// # Conventions
//
// The two sides are top and bottom: users and items, authors and papers. Each
// side numbers its nodes from 0 and has its own [Names], so "7" on top and "7" at
// the bottom are two nodes. Methods and functions speak of the top side; for the
// other, pass [Graph.Transpose].
//
// A Graph never changes and is safe for concurrent use. The slices it returns
// are views: callers must not set their elements, but may append to them.
//
// A function that makes a graph from data returns an error if the data is bad. A
// method panics at an argument that only a mistake in the program can produce, such
// as a node number out of range.
package bigraph

import (
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/twomode-go/twomode/pkg/internal/csr"
)

// Rows are the edges of a graph as compressed rows: those of top node i lie at
// positions Offsets[i] up to Offsets[i+1] of the other slices, in rising order
// of neighbor. An edge's position is its index.
type Rows struct {
	Offsets   []int64
	Neighbors []int32
	Weights   []float32 // nil when all are 1
	Times     []float64 // nil when edges have no time
}

// Weight is the weight of the edge with the given index.
func (r Rows) Weight(index int) float32 { return csr.Rows(r).Weight(index) }

// An Edge joins a top node to a bottom node.
type Edge struct {
	Top, Bottom int
	Weight      float32
}

// A Graph is a bipartite network with at most one edge a pair, and weights that
// are finite and not negative.
type Graph struct {
	top, bottom *Names
	rows        csr.Rows
	events      csr.Rows // the rows before their repeats were merged, or else the rows again
	transpose   func() *Graph
}

// newGraph takes sorted rows, in which a pair may repeat if they have times.
func newGraph(top, bottom *Names, events csr.Rows) *Graph {
	g := &Graph{top: top, bottom: bottom}
	g.setRows(events)
	g.transpose = sync.OnceValue(func() *Graph {
		t := &Graph{top: bottom, bottom: top, transpose: func() *Graph { return g }}
		t.rows = g.rows.Transposed(bottom.Len()).Clipped()
		t.events = t.rows
		if g.hasRepeats() {
			t.events = g.events.Transposed(bottom.Len()).Clipped()
		}
		return t
	})
	return g
}

// NumTop is the number of top nodes.
func (g *Graph) NumTop() int { return g.top.Len() }

// NumBottom is the number of bottom nodes.
func (g *Graph) NumBottom() int { return g.bottom.Len() }

// NumEdges is the number of edges.
func (g *Graph) NumEdges() int { return len(g.rows.Neighbors) }

// TopNames names the top nodes.
func (g *Graph) TopNames() *Names { return g.top }

// BottomNames names the bottom nodes.
func (g *Graph) BottomNames() *Names { return g.bottom }

// Names names the nodes of a side.
func (g *Graph) Names(side Side) *Names {
	if side == Bottom {
		return g.bottom
	}
	return g.top
}

// TopNodes lists the number of every top node.
func (g *Graph) TopNodes() []int32 {
	nodes := make([]int32, g.NumTop())
	for top := range nodes {
		nodes[top] = int32(top)
	}
	return nodes
}

// Renamed returns the same edges under other names or labels.
func (g *Graph) Renamed(top, bottom *Names) (*Graph, error) {
	if top.Len() != g.NumTop() || bottom.Len() != g.NumBottom() {
		return nil, fmt.Errorf("there are %d × %d names for %d × %d nodes",
			top.Len(), bottom.Len(), g.NumTop(), g.NumBottom())
	}
	return newGraph(top, bottom, g.events), nil
}

// Rows returns the graph's own storage.
func (g *Graph) Rows() Rows { return Rows(g.rows) }

// Transpose returns the graph with its sides swapped. It is built on first use.
func (g *Graph) Transpose() *Graph { return g.transpose() }

// From returns the view of the graph that has the given side on top.
func (g *Graph) From(side Side) *Graph {
	if side == Bottom {
		return g.Transpose()
	}
	return g
}

// Degree is the number of edges of a top node.
func (g *Graph) Degree(top int) int { return int(g.rows.Offsets[top+1] - g.rows.Offsets[top]) }

// Degrees lists the number of edges of each node of a side. It builds no transpose.
func (g *Graph) Degrees(side Side) []int {
	degrees := make([]int, g.Names(side).Len())
	if side == Bottom {
		for _, bottom := range g.rows.Neighbors {
			degrees[bottom]++
		}
		return degrees
	}
	for top := range degrees {
		degrees[top] = g.Degree(top)
	}
	return degrees
}

// Neighbors lists the bottom nodes joined to a top node, in rising order.
func (g *Graph) Neighbors(top int) []int32 { return g.rows.Row(top) }

// Weights lists the weights that go with Neighbors, or is nil in an unweighted graph.
func (g *Graph) Weights(top int) []float32 {
	if g.rows.Weights == nil {
		return nil
	}
	lo, hi := g.rows.Offsets[top], g.rows.Offsets[top+1]
	return g.rows.Weights[lo:hi:hi]
}

// HasEdge reports whether the two nodes are joined.
func (g *Graph) HasEdge(top, bottom int) bool {
	_, found := g.Weight(top, bottom)
	return found
}

// Weight returns the weight of the edge between two nodes, and whether there is one.
func (g *Graph) Weight(top, bottom int) (float32, bool) {
	at, found := slices.BinarySearch(g.Neighbors(top), int32(bottom))
	if !found || bottom != int(int32(bottom)) {
		return 0, false
	}
	return g.rows.Weight(int(g.rows.Offsets[top]) + at), true
}

// Edges yields each edge with its index, by top node and then by bottom node.
func (g *Graph) Edges() iter.Seq2[int, Edge] {
	return func(yield func(int, Edge) bool) {
		for top := range g.NumTop() {
			for index := int(g.rows.Offsets[top]); index < int(g.rows.Offsets[top+1]); index++ {
				if !yield(index, g.edge(index, top)) {
					return
				}
			}
		}
	}
}

func (g *Graph) edge(index, top int) Edge {
	return Edge{top, int(g.rows.Neighbors[index]), g.rows.Weight(index)}
}

func (g *Graph) String() string {
	return fmt.Sprintf("%d top nodes, %d bottom nodes, %d edges", g.NumTop(), g.NumBottom(), g.NumEdges())
}
