package latent

import (
	"context"
	"math/rand/v2"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph"
	"github.com/twomode-go/twomode/pkg/model"
)

// Twin draws a synthetic network from the map: the same nodes in the same places,
// each pair joined afresh with [Map.Probability].
//
// It keeps the names and many of the real edges, so it does not anonymize a network.
func (m *Map) Twin(ctx context.Context, options model.Options) (*bigraph.Graph, error) {
	// A Ring takes as long to set up as this many pairs take one by one.
	const fewPairs, stream = 2000, 0x7477696e
	var edges bigraph.EdgeList
	add := func(top, bottom int32) {
		edges.Top, edges.Bottom = append(edges.Top, top), append(edges.Bottom, bottom)
	}
	rng := rand.New(rand.NewPCG(options.Seed, stream))
	_, parts := blankMap(m.Graph)
	for _, p := range parts {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		options.Progress.Report("drawing a twin", p.number, len(parts))
		tops, bottoms := p.members[0], p.members[1]
		if len(tops)*len(bottoms) <= fewPairs {
			for _, top := range tops {
				for _, bottom := range bottoms {
					if rng.Float64() < m.Probability(int(top), int(bottom)) {
						add(top, bottom)
					}
				}
			}
			continue
		}
		ring := model.Ring{Top: m.Top.nodes(tops), Bottom: m.Bottom.nodes(bottoms), Beta: m.Beta, Mu: m.Mu}
		drawn, err := ring.Connect(ctx, model.Options{Seed: options.Seed + uint64(p.number)<<32})
		if err != nil {
			return nil, err
		}
		for _, edge := range drawn.Edges() {
			add(tops[edge.Top], bottoms[edge.Bottom])
		}
	}
	return rawgraph.FromEdges(ctx, m.Graph.TopNames(), m.Graph.BottomNames(), edges)
}

func (c Coordinates) nodes(members []int32) model.Nodes {
	nodes := model.Nodes{Kappa: make([]float64, len(members)), Theta: make([]float64, len(members))}
	for i, node := range members {
		nodes.Kappa[i], nodes.Theta[i] = c.Kappa[node], c.Theta[node]
	}
	return nodes
}
