package gonbutil

import (
	"cmp"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// fewCrossings orders both sides along the first axis of correspondence analysis,
// with components and colors kept together. The axis comes from reciprocal averaging
// (Hill, 1973): by turns, each node takes the weighted mean score of its neighbors.
func fewCrossings(g *bigraph.Graph, colors coloring) (orders [2][]int32) {
	const rounds = 200 // the next axis then fades by 10⁻⁴ if its eigenvalue is 5% less
	components := g.Components()
	component := [2][]int32{components.Top, components.Bottom}
	var scores [2][]float64
	scores[bigraph.Bottom] = Map(g.Transpose().TopNodes(), func(node int32) float64 { return float64(node) })
	for turn := range 2 * rounds {
		side := sides[turn%2]
		scores[side] = averaged(g.From(side), scores[side.Other()], component[side], components.Len())
	}
	for _, side := range sides {
		orders[side] = g.From(side).TopNodes()
		slices.SortStableFunc(orders[side], func(a, b int32) int {
			byComponent := cmp.Compare(component[side][a], component[side][b])
			return cmp.Or(byComponent, cmp.Compare(scores[side][a], scores[side][b]))
		})
		colors.sortNodes(side, orders[side])
	}
	return orders
}

// averaged gives each top node the weighted mean score of its neighbors, less that of its component.
func averaged(g *bigraph.Graph, bottomScores []float64, component []int32, components int) []float64 {
	nodes, parts := make([]weightedMean, g.NumTop()), make([]weightedMean, components)
	for _, edge := range g.Edges() {
		nodes[edge.Top].add(bottomScores[edge.Bottom], edge.Weight)
		parts[component[edge.Top]].add(bottomScores[edge.Bottom], edge.Weight)
	}
	return Map(g.TopNodes(), func(top int32) float64 { return nodes[top].value() - parts[component[top]].value() })
}

type weightedMean struct{ sum, weight float64 }

func (m *weightedMean) add(x float64, weight float32) {
	m.sum += float64(weight) * x
	m.weight += float64(weight)
}

func (m weightedMean) value() float64 { return m.sum / cmp.Or(m.weight, 1) }
