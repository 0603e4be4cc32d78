package ecology

import (
	"context"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// SpeciesIndices describe one node of a web.
type SpeciesIndices struct {
	Name   string
	Degree int

	// Strength is how much the other side depends on the node: the sum, over its neighbors,
	// of the share of their weight that goes to it (Bascompte, Jordano and Olesen).
	Strength float64

	// DPrime is d′, the node's specialization (Blüthgen, Menzel and Blüthgen). It is the Kullback–Leibler
	// divergence of the node's weights from the other side's totals, scaled from 0 for the least
	// that its own total allows to 1 for a node that shares no neighbor. It is NaN without a link.
	DPrime float64
}

// Species returns the indices of each top node. For the bottom nodes, pass the graph's Transpose.
func Species(ctx context.Context, g *bigraph.Graph) ([]SpeciesIndices, error) {
	g = links(g)
	own, partners := totals(g)
	least, err := leastDivergences(ctx, g, own, partners)
	if err != nil {
		return nil, err
	}
	all, total := make([]SpeciesIndices, g.NumTop()), floats.Sum(own)
	divergences := make([]float64, g.NumTop())
	for _, edge := range g.Edges() {
		weight := float64(edge.Weight)
		share, available := weight/own[edge.Top], partners[edge.Bottom]/total
		all[edge.Top].Strength += weight / partners[edge.Bottom]
		divergences[edge.Top] += share * math.Log(share/available)
	}
	for node, d := range divergences {
		s := &all[node]
		s.Name, s.Degree, s.DPrime = g.TopNames().Name(node), g.Degree(node), math.NaN()
		if s.Degree > 0 {
			dMin, dMax := min(least[own[node]], d), math.Log(total/own[node])
			s.DPrime = ratio(d-dMin, dMax-dMin)
		}
	}
	return all, nil
}

// leastDivergences gives the least divergence for each of the nodes' totals. It is empty, and so
// gives 0, unless the weights are counts, which cannot be spread in exact proportion.
func leastDivergences(ctx context.Context, g *bigraph.Graph, own, partners []float64) (map[float64]float64, error) {
	least := map[float64]float64{}
	if !hasCounts(g) {
		return least, nil
	}
	nodesWith := map[float64]float64{}
	for _, total := range partners {
		nodesWith[total]++
	}
	delete(nodesWith, 0)
	var groups []partnerGroup
	all := floats.Sum(partners)
	for _, total := range slices.Sorted(maps.Keys(nodesWith)) {
		groups = append(groups, partnerGroup{nodes: nodesWith[total], share: total / all})
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(own)))
	divergences := make([]float64, len(distinct))
	err := parallel.For(ctx, len(distinct), 1, func(_, i, _ int) {
		divergences[i] = leastDivergence(distinct[i], slices.Clone(groups))
	})
	for i, total := range distinct {
		least[total] = divergences[i]
	}
	return least, err
}

// A partnerGroup is the nodes of the other side that have one total.
type partnerGroup struct {
	nodes, share float64 // how many they are, and each one's share of all the weight
	count        float64 // the events that each has been given
	cost         float64 // what one more event adds to Σ count·ln(count/share)
}

func (p partnerGroup) withCount(count float64) partnerGroup {
	p.count, p.cost = count, xLogX(count+1)-xLogX(count)-math.Log(p.share)
	return p
}

// leastDivergence spreads some events over the partners in proportion, rounding down,
// and gives each event that is left to the partner where it adds least.
func leastDivergence(events float64, groups []partnerGroup) float64 {
	left, sum := events, 0.0
	for i, p := range groups {
		count := math.Floor(events * p.share)
		groups[i] = p.withCount(count)
		left -= p.nodes * count
		sum += p.nodes * (xLogX(count) - count*math.Log(p.share))
	}
	cheapest := newHeap(groups, func(a, b partnerGroup) bool { return a.cost < b.cost })
	for left > 0 {
		p := cheapest.first()
		given := min(left, p.nodes)
		left -= given
		sum += given * p.cost
		cheapest.replaceFirst(p.withCount(p.count + 1))
	}
	return sum/events - math.Log(events)
}
