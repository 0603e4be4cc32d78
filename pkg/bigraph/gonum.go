package bigraph

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/simple"
)

// FromGonum copies a gonum graph. Describe gives each node its side and a name that is unique on that side.
// The nodes of a side are numbered in the order of their IDs. Weights are kept if g is a graph.Weighted.
// Directions are dropped, so the weights of two opposite arcs add up. An edge within a side is an error.
func FromGonum(g graph.Graph, describe func(graph.Node) (side Side, name string)) (*Graph, error) {
	type place struct {
		side   Side
		number int32
	}
	nodes := graph.NodesOf(g.Nodes())
	slices.SortFunc(nodes, func(a, b graph.Node) int { return cmp.Compare(a.ID(), b.ID()) })
	places := make(map[int64]place, len(nodes))
	var names [2][]string
	for _, node := range nodes {
		side, name := describe(node)
		places[node.ID()] = place{side, int32(len(names[side]))}
		names[side] = append(names[side], name)
	}
	top, topErr := NewNames(names[Top])
	bottom, bottomErr := NewNames(names[Bottom])
	if err := cmp.Or(topErr, bottomErr); err != nil {
		return nil, err
	}

	_, listsEdgesTwice := g.(graph.Undirected)
	var edges EdgeList
	for _, node := range nodes {
		for neighbors := g.From(node.ID()); neighbors.Next(); {
			from, to := places[node.ID()], places[neighbors.Node().ID()]
			weight := gonumWeight(g, node, neighbors.Node())
			switch {
			case from.side == to.side:
				return nil, fmt.Errorf("an edge joins %q and %q, which are both %v nodes",
					names[from.side][from.number], names[to.side][to.number], from.side)
			case from.side == Top:
				edges.add(from.number, to.number, weight)
			case !listsEdgesTwice:
				edges.add(to.number, from.number, weight)
			}
		}
	}
	return FromEdges(top, bottom, edges)
}

func gonumWeight(g graph.Graph, from, to graph.Node) float32 {
	weighted, ok := g.(graph.Weighted)
	if !ok {
		return 1
	}
	weight, _ := weighted.Weight(from.ID(), to.ID())
	return float32(weight)
}

// Undirected is a view for gonum's graph algorithms. Top node i has ID i, and bottom node j has ID NumTop() + j.
func (g *Graph) Undirected() interface {
	graph.Undirected
	graph.WeightedUndirected
} {
	return undirected{g}
}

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
	tops := u.g.NumTop()
	var neighbors []int32
	firstID := 0 // of the other side
	if int(id) < tops {
		neighbors, firstID = u.g.Neighbors(int(id)), tops
	} else {
		neighbors = u.g.Transpose().Neighbors(int(id) - tops)
	}
	neighbor := func(i int) graph.Node { return simple.Node(firstID + int(neighbors[i])) }
	return iterator.NewImplicitNodes(0, len(neighbors), neighbor)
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
