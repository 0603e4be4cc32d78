package baseline

import (
	"cmp"
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/baseline/internal/skipgram"
	"github.com/twomode-go/twomode/pkg/internal/sample"
)

// DeepWalk is skip-gram on uniform random walks, which take no notice of sides.
//
// Source: Perozzi, Al-Rfou and Skiena, DeepWalk: Online Learning of Social
// Representations, KDD 2014.
//
// Departures: five negative samples, which the nodes of a window share, stand in
// for the hierarchical softmax. The paper has 80 walks a node and a window of 10.
type DeepWalk struct {
	Options
	Walking
}

// Walking are the settings of skip-gram on random walks.
type Walking struct {
	Walks  int     // from each node; 0 means 10
	Length int     // of a walk, in nodes; 0 means 40
	Window int     // the most steps between a node and its context; 0 means 5
	Rate   float64 // the first learning rate; 0 means 0.025
}

// Name is "deepwalk".
func (DeepWalk) Name() string { return "deepwalk" }

// Work implements Method.
func (m DeepWalk) Work(g *bigraph.Graph) float64 { return m.work(g, m.Options) }

// Fit implements embedding.Method.
func (m DeepWalk) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	if err := check(ctx, m, g); err != nil {
		return nil, err
	}
	return m.fit(ctx, join(ctx, g.Unweighted()), m.Options, 1)
}

func (w Walking) filled() Walking {
	return Walking{cmp.Or(w.Walks, 10), cmp.Or(w.Length, 40), cmp.Or(w.Window, 5), cmp.Or(w.Rate, 0.025)}
}

func (w Walking) work(g *bigraph.Graph, o Options) float64 {
	w = w.filled()
	return work(g, o.dim(), float64(w.Walks*w.Length)*(200+60*float64(w.Window)), 0)
}

// corpus has the walks in which a step back has its weight multiplied by back.
func (w Walking) corpus(n nodes, seed uint64, back float32) skipgram.Corpus {
	w = w.filled()
	var starts []int32
	for node := range n.count {
		if n.degree(node) > 0 {
			starts = append(starts, int32(node))
		}
	}
	sample.Shuffle(sample.NewSource(seed, -1), starts)
	walker := sample.NewWalker(n.ctx, n.Rows)
	return skipgram.Corpus{
		Walks: w.Walks * len(starts), Length: w.Length,
		Walk: func(i int, walk []int32) {
			walker.Walk(sample.NewSource(seed, -2-i), walk, starts[i%len(starts)], back)
		},
	}
}

func (w Walking) fit(ctx context.Context, n nodes, o Options, back float32) (embedding.Scorer, error) {
	w = w.filled()
	corpus := w.corpus(n, o.Seed, back)
	noise := sample.Noise(n.strengths()) // a long walk visits a node in proportion to its strength
	schedule := skipgram.Schedule{Rate: float32(w.Rate), Seed: o.Seed, Progress: o.Progress}
	vectors, err := skipgram.Train(ctx, corpus, noise, o.dim(), w.Window, schedule)
	if err != nil {
		return nil, err
	}
	return n.embed(vectors)
}
