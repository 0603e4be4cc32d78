package projection

import (
	"context"
	"math"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/memory"
)

// Undirected returns the projection as a graph for gonum's algorithms. Node i has ID i.
// The graph holds all the links, and it is an error if they would not fit in memory.
func (p *Projection) Undirected(ctx context.Context) (interface {
	graph.Undirected
	graph.WeightedUndirected
}, error) {
	rows, err := p.Collect(ctx)
	if err != nil {
		return nil, err
	}
	const bytesPerLink = 4 + 2*16 // its source, and two entries of a matrix while that is sorted
	if err := memory.Check("holding the projection as a graph", bytesPerLink*float64(len(rows.Targets))); err != nil {
		return nil, err
	}
	sources := make([]int32, len(rows.Targets))
	for node := range p.graph.NumTop() {
		for at := rows.Offsets[node]; at < rows.Offsets[node+1]; at++ {
			sources[at] = int32(node)
		}
	}
	forward := bigraph.EdgeList{Top: sources, Bottom: rows.Targets, Weights: rows.Weights}
	backward := bigraph.EdgeList{Top: rows.Targets, Bottom: sources, Weights: rows.Weights}
	adjacency, err := bigraph.FromEdges(p.Names(), p.Names(), forward, backward)
	if err != nil {
		return nil, err
	}
	return undirected{adjacency}, nil
}

// undirected is a one-mode graph, held as its symmetric adjacency matrix.
type undirected struct{ adjacency *bigraph.Graph }

func (u undirected) has(id int64) bool { return id >= 0 && id < int64(u.adjacency.NumTop()) }

func (u undirected) Node(id int64) graph.Node {
	if !u.has(id) {
		return nil
	}
	return simple.Node(id)
}

func (u undirected) Nodes() graph.Nodes {
	return iterator.NewImplicitNodes(0, u.adjacency.NumTop(), func(id int) graph.Node { return simple.Node(id) })
}

func (u undirected) From(id int64) graph.Nodes {
	if !u.has(id) {
		return graph.Empty
	}
	neighbors := u.adjacency.Neighbors(int(id))
	return iterator.NewImplicitNodes(0, len(neighbors), func(i int) graph.Node { return simple.Node(neighbors[i]) })
}

// Weight is 0 from a node to itself and +Inf where there is no link, as gonum's paths expect.
func (u undirected) Weight(x, y int64) (float64, bool) {
	if u.has(x) && u.has(y) {
		if weight, linked := u.adjacency.Weight(int(x), int(y)); linked || x == y {
			return float64(weight), true
		}
	}
	return math.Inf(1), false
}

func (u undirected) WeightedEdge(x, y int64) graph.WeightedEdge {
	if weight, linked := u.Weight(x, y); linked && x != y {
		return simple.WeightedEdge{F: simple.Node(x), T: simple.Node(y), W: weight}
	}
	return nil
}

func (u undirected) WeightedEdgeBetween(x, y int64) graph.WeightedEdge { return u.WeightedEdge(x, y) }
func (u undirected) Edge(x, y int64) graph.Edge                        { return u.WeightedEdge(x, y) }
func (u undirected) EdgeBetween(x, y int64) graph.Edge                 { return u.WeightedEdge(x, y) }
func (u undirected) HasEdgeBetween(x, y int64) bool                    { return u.WeightedEdge(x, y) != nil }
