package baseline

import (
	"cmp"
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/autodiff"
)

// SCF is spectral collaborative filtering. With U and Λ the eigenvectors and
// eigenvalues of L = I − D⁻¹A, a layer is X′ = σ((UUᵀ + UΛUᵀ) X Θ). A node's vector is
// its row of the table and of each layer, end to end, and the loss is that of [BPR].
//
// Source: Zheng, Lu, Jiang, Zhang and Yu, Spectral Collaborative Filtering,
// RecSys 2018.
//
// Departures: the filter is applied as I + L, which it equals when U⁻¹ is read for
// Uᵀ, so that no eigenvectors are needed. A has no self-loops, where the authors'
// program adds them. Adam stands in for RMSprop.
//
// Defaults: Rate 0.03, Penalty 0.002, Patience 150, Batch half of the edges.
type SCF struct {
	Options
	Training
	Layers int // 0 means 3
}

// Name is "scf".
func (SCF) Name() string { return "scf" }

// Work implements Method.
func (m SCF) Work(g *bigraph.Graph) float64 {
	return work(g, m.dim(), 700, 150) * m.steps(300)
}

// Fit implements embedding.Method.
func (m SCF) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	if err := check(ctx, m, g); err != nil {
		return nil, err
	}
	layers := cmp.Or(m.Layers, 3)
	width := m.width(1 + layers)
	trainer := m.trainer(m.Options, g, defaults{rate: 0.03, penalty: 0.002, parts: 2, patience: 150, byTop: true})
	return trainer.fit(ctx, g, func(p *autodiff.Params, _ *bigraph.Graph, n nodes) (network, error) {
		table, walk := p.New(n.count, width, 0.03), n.adjacency(1, 0, 0)
		filters := several(layers, func() *autodiff.Var { return p.New(width, width, 0.03) })
		return ranking(n, table, func(t *autodiff.Tape) *autodiff.Var {
			return layered(t, table, layers, func(i int, x *autodiff.Var) *autodiff.Var {
				return t.Sigmoid(t.Mul(t.Blend(2, x, -1, t.Spread(walk, x)), filters[i]))
			})
		}), nil
	})
}
