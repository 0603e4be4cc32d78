package bigraph

import (
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/csr"
)

// Weighted reports whether any weight differs from 1.
func (g *Graph) Weighted() bool { return g.rows.Weights != nil }

// TotalWeight is the sum of all weights.
func (g *Graph) TotalWeight() float64 {
	if !g.Weighted() {
		return float64(g.NumEdges())
	}
	total := 0.0
	for _, w := range g.rows.Weights {
		total += float64(w)
	}
	return total
}

// Unweighted returns the graph with every weight 1.
func (g *Graph) Unweighted() *Graph {
	if g.events.Weights == nil {
		return g
	}
	events := g.events
	events.Weights = nil
	return newGraph(g.top, g.bottom, events)
}

// Reweighted returns the graph with the weight that weigh gives each edge.
// It panics, naming the edge, at a weight that is negative or not finite.
func (g *Graph) Reweighted(weigh func(Edge) float32) *Graph {
	weights := make([]float32, g.NumEdges())
	for index, edge := range g.Edges() {
		weight := weigh(edge)
		if !csr.ValidWeight(weight) {
			panic("bigraph: " + csr.WeightError(g.top.Name(edge.Top), g.bottom.Name(edge.Bottom), weight).Error())
		}
		weights[index] = weight
	}
	return g.withWeights(weights)
}

// Positive returns the graph with each weight of 0 raised to the smallest weight
// above 0, or to 1 if there is none. It is for methods that take any listed pair as a sign of interest.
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
