package ranking

import (
	"math"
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

// Clone returns a history that may be added to.
func (h History) Clone() History {
	return History{
		slices.Clone(h.Bottoms), slices.Clone(h.Weights),
		slices.Clone(h.First), slices.Clone(h.Latest), slices.Clone(h.Counts),
	}
}

// Add adds an event that happens now. If the history has the edge already, a weight
// other than NaN replaces the old one. Timed says whether histories have times.
func (h *History) Add(bottom int32, weight float32, timed bool) {
	at, found := slices.BinarySearch(h.Bottoms, bottom)
	if !found {
		h.Bottoms, h.Weights = slices.Insert(h.Bottoms, at, bottom), slices.Insert(h.Weights, at, weight)
	} else if !math.IsNaN(float64(weight)) {
		h.Weights[at] = weight
	}
	if !timed {
		return
	}
	if !found {
		h.First, h.Latest = slices.Insert(h.First, at, math.Inf(1)), slices.Insert(h.Latest, at, 0)
		h.Counts = slices.Insert(h.Counts, at, 0)
	}
	h.Latest[at] = math.Inf(1)
	h.Counts[at]++
}
