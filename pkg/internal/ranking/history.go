package ranking

import (
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// A History is the edges of one top node, which need not be in any graph.
type History struct {
	Bottoms []int32 // rising
	Weights []float32
	// These are nil if there are no times. +Inf stands for now.
	First, Latest []float64 // the times of each edge's first and last event
	Counts        []float32 // the number of its events
}

// HistoryOf returns the edges of a top node of g.
func HistoryOf(g *bigraph.Graph, top int) History {
	h := History{Bottoms: g.Neighbors(top), Weights: g.Weights(top)}
	if !g.Weighted() {
		h.Weights = slices.Repeat([]float32{1}, g.Degree(top))
	}
	rows, events := g.Rows(), g.Events()
	if rows.Times == nil {
		return h
	}
	h.First = rows.Times[rows.Offsets[top]:rows.Offsets[top+1]]
	h.Latest, h.Counts = slices.Clone(h.First), make([]float32, len(h.Bottoms))
	edge := 0
	for event := events.Offsets[top]; event < events.Offsets[top+1]; event++ {
		if events.Neighbors[event] != h.Bottoms[edge] {
			edge++
		}
		h.Latest[edge] = max(h.Latest[edge], events.Times[event])
		h.Counts[edge]++
	}
	return h
}
