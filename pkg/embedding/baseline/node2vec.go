package baseline

import (
	"cmp"
	"context"
	"fmt"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
)

// Node2vec is skip-gram with negative sampling on weighted second-order walks: the
// weight of the step back is divided by P, and that of a step onward by Q. A
// bipartite graph has no triangles, so there is no third kind of step, and only
// Q/P matters. It must be from 1/256 to 256.
//
// Source: Grover and Leskovec, node2vec: Scalable Feature Learning for Networks,
// KDD 2016.
//
// Departures: the nodes of a window share their five negative samples. The paper
// has walks of 80 nodes and a window of 10, and searches P and Q for each graph.
type Node2vec struct {
	Options
	Walking
	P float64 // the return parameter; 0 means 2
	Q float64 // the in-out parameter; 0 means 1
}

// Name is "node2vec".
func (Node2vec) Name() string { return "node2vec" }

// Work implements Method.
func (m Node2vec) Work(g *bigraph.Graph) float64 { return m.work(g, m.Options) }

// Fit implements embedding.Method.
func (m Node2vec) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	if err := check(ctx, m, g); err != nil {
		return nil, err
	}
	back := cmp.Or(m.Q, 1) / cmp.Or(m.P, 2)
	if back < 1.0/256 || back > 256 {
		return nil, fmt.Errorf("node2vec: Q/P is %v, and must be from 1/256 to 256", back)
	}
	return m.fit(ctx, join(ctx, g.Positive()), m.Options, float32(back))
}
