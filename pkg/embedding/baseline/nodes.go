package baseline

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/autodiff"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// nodes is a graph with the two sides numbered as one, the top nodes first. Every
// edge is there from both ends, and from its top end has its index in the graph.
//
// Once its context is done, passes over it end early and their results mean nothing.
// Training, which follows them, asks the context for its error.
type nodes struct {
	bigraph.Rows
	tops, count int
	ctx         context.Context
}

func join(ctx context.Context, g *bigraph.Graph) nodes {
	down, up := g.Rows(), g.Transpose().Rows()
	n := nodes{ctx: ctx, tops: g.NumTop(), count: g.NumTop() + g.NumBottom(), Rows: bigraph.Rows{
		Offsets:   slices.Concat(down.Offsets, up.Offsets[1:]),
		Neighbors: slices.Concat(down.Neighbors, up.Neighbors),
		Weights:   slices.Concat(down.Weights, up.Weights),
	}}
	for node := n.tops + 1; node <= n.count; node++ {
		n.Offsets[node] += int64(g.NumEdges())
	}
	for edge := range g.NumEdges() {
		n.Neighbors[edge] += int32(n.tops)
	}
	return n
}

// cancelEvery is how many nodes a serial loop visits between looks at its context.
const cancelEvery = 256

// all yields each node, until the context is done.
func (n nodes) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for node := range n.count {
			if node%cancelEvery == 0 && n.ctx.Err() != nil || !yield(node) {
				return
			}
		}
	}
}

func (n nodes) neighbors(node int) []int32 { return n.Neighbors[n.Offsets[node]:n.Offsets[node+1]] }

func (n nodes) degree(node int) int { return len(n.neighbors(node)) }

// side returns the first node of the given node's side, and their number.
func (n nodes) side(node int) (first, count int) {
	if node < n.tops {
		return 0, n.tops
	}
	return n.tops, n.count - n.tops
}

// strengths are the sums of each node's weights.
func (n nodes) strengths() []float64 {
	sums := make([]float64, n.count)
	for node := range n.all() {
		for edge := n.Offsets[node]; edge < n.Offsets[node+1]; edge++ {
			sums[node] += float64(n.Weight(int(edge)))
		}
	}
	return sums
}

// reweighted returns the same edges with the weights that f gives.
func (n nodes) reweighted(f func(from, to, edge int) float64) nodes {
	weights := make([]float32, len(n.Neighbors))
	for node := range n.all() {
		for edge := int(n.Offsets[node]); edge < int(n.Offsets[node+1]); edge++ {
			weights[edge] = float32(f(node, int(n.Neighbors[edge]), edge))
		}
	}
	n.Weights = weights
	return n
}

// filtered returns the weighted edges that keep accepts.
func (n nodes) filtered(keep func(edge int) bool) bigraph.Rows {
	kept := bigraph.Rows{Offsets: make([]int64, n.count+1)}
	for node := range n.all() {
		for edge := int(n.Offsets[node]); edge < int(n.Offsets[node+1]); edge++ {
			if keep(edge) {
				kept.Neighbors = append(kept.Neighbors, n.Neighbors[edge])
				kept.Weights = append(kept.Weights, n.Weight(edge))
			}
		}
		kept.Offsets[node+1] = int64(len(kept.Neighbors))
	}
	return kept
}

// normalized is D⁻ᵃ A D⁻ᵇ, where A holds ones and D the degrees plus extra.
func (n nodes) normalized(a, b, extra float64) nodes {
	left, right := make([]float64, n.count), make([]float64, n.count)
	for node := range n.all() {
		degree := float64(n.degree(node)) + extra
		left[node], right[node] = math.Pow(degree, -a), math.Pow(degree, -b)
	}
	return n.reweighted(func(from, to, _ int) float64 { return left[from] * right[to] })
}

// adjacency is the normalized matrix as an operator on a vector for every node.
func (n nodes) adjacency(a, b, extra float64) autodiff.Operator {
	forward := n.normalized(a, b, extra).Rows
	if a == b {
		return autodiff.Operator{Forward: forward, Transposed: forward}
	}
	return autodiff.Operator{Forward: forward, Transposed: n.normalized(b, a, extra).Rows}
}

// split views a vector for every node as the Embedding of the two sides.
func (n nodes) split(vectors linalg.Matrix) *embedding.Embedding {
	all := embedding.Matrix(vectors)
	return &embedding.Embedding{Top: all.Slice(0, n.tops), Bottom: all.Slice(n.tops, n.count)}
}

// embed is split for the result of SGD. A node without edges was never moved
// from its random start, and gets zeros.
func (n nodes) embed(vectors linalg.Matrix) (embedding.Scorer, error) {
	for node := range n.all() {
		if !bounded(vectors.Row(node)) {
			return nil, errDiverged
		}
		if n.degree(node) == 0 {
			clear(vectors.Row(node))
		}
	}
	return n.split(vectors), n.ctx.Err()
}

// work is in core-seconds, given the nanoseconds that a node and an edge cost at the
// default length of vector. To measure a method's two figures again, fit them to the
// CPU seconds that the efficiency notebook reports.
func work(g *bigraph.Graph, dim int, perNode, perEdge float64) float64 {
	// Beyond cachedNodes the vectors lie further out in the caches, and at worst in main memory.
	const cachedNodes, mostSlowdown = 20_000, 3
	count := float64(g.NumTop() + g.NumBottom())
	slowdown := min(max(1, math.Cbrt(count/cachedNodes)), mostSlowdown)
	nanoseconds := perNode*count + perEdge*float64(g.NumEdges())
	return nanoseconds * 1e-9 * slowdown * float64(dim) / defaultDim
}
