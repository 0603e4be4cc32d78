package baseline

import (
	"cmp"
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/autodiff"
)

// LightGCN smooths a table of vectors over the graph, E⁽ᵏ⁺¹⁾ = D^-½ A D^-½ E⁽ᵏ⁾, takes
// the mean of E⁽⁰⁾ to E⁽ᴷ⁾, and learns the table by the loss of [BPR].
//
// Source: He, Deng, Wang, Li, Zhang and Wang, LightGCN: Simplifying and Powering
// Graph Convolution Network for Recommendation, SIGIR 2020. As in the authors'
// program, every top node is sampled equally often.
//
// Departures: none but those of [Training].
//
// Defaults: Rate 0.05, Penalty 0.001, Patience 40, Batch half of the edges.
type LightGCN struct {
	Options
	Training
	Layers int // K; 0 means 3
}

// Name is "lightgcn".
func (LightGCN) Name() string { return "lightgcn" }

// Work implements Method.
func (m LightGCN) Work(g *bigraph.Graph) float64 {
	return work(g, m.dim(), 1000, 200) * m.steps(150)
}

// Fit implements embedding.Method.
func (m LightGCN) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	if err := check(ctx, m, g); err != nil {
		return nil, err
	}
	layers := cmp.Or(m.Layers, 3)
	trainer := m.trainer(m.Options, g, defaults{rate: 0.05, penalty: 0.001, parts: 2, patience: 40, byTop: true})
	return trainer.fit(ctx, g, func(p *autodiff.Params, _ *bigraph.Graph, n nodes) (network, error) {
		table, adjacency := p.New(n.count, m.dim(), 0.1), n.adjacency(0.5, 0.5, 0)
		return ranking(n, table, func(t *autodiff.Tape) *autodiff.Var {
			mean := table // of the first k layers, by Horner's rule
			for k := float32(1); int(k) <= layers; k++ {
				mean = t.Blend(1/(k+1), table, k/(k+1), t.Spread(adjacency, mean))
			}
			return mean
		}), nil
	})
}
