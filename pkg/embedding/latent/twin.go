package latent

import (
	"context"
	"math/rand/v2"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph"
	"github.com/twomode-go/twomode/pkg/model"
)

// Twin draws a synthetic network from the map: the same nodes in the same places,
// each pair joined afresh with [Map.Probability]. In two or more dimensions the places are a draw from
// the posterior, since the mean place of a small node is nearer to its neighbors than it can truly be.
//
// It keeps the names and many of the real edges, so it does not anonymize a network.
func (m *Map) Twin(ctx context.Context, options model.Options) (*bigraph.Graph, error) {
	if m.Dim > 1 {
		twin, err := m.sphereOf(m.draws[options.Seed%uint64(len(m.draws))]).Connect(ctx, options)
		if err != nil {
			return nil, err
		}
		return twin.Renamed(m.Graph.TopNames(), m.Graph.BottomNames())
	}
	const (
		fewPairs = 2000       // a Ring takes as long to set up as this many pairs take one by one
		stream   = 0x7477696e // "twin" in ASCII
	)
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
		drawn, err := m.connectCircle(ctx, tops, bottoms, model.Options{Seed: options.Seed + uint64(p.number)<<32})
		if err != nil {
			return nil, err
		}
		for _, edge := range drawn.Edges() {
			add(tops[edge.Top], bottoms[edge.Bottom])
		}
	}
	return rawgraph.FromEdges(ctx, m.Graph.TopNames(), m.Graph.BottomNames(), edges)
}

// connectCircle draws the edges among the nodes of one circle.
func (m *Map) connectCircle(ctx context.Context, tops, bottoms []int32, options model.Options) (*bigraph.Graph, error) {
	const leastRingBeta = 1.01 // a Ring is faster, but needs β above 1
	if m.Beta < leastRingBeta {
		top := model.SphereNodes{Kappa: pick(m.Top.Kappa, tops), Direction: pick(m.Top.Direction, tops)}
		bottom := model.SphereNodes{Kappa: pick(m.Bottom.Kappa, bottoms), Direction: pick(m.Bottom.Direction, bottoms)}
		return (&model.Sphere{Top: top, Bottom: bottom, Dim: 1, Beta: m.Beta, Mu: m.Mu}).Connect(ctx, options)
	}
	top := model.Nodes{Kappa: pick(m.Top.Kappa, tops), Theta: pick(m.Top.Theta, tops)}
	bottom := model.Nodes{Kappa: pick(m.Bottom.Kappa, bottoms), Theta: pick(m.Bottom.Theta, bottoms)}
	return (&model.Ring{Top: top, Bottom: bottom, Beta: m.Beta, Mu: m.Mu}).Connect(ctx, options)
}

func pick[T any](values []T, nodes []int32) []T {
	picked := make([]T, len(nodes))
	for i, node := range nodes {
		picked[i] = values[node]
	}
	return picked
}
