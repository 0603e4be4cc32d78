package baseline

import (
	"cmp"
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/autodiff"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// LRGCCF is linear residual graph convolutional collaborative filtering. With
// Ã = A + I, a layer is E′ = D̃^-½ Ã D̃^-½ E W. The score adds the dot products of the
// table and of every layer, and the loss is that of [BPR].
//
// Source: Chen, Wu, Hong, Zhang and Wang, Revisiting Graph based Collaborative
// Filtering: A Linear Residual Graph Convolutional Network Approach, AAAI 2020.
//
// Departures: each W starts as the identity.
//
// Defaults: Rate 0.02, Penalty 0.01, Patience 40, Batch half of the edges.
type LRGCCF struct {
	Options
	Training
	Layers int // 0 means 3
}

// Name is "lr-gccf".
func (LRGCCF) Name() string { return "lr-gccf" }

// Work implements Method.
func (m LRGCCF) Work(g *bigraph.Graph) float64 {
	return work(g, m.dim(), 800, 200) * m.steps(150)
}

// Fit implements embedding.Method.
func (m LRGCCF) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	if err := check(ctx, m, g); err != nil {
		return nil, err
	}
	layers := cmp.Or(m.Layers, 3)
	width := m.width(1 + layers)
	trainer := m.trainer(m.Options, g, defaults{rate: 0.02, penalty: 0.01, parts: 2, patience: 40})
	return trainer.fit(ctx, g, func(p *autodiff.Params, _ *bigraph.Graph, n nodes) (network, error) {
		table, adjacency, loops := p.New(n.count, width, 0.02), n.adjacency(0.5, 0.5, 1), linalg.NewMatrix(n.count, 1)
		for node := range n.count {
			loops.Data[node] = 1 / float32(1+n.degree(node))
		}
		weights := several(layers, func() *autodiff.Var { return p.Identity(width) })
		return ranking(n, table, func(t *autodiff.Tape) *autodiff.Var {
			return layered(t, table, layers, func(i int, x *autodiff.Var) *autodiff.Var {
				return t.Mul(t.Add(t.Spread(adjacency, x), t.ScaleRows(x, t.Constant(loops))), weights[i])
			})
		}), nil
	})
}
