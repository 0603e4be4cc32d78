package baseline

import (
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/autodiff"
)

// BPR is matrix factorization by Bayesian personalized ranking: for an edge (u, v)
// and a non-edge (u, v′) it minimizes −log σ(u·v − u·v′).
//
// Source: Rendle, Freudenthaler, Gantner and Schmidt-Thieme, BPR: Bayesian
// Personalized Ranking from Implicit Feedback, UAI 2009.
//
// Departures: Adam on batches stands in for SGD on single triples.
//
// Defaults: Rate 0.005, Penalty 0.02, Patience 40, Batch a quarter of the edges.
type BPR struct {
	Options
	Training
}

// Name is "bpr".
func (BPR) Name() string { return "bpr" }

// Work implements Method.
func (m BPR) Work(g *bigraph.Graph) float64 {
	return work(g, m.dim(), 200, 50) * m.steps(150)
}

// Fit implements embedding.Method.
func (m BPR) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	if err := check(ctx, m, g); err != nil {
		return nil, err
	}
	trainer := m.trainer(m.Options, g, defaults{rate: 0.005, penalty: 0.02, parts: 4, patience: 40})
	return trainer.fit(ctx, g, func(p *autodiff.Params, _ *bigraph.Graph, n nodes) (network, error) {
		table := p.New(n.count, m.dim(), 0.02)
		return ranking(n, table, func(*autodiff.Tape) *autodiff.Var { return table }), nil
	})
}

// pretrain sets a table to the vectors that BPR learns.
func pretrain(ctx context.Context, table *autodiff.Var, g *bigraph.Graph, o Options) error {
	o.Dim = table.Cols
	scorer, err := BPR{Options: o}.Fit(ctx, g)
	if err != nil {
		return err
	}
	vectors := scorer.(*embedding.Embedding)
	copy(table.Data, vectors.Top.Data)
	copy(table.Data[len(vectors.Top.Data):], vectors.Bottom.Data)
	return nil
}
