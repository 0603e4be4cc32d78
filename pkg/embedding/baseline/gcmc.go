package baseline

import (
	"cmp"
	"context"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/autodiff"
)

// GCMC is graph convolutional matrix completion. Each level of rating passes its own
// messages, D^-½ Aᵣ D^-½ Wᵣ, which are stacked and go through a ReLU and a dense layer.
// Each Wᵣ is that of the level below plus a table of its own. The decoder is a
// softmax over the levels of uᵀQᵣv, each Qᵣ a mix of two shared matrices, and the
// score is the expected level.
//
// Source: van den Berg, Kipf and Welling, Graph Convolutional Matrix Completion,
// KDD 2018 Deep Learning Day.
//
// Departures: the paper predicts the ratings of known edges. To rank, there is one
// more level, 0, for a sampled non-edge, and the others are quantiles of the weights.
// The default is one of those, which ranked held-out edges far better than three.
// The paper has a wider convolution and more dropout, and averages its weights over
// the steps.
//
// Defaults: Dim 64, Rate 0.02, Penalty 0.0001, Patience 80, Batch half of the edges.
type GCMC struct {
	Options
	Training
	Levels  int     // the most levels of weight; 0 means 1
	Hidden  int     // units of the convolution; 0 means 96
	Dropout float64 // of nodes and of hidden units; 0 means 0.5
}

// Name is "gcmc".
func (GCMC) Name() string { return "gcmc" }

// Work implements Method.
func (m GCMC) Work(g *bigraph.Graph) float64 {
	return work(g, defaultDim, 1000, 150) * m.steps(300)
}

// Fit implements embedding.Method.
func (m GCMC) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	if err := check(ctx, m, g); err != nil {
		return nil, err
	}
	g = g.Positive()
	cuts := slices.Compact(quantiles(ctx, g, cmp.Or(m.Levels, 1)))
	cuts = slices.DeleteFunc(cuts, func(cut float32) bool { return cut >= heaviest(g) })
	trainer := m.trainer(m.Options, g, defaults{rate: 0.02, penalty: 0.0001, parts: 2, patience: 80})
	return trainer.fit(ctx, g, func(p *autodiff.Params, _ *bigraph.Graph, n nodes) (network, error) {
		return m.network(p, n, cuts), nil
	})
}

func heaviest(g *bigraph.Graph) float32 {
	if !g.Weighted() {
		return 1
	}
	return slices.Max(g.Rows().Weights)
}

// network has a level for the weights up to each cut, and one for those above.
func (m GCMC) network(p *autodiff.Params, n nodes, cuts []float32) network {
	level := func(edge int) int {
		r, _ := slices.BinarySearch(cuts, n.Weight(edge))
		return r
	}
	levels, dim, dropout := 1+len(cuts), cmp.Or(m.Dim, 64), float32(cmp.Or(m.Dropout, 0.5))
	width := max(1, cmp.Or(m.Hidden, 96)/levels)
	tables := several(levels, func() *autodiff.Var { return p.New(n.count, width, 0.05) })
	dense, mix := p.Dense(levels*width, dim), p.New(min(levels, 2), levels, 0.2)
	for r := range levels {
		mix.Data[r] = 1 // the levels start alike
	}
	bases := several(mix.Rows, func() *autodiff.Var { return p.Dense(dim, dim) })
	normalized, adjacencies := n.normalized(0.5, 0.5, 0), make([]autodiff.Operator, levels)
	for r := range levels {
		rows := normalized.filtered(func(edge int) bool { return level(edge) == r })
		adjacencies[r] = autodiff.Operator{Forward: rows, Transposed: rows}
	}
	// encode returns every node's vector, and the top nodes' vectors times each basis.
	encode := func(t *autodiff.Tape) (vectors *autodiff.Var, transformed []*autodiff.Var) {
		var messages []*autodiff.Var
		weights := tables[0]
		for r, table := range tables {
			if r > 0 {
				weights = t.Add(weights, table)
			}
			messages = append(messages, t.Spread(adjacencies[r], t.DropRows(weights, dropout)))
		}
		vectors = t.Mul(t.Dropout(t.ReLU(t.Concat(messages...), 0), dropout), dense)
		for _, basis := range bases {
			transformed = append(transformed, t.Mul(t.Rows(vectors, 0, n.tops), basis))
		}
		return vectors, transformed
	}
	// Training sees one non-edge for each edge, where the graph has this many.
	unseen := float32(max(1, float64(n.tops)*float64(n.count-n.tops)/float64(len(n.Neighbors)/2)-1))
	var classes []int32
	return network{
		loss: func(t *autodiff.Tape, b *batch) {
			vectors, transformed := encode(t)
			logits := func(bottoms []int32) *autodiff.Var {
				var dots []*autodiff.Var
				for _, tops := range transformed {
					dots = append(dots, t.Dots(tops, b.tops, vectors, bottoms))
				}
				return t.Mul(t.Concat(dots...), mix)
			}
			classes = classes[:0]
			for _, edge := range b.edges {
				classes = append(classes, int32(1+level(edge)))
			}
			t.Softmax(logits(b.bottoms), classes)
			clear(classes)
			t.Softmax(logits(b.negatives(b.tops)), classes)
			for _, table := range tables {
				t.Penalize(table, b.penalty, b.tops, b.bottoms, b.drawn)
			}
		},
		scorer: func(t *autodiff.Tape) embedding.Vectorizer {
			vectors, transformed := encode(t)
			scorer, last := &expectedLevel{vectors: n.split(vectors.Matrix), unseen: unseen}, len(transformed)-1
			for r := range levels {
				// With one basis, the second term is left out by its weight.
				tops := t.Blend(mix.Row(0)[r], transformed[0], float32(last)*mix.Row(last)[r], transformed[last])
				logits := &embedding.Embedding{Top: embedding.Matrix(tops.Matrix), Bottom: scorer.vectors.Bottom}
				scorer.logits = append(scorer.logits, logits)
			}
			return scorer
		},
	}
}
