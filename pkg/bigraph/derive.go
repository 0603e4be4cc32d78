package bigraph

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// Renamed returns the same edges under other names or labels.
func (g *Graph) Renamed(top, bottom *Names) (*Graph, error) {
	if top.Len() != g.NumTop() || bottom.Len() != g.NumBottom() {
		return nil, fmt.Errorf("there are %d × %d names for %d × %d nodes", top.Len(), bottom.Len(), g.NumTop(), g.NumBottom())
	}
	return newGraph(top, bottom, g.rows), nil
}

// Unweighted returns the graph with every weight 1.
func (g *Graph) Unweighted() *Graph {
	if !g.Weighted() {
		return g
	}
	rows := g.rows
	rows.Weights = nil
	return newGraph(g.top, g.bottom, rows)
}

// Reweighted returns the graph with the weight that weigh gives each edge, which
// must be finite and not negative.
func (g *Graph) Reweighted(weigh func(Edge) float32) *Graph {
	rows := g.rows
	rows.Weights = make([]float32, g.NumEdges())
	for index, edge := range g.Edges() {
		rows.Weights[index] = weigh(edge)
	}
	return newGraph(g.top, g.bottom, rows)
}

// Positive returns the graph with each weight of 0 raised to the smallest weight
// above 0, or to 1 if there is none: a listed pair is a sign of interest.
func (g *Graph) Positive() *Graph {
	if !slices.Contains(g.rows.Weights, 0) {
		return g
	}
	least := slices.Max(g.rows.Weights)
	if least == 0 {
		return g.Unweighted()
	}
	for _, w := range g.rows.Weights {
		if w > 0 {
			least = min(least, w)
		}
	}
	return g.Reweighted(func(edge Edge) float32 { return max(edge.Weight, least) })
}

// FilterEdges keeps every node, and the edges that keep accepts. It calls keep from several goroutines.
func (g *Graph) FilterEdges(keep func(index int, edge Edge) bool) *Graph {
	set := newEdgeSet(g.NumEdges())
	parallel.Do(g.NumEdges(), edgeGrain, func(_, index, end int) {
		for top := g.rows.rowFrom(index+1) - 1; index < end; top++ {
			for _, bottom := range g.rows.Neighbors[index:min(end, int(g.rows.Offsets[top+1]))] {
				set.addIf(index, keep(index, Edge{top, int(bottom), g.rows.Weight(index)}))
				index++
			}
		}
	})
	return g.only(set)
}

func (g *Graph) only(set edgeSet) *Graph { return newGraph(g.top, g.bottom, g.rows.only(set)) }

// Subgraph keeps the given nodes, each list in rising order, and the edges among
// them. Node i of the result is tops[i] or bottoms[i].
func (g *Graph) Subgraph(tops, bottoms []int32) *Graph {
	if len(tops) == g.NumTop() && len(bottoms) == g.NumBottom() {
		return g
	}
	top, bottom, rows := g.top, g.bottom, g.rows
	if len(tops) < top.Len() {
		top = top.subset(tops)
		rows, _ = rows.picked(context.Background(), tops)
	}
	if len(bottoms) < bottom.Len() {
		bottom, rows = bottom.subset(bottoms), rows.within(bottoms, bottom.Len())
	}
	return newGraph(top, bottom, rows)
}

// Permuted returns a copy of the graph whose top node i is tops[i], which must list each once.
func (g *Graph) Permuted(ctx context.Context, tops []int32) (*Graph, error) {
	errOrder := errors.New("an order must list each top node once")
	if len(tops) != g.NumTop() {
		return nil, errOrder
	}
	listed := make([]bool, len(tops))
	for _, top := range tops {
		if uint(top) >= uint(len(tops)) || listed[top] {
			return nil, errOrder
		}
		listed[top] = true
	}
	if err := memory.Check("reordering the network", 4*float64(g.NumEdges()+len(g.rows.Weights)+2*len(g.rows.Times))); err != nil {
		return nil, err
	}
	rows, err := g.rows.picked(ctx, tops)
	if err != nil {
		return nil, err
	}
	return newGraph(g.top.subset(tops), g.bottom, rows), nil
}

// Threshold removes, in one pass, the top nodes with fewer than minTop edges and
// the bottom nodes with fewer than minBottom.
func (g *Graph) Threshold(minTop, minBottom int) *Graph {
	return g.Subgraph(atLeast(minTop, g.Degrees(Top)), atLeast(minBottom, g.Degrees(Bottom)))
}

// atLeast lists the nodes whose degree reaches a bound.
func atLeast(least int, degrees []int) []int32 {
	nodes, n := make([]int32, len(degrees)), 0
	for node, degree := range degrees {
		if nodes[n] = int32(node); degree >= least {
			n++
		}
	}
	return nodes[:n]
}

// Core returns the k-core: the largest subgraph whose every node has at least k edges.
func (g *Graph) Core(k int) *Graph {
	type node struct {
		side   Side
		number int32
	}
	degrees := [2][]int{g.Degrees(Top), g.Degrees(Bottom)}
	var doomed []node
	for side := range degrees {
		for number, degree := range degrees[side] {
			if degree < k {
				doomed = append(doomed, node{Side(side), int32(number)})
			}
		}
	}
	for i := 0; i < len(doomed); i++ {
		other := doomed[i].side.Other()
		for _, neighbor := range g.From(doomed[i].side).Neighbors(int(doomed[i].number)) {
			if degrees[other][neighbor]--; degrees[other][neighbor] == k-1 {
				doomed = append(doomed, node{other, neighbor})
			}
		}
	}
	return g.Subgraph(atLeast(k, degrees[Top]), atLeast(k, degrees[Bottom]))
}
