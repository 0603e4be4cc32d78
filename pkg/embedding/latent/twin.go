package latent

import (
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/model"
)

// Twin draws a synthetic network from the map: the same nodes in the same places,
// each pair joined afresh with [Map.Probability].
//
// It keeps the names and many of the real edges, so it does not anonymize a network.
func (m *Map) Twin(ctx context.Context, options model.Options) (*bigraph.Graph, error) {
	var edges bigraph.EdgeList
	_, parts := blankMap(m.Graph)
	for _, p := range parts {
		options.Progress.Report("drawing a twin", p.number, len(parts))
		if p.edges == 0 {
			continue
		}
		tops, bottoms := p.members[0], p.members[1]
		ring := model.Ring{Top: m.Top.nodes(tops), Bottom: m.Bottom.nodes(bottoms), Beta: m.Beta, Mu: m.Mu}
		drawn, err := ring.Connect(ctx, model.Options{Seed: options.Seed + uint64(p.number)<<32})
		if err != nil {
			return nil, err
		}
		for _, edge := range drawn.Edges() {
			edges.Top, edges.Bottom = append(edges.Top, tops[edge.Top]), append(edges.Bottom, bottoms[edge.Bottom])
		}
	}
	return bigraph.FromEdges(m.Graph.TopNames(), m.Graph.BottomNames(), edges)
}

func (c Coordinates) nodes(members []int32) model.Nodes {
	nodes := model.Nodes{Kappa: make([]float64, len(members)), Theta: make([]float64, len(members))}
	for i, node := range members {
		nodes.Kappa[i], nodes.Theta[i] = c.Kappa[node], c.Theta[node]
	}
	return nodes
}
