package baseline

import (
	"cmp"
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/autodiff"
)

// NGCF is neural graph collaborative filtering. With L = D^-½ A D^-½, a layer is
//
//	E′ = LeakyReLU((L + I) E W₁ + (L E ⊙ E) W₂)
//
// followed by message dropout. A node's vector is its row of the table and of each
// layer, end to end, and the loss is that of [BPR].
//
// Source: Wang, He, Wang, Feng and Chua, Neural Graph Collaborative Filtering,
// SIGIR 2019. As in the authors' program, every top node is sampled equally often.
//
// Departures: a layer's output is scaled to length 1 before the next layer too, where the
// authors' program scales only the copy that goes into the node's vector. There is no
// node dropout, and the table is not trained beforehand.
//
// Defaults: Rate 0.02, Penalty 0.0001, Patience 40, Batch half of the edges.
type NGCF struct {
	Options
	Training
	Layers  int     // 0 means 3
	Dropout float64 // of messages; 0 means 0.1
}

// Name is "ngcf".
func (NGCF) Name() string { return "ngcf" }

// Work implements Method.
func (m NGCF) Work(g *bigraph.Graph) float64 {
	return work(g, m.dim(), 1100, 150) * m.steps(250)
}

// Fit implements embedding.Method.
func (m NGCF) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	if err := check(ctx, m, g); err != nil {
		return nil, err
	}
	layers, dropout := cmp.Or(m.Layers, 3), float32(cmp.Or(m.Dropout, 0.1))
	width := m.width(1 + layers)
	trainer := m.trainer(m.Options, g, defaults{rate: 0.02, penalty: 0.0001, parts: 2, patience: 40, byTop: true})
	return trainer.fit(ctx, g, func(p *autodiff.Params, _ *bigraph.Graph, n nodes) (network, error) {
		table, adjacency := p.New(n.count, width, 0.05), n.adjacency(0.5, 0.5, 0)
		weights := several(2*layers, func() *autodiff.Var { return p.Dense(width, width) })
		return ranking(n, table, func(t *autodiff.Tape) *autodiff.Var {
			return layered(t, table, layers, func(i int, x *autodiff.Var) *autodiff.Var {
				aggregated := t.Spread(adjacency, x)
				linear := t.Mul(t.Add(aggregated, x), weights[2*i])
				messages := t.Add(linear, t.Mul(t.Times(aggregated, x), weights[2*i+1]))
				return t.Normalize(t.Dropout(t.ReLU(messages, 0.2), dropout))
			})
		}), nil
	})
}
