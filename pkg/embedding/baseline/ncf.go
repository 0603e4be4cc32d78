package baseline

import (
	"cmp"
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/autodiff"
)

// NCF is neural collaborative filtering in its full form, NeuMF. A node has one
// vector for a weighted dot product, and another for a perceptron whose layers halve
// in width twice. The score is the sum of the two, and the loss is the
// cross-entropy of edges and sampled non-edges. The Scorer's Vectors are the two
// vectors end to end, of which the perceptron's is a quarter of Dim.
//
// Source: He, Liao, Zhang, Nie, Hu and Chua, Neural Collaborative Filtering,
// WWW 2017.
//
// Departures: the two halves are not trained beforehand, and the table is penalized.
//
// Defaults: Rate 0.01, Penalty 0.02, Patience 30, Batch an eighth of the edges.
type NCF struct {
	Options
	Training
	Negatives int // non-edges for each edge; 0 means 4
}

// Name is "ncf".
func (NCF) Name() string { return "ncf" }

// Work implements Method.
func (m NCF) Work(g *bigraph.Graph) float64 {
	return work(g, m.dim(), 600, 350) * m.steps(150)
}

// Fit implements embedding.Method.
func (m NCF) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	if err := check(ctx, m, g); err != nil {
		return nil, err
	}
	negatives, deep := cmp.Or(m.Negatives, 4), m.width(4)
	wide := max(1, m.dim()-deep)
	trainer := m.trainer(m.Options, g, defaults{rate: 0.01, penalty: 0.02, parts: 8, patience: 30, costlyScores: true})
	return trainer.fit(ctx, g, func(p *autodiff.Params, _ *bigraph.Graph, n nodes) (network, error) {
		factors, inputs, output := p.New(n.count, wide, 0.02), p.New(n.count, deep, 0.02), p.Ones(wide)
		tower := newTower(p, n, deep, max(deep, 16), max(deep/2, 16))
		everyTop := make([]int32, n.tops) // gathers the one row for each
		// With h the output's weights, h·(p ⊙ q) is (h ⊙ p)·q.
		weighted := func(t *autodiff.Tape) *autodiff.Var {
			return t.Times(t.Rows(factors, 0, n.tops), t.Gather(t.Reshape(output, wide), everyTop))
		}
		return network{
			loss: func(t *autodiff.Tape, b *batch) {
				scaled, entries := weighted(t), tower.entries(t, inputs)
				for round := range 1 + negatives {
					bottoms, label := b.bottoms, float32(1)
					if round > 0 {
						bottoms, label = b.negatives(b.tops), 0
					}
					product := t.Dots(scaled, b.tops, factors, bottoms)
					t.Logistic(t.Add(product, tower.score(t, entries, b.tops, bottoms)), label, 1)
				}
				t.Penalize(factors, b.penalty, b.tops, b.bottoms, b.drawn)
				t.Penalize(inputs, b.penalty, b.tops, b.bottoms, b.drawn)
			},
			scorer: func(t *autodiff.Tape) embedding.Vectorizer {
				scorer := tower.scorer(t, inputs, t.Concat(factors, inputs))
				tops := embedding.Matrix(weighted(t).Matrix)
				scorer.wide = &embedding.Embedding{Top: tops, Bottom: n.split(factors.Matrix).Bottom}
				return scorer
			},
		}, nil
	})
}
