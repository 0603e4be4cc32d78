package baseline

import (
	"cmp"
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/autodiff"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/spectral"
)

// LCFN is the low-pass collaborative filter network. P holds the lowest frequencies
// of one side's hypergraph Laplacian, which are singular vectors of D^-½ A D^-½. A
// layer is X′ = σ(P diag(k) Pᵀ X T), with a kernel k for each side and T shared. A
// node's vector is its row of the table and of each layer, end to end, and the loss
// is that of [BPR], from whose vectors the table starts.
//
// Source: Yu and Qin, Graph Convolutional Network for Recommendation with Low-pass
// Collaborative Filters, ICML 2020.
//
// Departures: only the table is penalized. The cutoff is a number of frequencies,
// the same for both sides, and not a share. Small components, each of which has a
// frequency of 0, get only those left over.
//
// Defaults: Rate 0.01, Penalty 0.01, Patience 40, Batch half of the edges.
type LCFN struct {
	Options
	Training
	Layers      int // 0 means 1
	Frequencies int // that pass; 0 means 64
}

// Name is "lcfn".
func (LCFN) Name() string { return "lcfn" }

// Work implements Method.
func (m LCFN) Work(g *bigraph.Graph) float64 {
	return work(g, m.dim(), 1000, 150) * m.steps(100)
}

// Fit implements embedding.Method.
func (m LCFN) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	if err := check(ctx, m, g); err != nil {
		return nil, err
	}
	layers := cmp.Or(m.Layers, 1)
	width, passed := m.width(1+layers), cmp.Or(m.Frequencies, 64)
	trainer := m.trainer(m.Options, g, defaults{rate: 0.01, penalty: 0.01, parts: 2, patience: 40, byTop: true})
	return trainer.fit(ctx, g, func(p *autodiff.Params, g *bigraph.Graph, n nodes) (network, error) {
		options := spectral.Options{Rank: passed, Seed: m.Seed, LargeFirst: true}
		bases, err := spectral.Normalize(g.Unweighted(), spectral.Symmetric).SVD(ctx, options)
		if err != nil {
			return network{}, err
		}
		table := p.New(n.count, width, 0.03)
		kernels := several(2*layers, func() *autodiff.Var { return p.Ones(passed) })
		transforms := several(layers, func() *autodiff.Var { return p.Identity(width) })
		net := ranking(n, table, func(t *autodiff.Tape) *autodiff.Var {
			return layered(t, table, layers, func(i int, x *autodiff.Var) *autodiff.Var {
				filter := func(basis linalg.Matrix, side, kernel *autodiff.Var) *autodiff.Var {
					gains := t.Rows(kernel, 0, basis.Cols) // a small graph has fewer frequencies
					spectrum := t.ScaleRows(t.Project(basis, side), gains)
					return t.Expand(basis, t.Mul(spectrum, transforms[i]))
				}
				return t.Sigmoid(t.Stack(
					filter(bases.Left, t.Rows(x, 0, n.tops), kernels[2*i]),
					filter(bases.Right, t.Rows(x, n.tops, n.count), kernels[2*i+1])))
			})
		})
		net.pretrain = func() error { return pretrain(ctx, table, g, m.Options) }
		return net, nil
	})
}
