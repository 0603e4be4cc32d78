package baseline

import (
	"cmp"
	"context"
	"math"
	"sort"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/baseline/internal/skipgram"
	"github.com/twomode-go/twomode/pkg/internal/sample"
)

// BiNE maximizes γ Σ w log σ(u·v) over the edges, plus α and β times a skip-gram
// objective within each side. Its walks are on the projections WWᵀ and WᵀW, stop
// with chance 0.15 at each step, and start more often from nodes of high HITS
// centrality. Its four negative samples come from other MinHash buckets.
//
// Source: Gao, Chen, He and Zhou, BiNE: Bipartite Network Embedding, SIGIR 2018.
// As in the authors' program, vectors start positive and of length 1, walks ignore
// the weights, and an epoch takes a third of a node's contexts, at most one an edge.
//
// Departures: weights are divided by their median, and the rate of one edge is at
// most ½, so that play counts do not overflow. The rate falls by 5% each epoch,
// whatever the loss does. The authors set α = β = 0.01 and γ = 0.1, at which the
// vectors hold little but degree.
type BiNE struct {
	Options
	Alpha    float64 // the weight of the top side's walks; 0 means 1
	Beta     float64 // the weight of the bottom side's walks; 0 means 0.1
	Gamma    float64 // the weight of the edges; 0 means 1
	MaxWalks int     // from the most central node; 0 means 32
	Window   int     // 0 means 5
	Epochs   int     // 0 means 30
	Rate     float64 // the first learning rate; 0 means 0.025
}

// The constants of the type's comment.
const (
	rateDecay    = 0.95 // the factor on the rate in each epoch
	mostEdgeRate = 0.5
	contextParts = 3 // an epoch takes one in this many of a node's contexts
)

// Name is "bine".
func (BiNE) Name() string { return "bine" }

func (m BiNE) filled() BiNE {
	return BiNE{
		m.Options, cmp.Or(m.Alpha, 1), cmp.Or(m.Beta, 0.1), cmp.Or(m.Gamma, 1),
		cmp.Or(m.MaxWalks, 32), cmp.Or(m.Window, 5), cmp.Or(m.Epochs, 30), cmp.Or(m.Rate, 0.025),
	}
}

// Work implements Method.
func (m BiNE) Work(g *bigraph.Graph) float64 {
	return work(g, m.dim(), 1000, 500) * float64(m.filled().Epochs)
}

// Fit implements embedding.Method.
func (m BiNE) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	if err := check(ctx, m, g); err != nil {
		return nil, err
	}
	m, g = m.filled(), g.Positive()
	n, start := join(ctx, g), sample.NewSource(m.Seed, 0)
	corpus, err := newProjectedCorpus(n, m.MaxWalks, start)
	if err != nil {
		return nil, err
	}
	implicit := skipgram.Model{In: positiveVectors(n, m.dim(), start), Out: positiveVectors(n, m.dim(), start)}
	explicit := skipgram.Model{In: implicit.In, Out: implicit.In}
	edges := make([]bigraph.Edge, g.NumEdges())
	for i, edge := range g.Edges() {
		edges[i] = edge
	}
	sample.Shuffle(start, edges)
	median := float64(quantiles(ctx, g, 2)[0])

	schedule := skipgram.Schedule{Steps: m.Epochs * len(edges), Seed: m.Seed, Progress: m.Progress}
	err = skipgram.Run(ctx, schedule, func(s *sample.Source, _ float32, lo, hi int) {
		rate := m.Rate * math.Pow(rateDecay, float64(lo/len(edges)))
		rates := [2]float32{float32(rate * m.Alpha), float32(rate * m.Beta)}
		var inputs []int32
		for step := lo; step < hi; step++ {
			edge := edges[step%len(edges)]
			ends := [2]int32{int32(edge.Top), int32(n.tops + edge.Bottom)}
			for side, node := range ends {
				if visits := corpus.visits[node]; s.IntN(contextParts*n.degree(int(node))) < len(visits) {
					visit := visits[s.IntN(len(visits))]
					inputs = skipgram.Around(inputs[:0], corpus.walks[visit.walk], int(visit.at), m.Window)
					targets := corpus.targets(s, node)
					implicit.Step(inputs, targets, rates[side])
				}
			}
			edgeRate := min(mostEdgeRate, rate*m.Gamma*float64(edge.Weight)/median)
			explicit.Step(ends[:1], skipgram.Alone(ends[1]), float32(edgeRate))
		}
	})
	if err != nil {
		return nil, err
	}
	return n.embed(implicit.In.Matrix())
}

func positiveVectors(n nodes, dim int, s *sample.Source) skipgram.Vectors {
	vectors := skipgram.Zeros(n.count, dim)
	for node := range n.all() {
		row := vectors.Row(node)
		for i := range row {
			row[i] = s.Float32()
		}
		normalize(row)
	}
	return vectors
}

// quantiles returns the weights that cut the edges of g into parts of equal size. It bisects
// on their bits, which are in the same order, since a sort could not be cancelled.
func quantiles(ctx context.Context, g *bigraph.Graph, parts int) []float32 {
	cuts := make([]float32, parts-1)
	for i := range cuts {
		cutBits := sort.Search(math.MaxInt32, func(bits int) bool {
			rows, within := g.Rows(), 0
			if ctx.Err() != nil {
				return true
			}
			for edge := range g.NumEdges() {
				if int(math.Float32bits(rows.Weight(edge))) <= bits {
					within++
				}
			}
			return within > (i+1)*(g.NumEdges()-1)/parts
		})
		cuts[i] = math.Float32frombits(uint32(cutBits))
	}
	return cuts
}
