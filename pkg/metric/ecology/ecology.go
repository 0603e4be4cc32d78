// Package ecology has the indices by which ecologists describe a web of interactions, such as
// plants on top and their pollinators at the bottom. They suit any bipartite network.
//
//   - Which links exist: [Connectance], [NODF] for nestedness, and [Robustness] to extinctions.
//   - How often each is used: [WeightedNODF], and [H2] for specialization.
//   - For each species: [Species].
//   - All of a web's indices, with modularity, each tested against a null model: [Indices].
//
// # Conventions
//
// A weight is a count or a frequency, so an edge of weight 0 is no link. The functions for one
// index count every node, as R's vegan does. [Indices] first drops the nodes that have no link,
// as R's bipartite does. An index that is not defined for a web is NaN.
package ecology

import (
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// Connectance is the share of all pairs of a top and a bottom node that are linked.
func Connectance(g *bigraph.Graph) float64 {
	return float64(links(g).NumEdges()) / (float64(g.NumTop()) * float64(g.NumBottom()))
}

// links drops the edges of weight 0.
func links(g *bigraph.Graph) *bigraph.Graph {
	if !slices.Contains(g.Rows().Weights, 0) {
		return g
	}
	return g.FilterEdges(func(_ int, edge bigraph.Edge) bool { return edge.Weight > 0 })
}

// totals sums the weights of each node, by side.
func totals(g *bigraph.Graph) (top, bottom []float64) {
	top, bottom = make([]float64, g.NumTop()), make([]float64, g.NumBottom())
	for _, edge := range g.Edges() {
		top[edge.Top] += float64(edge.Weight)
		bottom[edge.Bottom] += float64(edge.Weight)
	}
	return top, bottom
}

// hasCounts reports whether every weight is a whole number, and their sum is small enough that one
// event more or less makes a difference. Beyond that, counts are as good as continuous.
func hasCounts(g *bigraph.Graph) bool {
	fractional := func(w float32) bool { return float64(w) != math.Floor(float64(w)) }
	return !slices.ContainsFunc(g.Rows().Weights, fractional) && g.TotalWeight() <= math.MaxInt32
}
