package similar

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/internal/parallel"

	"github.com/twomode-go/twomode/pkg/progress"
)

// An Index finds similar nodes by shared neighbors. It is safe for concurrent use.
//
// The overlap of nodes i and j is cᵢⱼ = Σ xᵢᵤ·xⱼᵤ·√(2m/(dᵤ + m)) over their common
// neighbors u, where dᵤ is a degree, m its mean, and x a weight that saturates.
// The direct score of j for i is a cosine with shrinkage h,
//
//	sᵢⱼ ∝ cᵢⱼ/(√(cᵢᵢ·cⱼⱼ) + h) · min(1, dⱼ/min(√dᵢ, 4))²,
//
// discounted if j has few edges, and scaled so that sᵢᵢ = 1. Only the 40 best keep it, or
// as many as the list is long. To it is added λ·Σ sᵢₖ·pₖⱼ over the 20 best k, where pₖ is the
// direct scores of k's own 20 best, scaled to sum to 1. A list whose best score passes 1 is
// scaled down to that.
//
// On a sparse graph λ = 20/(20 + dᵢ), and h is a thirtieth of the nodes of the other side,
// up to 100. Both fall with the density, to 0 where half of all pairs are edges.
type Index struct {
	graph   *bigraph.Graph
	side    bigraph.Side
	prepare sync.Once
	overlap *overlap
	nearest []atomic.Pointer[matches] // by node, found when first needed
	rows    sync.Pool                 // of *sparseRow
}

const (
	// keptCount is how many of a node's direct matches have a score, unless its list is longer.
	keptCount = 40
	// passedCount is how many of them pass on as many of their own.
	passedCount = 20
	// mostWedges is the work at which a request is refused: about half an hour of one core.
	mostWedges = 5e11
	// mostGrain is the most nodes in one task of a parallel loop.
	mostGrain = 64
)

// NewIndex returns the Index of one side of g. Its first use makes one pass over the edges.
func NewIndex(g *bigraph.Graph, side bigraph.Side) *Index { return &Index{graph: g, side: side} }

// Lists returns the most similar nodes of each of nodes. A list does not depend on
// which others are asked for. For all of a side, pass g.From(side).TopNodes().
func (x *Index) Lists(ctx context.Context, nodes []int32, options Options) ([][]embedding.Scored, error) {
	n, err := options.length(x.graph, x.side, nodes)
	if err != nil {
		return nil, err
	}
	x.prepare.Do(func() {
		g := x.graph.From(x.side)
		x.overlap = newOverlap(g)
		x.nearest = make([]atomic.Pointer[matches], g.NumTop())
		x.rows.New = func() any { return newSparseRow(g.NumTop()) }
	})
	wedges := 0.0
	for _, node := range nodes {
		wedges += x.overlap.wedges(node)
	}
	if wedges > mostWedges {
		return nil, &fault.TooLargeError{What: "paths of two edges from these nodes", Size: wedges, Limit: mostWedges}
	}

	if err := x.findNearest(ctx, nodes, options.Progress); err != nil {
		return nil, err
	}
	var second []int32
	for _, node := range nodes {
		others, _ := x.nearest[node].Load().passedOn()
		for _, other := range others {
			if x.nearest[other].Load() == nil {
				second = append(second, other)
			}
		}
	}
	slices.Sort(second)
	if err := x.findNearest(ctx, slices.Compact(second), options.Progress); err != nil {
		return nil, err
	}
	lists := make([][]embedding.Scored, len(nodes))
	return lists, x.each(ctx, len(nodes), options.Progress.Counter("listing", len(nodes)), func(row *sparseRow, i int) {
		lists[i] = x.list(row, nodes[i], n)
	})
}

// each calls body for every i below count, on all cores, with an empty row that it must leave empty.
func (x *Index) each(ctx context.Context, count int, done *progress.Counter, body func(row *sparseRow, i int)) error {
	grain := min(mostGrain, 1+count/(mostGrain*mostGrain))
	return parallel.For(ctx, count, grain, func(_, lo, hi int) {
		row := x.rows.Get().(*sparseRow)
		defer x.rows.Put(row)
		for i := lo; i < hi; i++ {
			body(row, i)
		}
		done.Add(hi - lo)
	})
}

func (x *Index) findNearest(ctx context.Context, nodes []int32, report progress.Func) error {
	return x.each(ctx, len(nodes), report.Counter("counting overlaps", len(nodes)), func(row *sparseRow, i int) {
		if node := nodes[i]; x.nearest[node].Load() == nil {
			x.nearest[node].Store(x.overlap.nearest(row, node, keptCount))
		}
	})
}

// list adds the indirect scores to the direct ones.
func (x *Index) list(row *sparseRow, node int32, n int) []embedding.Scored {
	const negligible = 1e-15 // the product of two smaller numbers could underflow, and a row takes no zeros
	own := x.nearest[node].Load()
	if n > keptCount {
		own = x.overlap.nearest(row, node, n)
	}
	row.add(own.nodes, own.scores, 1)
	others, scores := own.passedOn()
	for place, other := range others {
		theirs, theirScores := x.nearest[other].Load().passedOn()
		var total float32
		for _, score := range theirScores {
			total += score
		}
		if scale := x.overlap.indirect(node) * scores[place] / total; scale > negligible {
			row.add(theirs, theirScores, scale)
		}
	}
	others, scores = row.take()
	list := best(others, scores, n, node)
	if len(list) > 0 && list[0].Score > 1 {
		highest := list[0].Score
		for i := range list {
			list[i].Score /= highest
		}
	}
	return list
}
