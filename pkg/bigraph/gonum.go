package bigraph

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/mat"
)

// Matrix is a view of the weights as a gonum matrix, with a row for each top node.
// It is also a mat.NonZeroDoer, and mat.DenseCopyOf copies it.
func (g *Graph) Matrix() mat.Matrix { return matrix{g} }

type matrix struct{ g *Graph }

func (m matrix) Dims() (rows, cols int) { return m.g.NumTop(), m.g.NumBottom() }
func (m matrix) T() mat.Matrix          { return matrix{m.g.Transpose()} }

func (m matrix) At(top, bottom int) float64 {
	if bottom < 0 || bottom >= m.g.NumBottom() {
		panic(mat.ErrColAccess)
	}
	weight, _ := m.g.Weight(top, bottom)
	return float64(weight)
}

func (m matrix) DoNonZero(do func(top, bottom int, weight float64)) {
	for _, edge := range m.g.Edges() {
		if edge.Weight != 0 {
			do(edge.Top, edge.Bottom, float64(edge.Weight))
		}
	}
}

// FromMatrix makes a graph of the entries of m that are not 0. Its nodes are named 0, 1 and so on.
func FromMatrix(m mat.Matrix) (*Graph, error) {
	tops, bottoms := m.Dims()
	if max(tops, bottoms) > MaxNodes {
		return nil, errors.New("the matrix has more rows or columns than a side can have nodes")
	}
	var edges EdgeList
	for top := range tops {
		for bottom := range bottoms {
			if weight := m.At(top, bottom); weight != 0 {
				edges.Top, edges.Bottom = append(edges.Top, int32(top)), append(edges.Bottom, int32(bottom))
				edges.Weights = append(edges.Weights, float32(weight))
			}
		}
	}
	return FromEdges(Numbered("", tops), Numbered("", bottoms), edges)
}

// An Undirected graph is what gonum's graph algorithms take.
type Undirected interface {
	graph.Undirected
	graph.WeightedUndirected
}

// Undirected is a view in which top node i has ID i, and bottom node j has ID NumTop() + j.
func (g *Graph) Undirected() Undirected { return undirected{g} }

type undirected struct{ g *Graph }

func (u undirected) len() int { return u.g.NumTop() + u.g.NumBottom() }

func (u undirected) Node(id int64) graph.Node {
	if id < 0 || id >= int64(u.len()) {
		return nil
	}
	return simple.Node(id)
}

func (u undirected) Nodes() graph.Nodes {
	return iterator.NewImplicitNodes(0, u.len(), func(id int) graph.Node { return simple.Node(id) })
}

func (u undirected) From(id int64) graph.Nodes {
	if u.Node(id) == nil {
		return graph.Empty
	}
	view, node, first := u.g, int(id), u.g.NumTop()
	if node >= first {
		view, node, first = u.g.Transpose(), node-first, 0
	}
	neighbors := view.Neighbors(node)
	return iterator.NewImplicitNodes(0, len(neighbors), func(i int) graph.Node { return simple.Node(first + int(neighbors[i])) })
}

// Weight is 0 from a node to itself and +Inf where there is no edge, as gonum's paths expect.
func (u undirected) Weight(x, y int64) (float64, bool) {
	if x == y {
		return 0, u.Node(x) != nil
	}
	top, bottom := int(min(x, y)), int(max(x, y))-u.g.NumTop()
	if top >= 0 && top < u.g.NumTop() && bottom >= 0 && bottom < u.g.NumBottom() {
		if weight, joined := u.g.Weight(top, bottom); joined {
			return float64(weight), true
		}
	}
	return math.Inf(1), false
}

func (u undirected) WeightedEdge(x, y int64) graph.WeightedEdge {
	weight, joined := u.Weight(x, y)
	if !joined || x == y {
		return nil
	}
	return simple.WeightedEdge{F: simple.Node(x), T: simple.Node(y), W: weight}
}

func (u undirected) WeightedEdgeBetween(x, y int64) graph.WeightedEdge { return u.WeightedEdge(x, y) }
func (u undirected) Edge(x, y int64) graph.Edge                        { return u.WeightedEdge(x, y) }
func (u undirected) EdgeBetween(x, y int64) graph.Edge                 { return u.WeightedEdge(x, y) }
func (u undirected) HasEdgeBetween(x, y int64) bool                    { return u.WeightedEdge(x, y) != nil }
