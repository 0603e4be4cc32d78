package baseline

import (
	"cmp"
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/baseline/internal/skipgram"
	"github.com/twomode-go/twomode/pkg/internal/sample"
)

// CSE is collaborative similarity embedding, in its rating-based form. For each
// edge, sampled by weight, it raises σ(u·v) against five bottom nodes drawn
// uniformly. It then walks Order steps from either end, and has that end predict
// the nodes it meets, through one set of context vectors for top nodes and another
// for bottom nodes.
//
// Source: Chen, Wang, Tsai and Yang, Collaborative Similarity Embedding for
// Recommender Systems, WWW 2019.
//
// Departures: the ranking-based form is not offered. The edges' loss is logistic, where
// the authors' program (NEMF in SMORe) takes the squared error. That program also draws
// its negative samples by degree, as only the walks do here.
type CSE struct {
	Options
	Order        int     // k; 0 means 2
	Neighborhood float64 // λ, the weight of the walks' loss; 0 means 0.05
	Penalty      float64 // the weight of the L2 penalty; 0 means 0.025
	Epochs       int     // samples for each edge; 0 means 40
	Rate         float64 // the first learning rate; 0 means 0.1
}

// Name is "cse".
func (CSE) Name() string { return "cse" }

func (m CSE) filled() CSE {
	return CSE{
		m.Options, cmp.Or(m.Order, 2), cmp.Or(m.Neighborhood, 0.05), cmp.Or(m.Penalty, 0.025),
		cmp.Or(m.Epochs, 40), cmp.Or(m.Rate, 0.1),
	}
}

// Work implements Method.
func (m CSE) Work(g *bigraph.Graph) float64 {
	m = m.filled()
	return work(g, m.dim(), 0, 350*float64(m.Epochs*(1+2*m.Order)))
}

// Fit implements embedding.Method.
func (m CSE) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	if err := check(ctx, m, g); err != nil {
		return nil, err
	}
	m = m.filled()
	n := join(ctx, g.Positive())
	strengths := n.strengths()
	tops, noise, walker := sample.NewTable(strengths[:n.tops]), sample.Noise(strengths), sample.NewWalker(ctx, n.Rows)
	vectors := skipgram.Random(ctx, n.count, m.dim(), sample.NewSource(m.Seed, 0))
	direct := skipgram.Model{In: vectors, Out: vectors, Decay: float32(m.Penalty)}
	contexts := [2]skipgram.Model{
		{In: vectors, Out: skipgram.Zeros(n.count, m.dim())},
		{In: vectors, Out: skipgram.Zeros(n.count, m.dim())},
	}
	schedule := skipgram.Schedule{
		Steps: m.Epochs * g.NumEdges(), Rate: float32(m.Rate), Seed: m.Seed, Progress: m.Progress,
	}
	err := skipgram.Run(ctx, schedule, func(s *sample.Source, rate float32, lo, hi int) {
		walk := make([]int32, 1+m.Order)
		for range hi - lo {
			top := tops.Draw(s)
			targets := skipgram.Targets{walker.Step(s, top)}
			for i := 1; i < len(targets); i++ {
				targets[i] = int32(n.tops + s.IntN(g.NumBottom()))
			}
			direct.Step([]int32{top}, targets, rate)
			for side, end := range [2]int32{top, targets[0]} {
				walker.Walk(s, walk, end, 1)
				for _, met := range walk[1:] {
					targets := skipgram.Sampled(s, met, noise)
					contexts[side].Step(walk[:1], targets, rate*float32(m.Neighborhood))
				}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return n.embed(vectors.Matrix())
}
