// Package trade measures economic complexity, with countries on top and the products that
// they export at the bottom. It suits any network of places and activities.
//
// [Advantage] turns the values of exports into the unweighted network of who is specialized
// in what. [Complexity] and [Fitness] rank both sides of that network, and projecting it with
// the weight projection.Proximity gives the product space.
package trade

import (
	"context"
	"errors"
	"math"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
)

// RCA gives each edge its revealed comparative advantage as its weight (Balassa): the product's
// share of the country's exports, over its share of the world's.
func RCA(g *bigraph.Graph) *bigraph.Graph {
	rca := advantages(g)
	return g.Reweighted(func(edge bigraph.Edge) float32 { return float32(min(rca(edge), math.MaxFloat32)) })
}

// Advantage keeps every node, and without their weights the edges whose [RCA] is at least
// a threshold above 0. The usual threshold is 1.
func Advantage(g *bigraph.Graph, threshold float64) (*bigraph.Graph, error) {
	if !(threshold > 0) || math.IsInf(threshold, 1) {
		return nil, fault.Errorf("%v is %v: it must be a finite number above 0, such as 1",
			fault.Setting{Option: "RCA"}, threshold)
	}
	const rounding = 1e-12 // so that an RCA of exactly the threshold is kept
	rca := advantages(g)
	kept := g.FilterEdges(func(_ int, edge bigraph.Edge) bool { return rca(edge) >= threshold*(1-rounding) })
	return kept.Unweighted(), nil
}

func advantages(g *bigraph.Graph) func(bigraph.Edge) float64 {
	countries, products, world := make([]float64, g.NumTop()), make([]float64, g.NumBottom()), g.TotalWeight()
	for _, edge := range g.Edges() {
		countries[edge.Top] += float64(edge.Weight)
		products[edge.Bottom] += float64(edge.Weight)
	}
	return func(edge bigraph.Edge) float64 {
		if edge.Weight == 0 {
			return 0
		}
		return float64(edge.Weight) / countries[edge.Top] / (products[edge.Bottom] / world)
	}
}

// checkSpecializations refuses raw exports, in which nearly every country has a little of every product.
func checkSpecializations(ctx context.Context, g *bigraph.Graph) error {
	switch {
	case g.Weighted():
		return fault.Errorf("this measure needs a network without weights: keep the edges of comparative "+
			"advantage with %v, or all of them with %v",
			fault.Setting{Option: "RCA", Value: 1}, fault.Setting{Option: "Unweighted", Value: true})
	case g.NumEdges() == 0:
		return errors.New("the network has no edge")
	}
	return ctx.Err()
}
