package similar

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/internal/neighbors"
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
}

const (
	// keptCount is how many of a node's direct matches have a score, unless its list is longer.
	keptCount = 40
	// passedCount is how many of them pass on as many of their own.
	passedCount = 20
	// mostSteps is the work at which a request is refused: about half an hour of one core.
	mostSteps = 5e11
	// roundingError is how far below 1 float32 may leave the score of a node with the very same neighbors.
	roundingError = 1e-5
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
	})
	steps := 0.0
	for _, node := range nodes {
		steps += x.overlap.steps(node)
	}
	if steps > mostSteps {
		return nil, &fault.TooLargeError{What: "paths of two edges from these nodes", Size: steps, Limit: mostSteps}
	}

	own, err := x.direct(ctx, nodes, n, options.Progress)
	if err != nil {
		return nil, err
	}
	var second []int32
	for _, direct := range own {
		for _, match := range direct.passedOn() {
			if x.nearest[match.Node].Load() == nil {
				second = append(second, match.Node)
			}
		}
	}
	slices.Sort(second)
	if _, err := x.direct(ctx, slices.Compact(second), keptCount, options.Progress); err != nil {
		return nil, err
	}
	lists, done := make([][]embedding.Scored, len(nodes)), options.Progress.Counter("listing", len(nodes))
	return lists, x.overlap.sums.Each(ctx, len(nodes), func(i int, sum *neighbors.Sum) {
		lists[i] = x.list(sum, nodes[i], own[i], n)
		done.Add(1)
	})
}

// direct returns the direct matches of each of nodes, for a list of n. It remembers those for a usual list.
func (x *Index) direct(ctx context.Context, nodes []int32, n int, report progress.Func) ([]matches, error) {
	found := make([]matches, len(nodes))
	var missing []int32
	var places []int
	for i, node := range nodes {
		if known := x.nearest[node].Load(); known != nil && n <= keptCount {
			found[i] = *known
		} else {
			missing, places = append(missing, node), append(places, i)
		}
	}
	done := report.Counter("counting overlaps", len(missing))
	return found, x.overlap.eachNearest(ctx, missing, max(n, keptCount), func(i int, nearest matches) {
		found[places[i]] = nearest
		if n <= keptCount {
			x.nearest[missing[i]].Store(&nearest)
		}
		done.Add(1)
	})
}

// list adds the indirect scores to the direct ones.
func (x *Index) list(sum *neighbors.Sum, node int32, own matches, n int) []embedding.Scored {
	sum.AddEntries(1, own)
	if lambda := x.overlap.indirect(node); lambda > 0 {
		for _, match := range own.passedOn() {
			theirs := x.nearest[match.Node].Load().passedOn()
			sum.AddEntries(lambda*match.Value/theirs.total(), theirs)
		}
	}
	sum.Hide(node)
	best := sum.Largest(nil, n)
	highest := float32(1)
	if len(best) > 0 && best[0].Value > 1-roundingError {
		highest = best[0].Value
	}
	list := make([]embedding.Scored, len(best))
	for place, match := range best {
		list[place] = embedding.Scored{Node: int(match.Node), Score: match.Value / highest}
	}
	return list
}
