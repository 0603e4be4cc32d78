package trade

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/metric/centrality"
	"github.com/twomode-go/twomode/pkg/metric/internal/linear"
)

// Complexity is the economic complexity index of the top nodes and the product complexity index of
// the bottom ones (Hidalgo and Hausmann). Each is the second eigenvector of averaging over the
// neighbors and back, scaled to mean 0 and standard deviation 1. The sign makes the
// top nodes' index rise with their degree.
//
// The graph must have no weights; see [Advantage]. The index cannot compare nodes that no path
// joins, so it is NaN outside the largest component.
func Complexity(ctx context.Context, g *bigraph.Graph) (centrality.Scores, error) {
	if err := checkSpecializations(ctx, g); err != nil {
		return centrality.Scores{}, err
	}
	tops, bottoms := g.Components().Members(0)
	top, bottom, err := secondEigenvectors(ctx, g.Subgraph(tops, bottoms))
	if err != nil {
		return centrality.Scores{}, err
	}
	return centrality.Scores{
		Top: standardized(top, tops, g.NumTop()), Bottom: standardized(bottom, bottoms, g.NumBottom()),
	}, nil
}

// secondEigenvectors takes a connected graph. They are the second singular vectors
// of the normalized matrix, divided by the roots of the degrees.
func secondEigenvectors(ctx context.Context, g *bigraph.Graph) (top, bottom []float64, err error) {
	if g.NumEdges() == g.NumTop()*g.NumBottom() {
		return nil, nil, errors.New("the nodes of the largest component all have the same neighbors, " +
			"so none is more complex than another")
	}
	matrix, roots := linear.Normalized(g)
	first, gram := roots[bigraph.Top], matrix.Gram(bigraph.Top) // the first vector is known, and is projected out
	withoutFirst := func(v []float64) { floats.AddScaled(v, -floats.Dot(v, first)/float64(g.NumEdges()), first) }
	start, rng := make([]float64, g.NumTop()), rand.New(rand.NewPCG(1, 0))
	for node := range start {
		start[node] = rng.NormFloat64()
	}
	withoutFirst(start)
	deflated := func(dst, src []float64) {
		gram(dst, src)
		withoutFirst(dst)
	}
	_, top, err = linear.Leading(ctx, deflated, start)
	if err != nil {
		return nil, nil, err
	}
	bottom = make([]float64, g.NumBottom())
	matrix.Mul(bigraph.Bottom, bottom, top)
	floats.Div(top, roots[bigraph.Top])
	floats.Div(bottom, roots[bigraph.Bottom])
	if stat.Covariance(top, centrality.Degree(g).Top, nil) < 0 {
		floats.Scale(-1, top)
		floats.Scale(-1, bottom)
	}
	return top, bottom, nil
}

// standardized returns a z-score for each of some members of a side, and NaN for its other nodes.
func standardized(values []float64, members []int32, nodes int) []float64 {
	mean, deviation := stat.MeanStdDev(values, nil)
	scores := slices.Repeat([]float64{math.NaN()}, nodes)
	for i, node := range members {
		scores[node] = (values[i] - mean) / deviation
	}
	return scores
}
