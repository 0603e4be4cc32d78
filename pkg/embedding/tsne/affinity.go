package tsne

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph"
)

// The perplexity is the effective number of a node's neighbors. These are the usual
// values, from van der Maaten, Accelerating t-SNE using Tree-Based Algorithms, 2014.
const (
	usualPerplexity        = 30
	neighborsPerPerplexity = 3
	leastPerplexity        = 1.5 // for a handful of nodes; at 1 only the nearest would count
)

// affinities returns the symmetric matrix of pᵢⱼ, which add up to 1. Each vector gives its
// nearest neighbors Gaussian weights of a fixed perplexity. It scales the vectors to length 1.
func affinities(ctx context.Context, vectors embedding.Matrix) (*bigraph.Graph, error) {
	n := vectors.Rows
	names, nodes := bigraph.Numbered("", n), make([]int32, n)
	for i := range nodes {
		nodes[i] = int32(i)
		kernel.Scale(float32(1/linalg.Norm(vectors.Row(i))), vectors.Row(i), vectors.Row(i))
	}
	selves, err := bigraph.FromEdges(names, names, bigraph.EdgeList{Top: nodes, Bottom: nodes})
	if err != nil {
		return nil, err
	}
	perplexity := min(usualPerplexity, max(leastPerplexity, float64(n-1)/neighborsPerPerplexity))
	cosines := &embedding.Embedding{Top: vectors, Bottom: vectors}
	listing := embedding.TopNOptions{N: int(neighborsPerPerplexity * perplexity)}
	nearest, err := embedding.TopN(ctx, cosines, selves, nodes, listing)
	if err != nil {
		return nil, err
	}
	parallel.Do(n, 64, func(_, lo, hi int) {
		for _, list := range nearest[lo:hi] {
			gaussian(list, perplexity)
		}
	})
	var out bigraph.EdgeList
	for i, list := range nearest {
		for _, neighbor := range list {
			out.Top, out.Bottom = append(out.Top, int32(i)), append(out.Bottom, int32(neighbor.Node))
			out.Weights = append(out.Weights, neighbor.Score/float32(2*n))
		}
	}
	back := bigraph.EdgeList{Top: out.Bottom, Bottom: out.Top, Weights: out.Weights}
	return rawgraph.FromEdges(ctx, names, names, out, back)
}

// gaussian turns falling cosines into weights ∝ exp(sharpness · cosine), with the
// sharpness found by bisection at which their entropy is ln perplexity.
func gaussian(nearest []embedding.Scored, perplexity float64) {
	logs, weights, total := make([]float64, len(nearest)), make([]float64, len(nearest)), 0.0
	// The range of ln sharpness runs from nearly equal weights to the resolution of float32.
	const flattest, sharpest, precision = -5.0, 15.0, 0.01
	for low, high := flattest, sharpest; high-low > precision; {
		middle := (low + high) / 2
		sharpness := math.Exp(middle)
		for k, neighbor := range nearest {
			logs[k] = sharpness * float64(neighbor.Score-nearest[0].Score)
			weights[k] = math.Exp(logs[k])
		}
		total = floats.Sum(weights)
		if entropy := math.Log(total) - floats.Dot(weights, logs)/total; entropy > math.Log(perplexity) {
			low = middle
		} else {
			high = middle
		}
	}
	for k, weight := range weights {
		nearest[k].Score = float32(weight / total)
	}
}
