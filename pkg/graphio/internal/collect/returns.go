package collect

import (
	"errors"
	"sync"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph"
)

// setReturnsAside moves the edges of negative weight from a list to the collector's returns.
// It reuses the list's arrays.
func (c *Collector) setReturnsAside(list bigraph.EdgeList) bigraph.EdgeList {
	if len(list.Weights) == 0 {
		return list
	}
	kept := 0
	for i, weight := range list.Weights {
		if weight < 0 {
			AddEdge(&c.returns, int(list.Top[i]), int(list.Bottom[i]), -weight)
			continue
		}
		list.Top[kept], list.Bottom[kept], list.Weights[kept] = list.Top[i], list.Bottom[i], weight
		if len(list.Times) > 0 {
			list.Times[kept] = list.Times[i]
		}
		kept++
	}
	return rawgraph.Slice(Trimmed(list), 0, kept)
}

// netTolerance is the share of a pair's weight that may be left by rounding when all of it is returned.
const netTolerance = 1e-6

// subtractReturns takes the returns off their pairs, and drops the pairs that have nothing left.
func (c *Collector) subtractReturns(g *bigraph.Graph) (*bigraph.Graph, error) {
	aligned, err := bigraph.Align(append([]*bigraph.Graph{g}, c.returned...)...)
	if err != nil {
		return nil, err
	}
	returned, err := bigraph.Union(aligned[1:]...)
	if err != nil {
		return nil, err
	}
	left := func(edge bigraph.Edge) float32 {
		back, _ := returned.Weight(edge.Top, edge.Bottom)
		return edge.Weight - back
	}
	kept := g.FilterEdges(func(_ int, edge bigraph.Edge) bool { return left(edge) > netTolerance*edge.Weight })
	if kept.NumEdges() == 0 {
		return nil, errors.New("no pair has a positive weight once the negative ones are subtracted")
	}
	c.Note("%s subtracted, and %s left with nothing", phrase.Count(c.returnRows, "negative weight"),
		phrase.Count(g.NumEdges()-kept.NumEdges(), "pair"))
	return WithoutLone(kept.Reweighted(left), nil), nil
}

// WithoutLone drops the nodes that have no edge, but for those that had none in an earlier graph, which may be nil.
func WithoutLone(g, earlier *bigraph.Graph) *bigraph.Graph {
	survivors := func(side bigraph.Side) (nodes []int32) {
		before := sync.OnceValue(func() []int { return earlier.Degrees(side) })
		for node, degree := range g.Degrees(side) {
			if degree > 0 || earlier != nil && before()[node] == 0 {
				nodes = append(nodes, int32(node))
			}
		}
		return nodes
	}
	return g.Subgraph(survivors(bigraph.Top), survivors(bigraph.Bottom))
}
