package baseline

import (
	"cmp"
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/baseline/internal/skipgram"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/sample"
)

// LINE samples edges by weight, with five negative samples each. Half of a vector
// keeps first-order proximity, σ(uᵢ·uⱼ), and half second-order, σ(uᵢ·cⱼ) with
// separate context vectors c. Each half is scaled to length 1.
//
// Source: Tang, Qu, Wang, Zhang, Yan and Mei, LINE: Large-scale Information
// Network Embedding, WWW 2015.
//
// Departures: nodes of low degree are not given their neighbors' neighbors.
type LINE struct {
	Options
	Epochs int     // samples for each edge and each order; 0 means 60
	Rate   float64 // the first learning rate; 0 means 0.025
}

// Name is "line".
func (LINE) Name() string { return "line" }

func (m LINE) epochs() int { return cmp.Or(m.Epochs, 60) }

// Work implements Method.
func (m LINE) Work(g *bigraph.Graph) float64 { return work(g, m.dim(), 0, 500*float64(m.epochs())) }

// Fit implements embedding.Method.
func (m LINE) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	if err := check(ctx, m, g); err != nil {
		return nil, err
	}
	n, half, start := join(ctx, g.Positive()), m.width(2), sample.NewSource(m.Seed, 0)
	strengths := n.strengths()
	sources, noise, walker := sample.NewTable(strengths), sample.Noise(strengths), sample.NewWalker(ctx, n.Rows)
	first := skipgram.Random(ctx, n.count, half, start)
	orders := []skipgram.Model{
		{In: first, Out: first},
		{In: skipgram.Random(ctx, n.count, half, start), Out: skipgram.Zeros(n.count, half)},
	}
	schedule := skipgram.Schedule{
		Steps: m.epochs() * g.NumEdges(), Rate: float32(cmp.Or(m.Rate, 0.025)), Seed: m.Seed, Progress: m.Progress,
	}
	err := skipgram.Run(ctx, schedule, func(s *sample.Source, rate float32, lo, hi int) {
		for range hi - lo {
			from := sources.Draw(s)
			targets := skipgram.Sampled(s, walker.Step(s, from), noise)
			for i := range orders {
				orders[i].Step([]int32{from}, targets, rate)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	vectors := linalg.NewMatrix(n.count, 2*half)
	for node := range n.all() {
		for i, order := range orders {
			copy(vectors.Row(node)[i*half:], normalize(order.In.Row(node)))
		}
	}
	return n.embed(vectors)
}

// normalize scales x to length 1, in place.
func normalize(x []float32) []float32 {
	if length := linalg.Norm(x); length > 0 {
		kernel.Scale(float32(1/length), x, x)
	}
	return x
}
