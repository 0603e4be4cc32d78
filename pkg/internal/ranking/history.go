package ranking

import (
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// A History is the edges of one top node, which need not be in any graph.
type History struct {
	Bottoms []int32   // rising
	Weights []float32 // positive
}

// HistoryOf returns the edges of a top node of g, whose weights must be positive.
func HistoryOf(g *bigraph.Graph, top int) History {
	if !g.Weighted() {
		return History{g.Neighbors(top), slices.Repeat([]float32{1}, g.Degree(top))}
	}
	return History{g.Neighbors(top), g.Weights(top)}
}
