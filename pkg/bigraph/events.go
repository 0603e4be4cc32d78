package bigraph

import (
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/csr"
)

// Events returns the edges as they were logged. In a graph with times, a pair that was logged
// several times has an entry for each, one after another, where Rows has their summed weight
// and earliest time. Otherwise the two are the same. Parts and unions of a graph keep its events.
func (g *Graph) Events() Rows { return Rows(g.events) }

// FilterEvents keeps every node, and the events whose index in [Graph.Events] keep accepts.
// Those are merged into edges anew. It calls keep from several goroutines.
func (g *Graph) FilterEvents(keep func(index int) bool) *Graph {
	return newGraph(g.top, g.bottom, g.events.Filter(func(index, _ int) bool { return keep(index) }))
}

func (g *Graph) setRows(events csr.Rows) {
	rows, repeats := events.MergeEvents()
	if !slices.ContainsFunc(rows.Weights, func(w float32) bool { return w != 1 }) {
		rows.Weights = nil
	}
	g.rows, g.events = rows.Clipped(), rows.Clipped()
	if repeats {
		g.events = events.Clipped()
	}
}

func (g *Graph) hasRepeats() bool { return len(g.events.Neighbors) > len(g.rows.Neighbors) }

// eachEdgeEvents calls visit with the index of each edge, and the range of indices of its events.
func (g *Graph) eachEdgeEvents(visit func(edge, first, end int)) {
	edge := 0
	for top := range g.NumTop() {
		for first, rowEnd := int(g.events.Offsets[top]), int(g.events.Offsets[top+1]); first < rowEnd; edge++ {
			end := first + 1
			for end < rowEnd && g.events.Neighbors[end] == g.events.Neighbors[first] {
				end++
			}
			visit(edge, first, end)
			first = end
		}
	}
}

// selectEdges keeps the edges in a set, with their events.
func (g *Graph) selectEdges(set csr.EdgeSet) *Graph {
	if g.hasRepeats() {
		edges := set
		set = csr.NewEdgeSet(len(g.events.Neighbors))
		g.eachEdgeEvents(func(edge, first, end int) {
			for event := first; event < end; event++ {
				set.AddIf(event, edges.Has(edge))
			}
		})
	}
	return newGraph(g.top, g.bottom, g.events.SelectEdges(set))
}

// withWeights gives the edges new weights, and each event an equal share of its edge's.
func (g *Graph) withWeights(weights []float32) *Graph {
	events := g.events
	events.Weights = weights
	if g.hasRepeats() {
		events.Weights = make([]float32, len(events.Neighbors))
		g.eachEdgeEvents(func(edge, first, end int) {
			share := weights[edge] / float32(end-first)
			for event := first; event < end; event++ {
				events.Weights[event] = share
			}
		})
	}
	weighted := newGraph(g.top, g.bottom, events)
	if weighted.Weighted() {
		weighted.rows.Weights = weights // and not the shares' rounded sums
	}
	return weighted
}
