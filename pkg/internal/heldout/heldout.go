// Package heldout compares models of a network by the chance that they give to edges that they
// have not seen, and finds the size of a model, such as its dimension, that does best.
package heldout

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

const (
	// Folds is the number of parts that the edges are divided into.
	Folds = 10
	// Share is the share of the edges that a fold holds out.
	Share = 1.0 / Folds

	listed      = 20   // the length of a list
	enoughEdges = 5000 // to score in a fold: the standard error of a gain is then about 0.02 bits
)

// A Fold is a training graph and the edges that were held out of it. It covers the largest
// component of the training edges, as nothing can be learned of a node that they do not reach.
type Fold struct {
	Train *bigraph.Graph
	test  *bigraph.Graph
	tops  []int32 // whose held-out edges are scored
}

// newFold returns one of the folds that a seed gives, numbered from 0. No two hold out the same edge.
func newFold(g *bigraph.Graph, number int, seed uint64) *Fold {
	const stream = 0x666f6c64 // "fold" in ASCII
	rng := rand.New(rand.NewPCG(seed, stream))
	held := make([]bool, g.NumEdges())
	for edge := range held {
		held[edge] = rng.IntN(Folds) == number
	}
	g = g.Unweighted()
	train := g.FilterEdges(func(edge int, _ bigraph.Edge) bool { return !held[edge] })
	test := g.FilterEdges(func(edge int, _ bigraph.Edge) bool { return held[edge] })
	tops, bottoms := train.Components().Members(0)
	f := &Fold{Train: train.Subgraph(tops, bottoms), test: test.Subgraph(tops, bottoms)}
	edges := 0
	for _, top := range rng.Perm(len(tops)) {
		if degree := f.test.Degree(top); degree > 0 && edges < enoughEdges {
			f.tops, edges = append(f.tops, int32(top)), edges+degree
		}
	}
	return f
}

// A Scorer gives each pair a score in proportion to its chance of being a held-out edge.
type Scorer interface {
	ScoreRows(dst []float32, tops []int32)
}

// Scores say how well a model predicted, with an entry for each top node of one fold or several.
type Scores []nodeScore

type nodeScore struct {
	bits  float64 // Σ log₂ chance
	hits  int     // among the best listed
	edges int
}

// score finds the chance of each held-out edge's bottom node, among all that its top node has no training edge to.
func (f *Fold) score(ctx context.Context, scorer Scorer) (Scores, error) {
	const mostRows, mostScores = 128, 1 << 22 // at once
	const leastChance = 1e-12                 // so that one edge cannot outweigh all the rest
	bottoms := f.Train.NumBottom()
	scores, buffers := make(Scores, len(f.tops)), parallel.PerWorker[[]float32]()
	rows := min(mostRows, 4+mostScores/max(1, bottoms))
	err := parallel.For(ctx, len(f.tops), rows, func(worker, lo, hi int) {
		if buffers[worker] == nil {
			buffers[worker] = make([]float32, rows*bottoms)
		}
		scorer.ScoreRows(buffers[worker][:(hi-lo)*bottoms], f.tops[lo:hi])
		for i, top := range f.tops[lo:hi] {
			row, total := buffers[worker][i*bottoms:][:bottoms], 0.0
			for _, seen := range f.Train.Neighbors(int(top)) {
				row[seen] = 0
			}
			for _, score := range row {
				total += float64(score)
			}
			for _, held := range f.test.Neighbors(int(top)) {
				chance := float64(row[held]) / max(total, math.SmallestNonzeroFloat32)
				scores[lo+i].bits += math.Log2(max(chance, leastChance))
				scores[lo+i].edges++
				if kernel.CountAtLeast(row[held], row) <= listed {
					scores[lo+i].hits++
				}
			}
		}
	})
	return scores, err
}

// Edges is the number of held-out edges that were scored.
func (s Scores) Edges() (edges int) {
	for _, node := range s {
		edges += node.edges
	}
	return edges
}

// Recall is the mean recall of the top nodes' lists.
func (s Scores) Recall() (recall float64) {
	for _, node := range s {
		recall += float64(node.hits) / float64(node.edges) / float64(len(s))
	}
	return recall
}

// Over returns the mean gain over a rival in bits an edge, and its standard error, on the folds that both
// have. The edges of one top node are correlated, so the error counts nodes and not edges.
func (s Scores) Over(rival Scores) (gain, stdErr float64) {
	s = s[:min(len(s), len(rival))]
	edges := 0.0
	for i, own := range s {
		gain += own.bits - rival[i].bits
		edges += float64(own.edges)
	}
	if len(s) < 2 {
		return 0, 0
	}
	gain /= edges
	for i, own := range s {
		residual := own.bits - rival[i].bits - gain*float64(own.edges)
		stdErr += residual * residual
	}
	return gain, math.Sqrt(stdErr*float64(len(s))/float64(len(s)-1)) / edges
}
