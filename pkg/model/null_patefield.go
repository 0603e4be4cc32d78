package model

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
)

// Patefield is the null model for weights that are counts, such as visits. It keeps every
// node's total count, and pairs the two ends of the counted events at random. Degrees are
// not kept. This is the distribution of Patefield's algorithm, and of R's r2dtable.
type Patefield struct{}

func (Patefield) String() string { return "patefield" }

// maxTotalCount bounds the time of a hypergeometric draw, which grows as the root of the counts.
const maxTotalCount = math.MaxInt32

// Fit prepares to draw networks with the totals of g, whose weights must be whole numbers.
// A draw takes time near linear in its edges.
func (Patefield) Fit(_ context.Context, g *bigraph.Graph) (Sampler, error) {
	if total := g.TotalWeight(); total > maxTotalCount {
		return nil, &fault.TooLargeError{What: "events for Patefield's null model", Size: total, Limit: maxTotalCount}
	}
	leaves := 1 << bits.Len(uint(max(g.NumBottom(), 1)-1))
	totals, tree := make([]int, g.NumTop()), make([]int, 2*leaves)
	for _, edge := range g.Edges() {
		count := int(edge.Weight)
		if float32(count) != edge.Weight {
			return nil, fmt.Errorf("the null model of Patefield needs counts, but the edge from %q to %q weighs %v",
				g.TopNames().Name(edge.Top), g.BottomNames().Name(edge.Bottom), edge.Weight)
		}
		totals[edge.Top] += count
		tree[leaves+edge.Bottom] += count
	}
	for at := leaves - 1; at > 0; at-- {
		tree[at] = tree[2*at] + tree[2*at+1]
	}
	draw := func(ctx context.Context, random *source) (*bigraph.Graph, error) {
		u := urn{tree: slices.Clone(tree), random: random}
		u.rows.Offsets = make([]int64, len(totals)+1)
		u.rows.Neighbors = make([]int32, 0, 2*g.NumEdges()) // random pairing spreads counts over more edges
		u.rows.Weights = make([]float32, 0, 2*g.NumEdges())
		for top, total := range totals {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			u.take(1, total)
			u.rows.Offsets[top+1] = int64(len(u.rows.Neighbors))
		}
		return bigraph.FromRows(g.TopNames(), g.BottomNames(), u.rows)
	}
	return func(seed uint64) Draw {
		random := stream(seed, connecting, 0)
		return func(ctx context.Context) (*bigraph.Graph, error) { return draw(ctx, random) }
	}, nil
}

// An urn holds the bottom ends of the events that no top node has taken yet.
type urn struct {
	tree   []int // a binary tree of sums: entry i has children 2i and 2i + 1, and the leaves are bottom nodes
	random *source
	rows   bigraph.Rows
}

// take draws n events without replacement from one subtree, and appends their edges in order.
func (u *urn) take(at, n int) {
	leaves := len(u.tree) / 2
	for n > 0 {
		total := u.tree[at]
		u.tree[at] -= n
		if at >= leaves {
			u.rows.Neighbors = append(u.rows.Neighbors, int32(at-leaves))
			u.rows.Weights = append(u.rows.Weights, float32(n))
			return
		}
		left := u.random.hypergeometric(total, u.tree[2*at], n)
		if left > 0 && left < n {
			u.take(2*at, left)
			n, left = n-left, 0
		}
		at = 2*at + indicator(left == 0)
	}
}

// hypergeometric draws n of total items without replacement, and counts the marked ones among them.
func (s *source) hypergeometric(total, marked, n int) int {
	// Drawing one item takes a hundredth of the time of the probability at the mode.
	const maxOneByOne = 100
	n, marked = min(n, marked), max(n, marked) // the distribution is symmetric in the two
	if n <= maxOneByOne {
		found := 0
		for drawn := range n {
			found += indicator(s.below(total-drawn) < marked-found)
		}
		return found
	}

	// Inversion, taking the values outward from the mode on both sides in turn.
	all, m, k := float64(total), float64(marked), float64(n)
	ratio := func(x float64) float64 { return (m - x) * (k - x) / ((x + 1) * (all - m - k + x + 1)) } // P(x + 1)/P(x)
	mode := math.Floor((k + 1) * (m + 1) / (all + 2))
	logChoose := combin.LogGeneralizedBinomial
	peak := math.Exp(logChoose(m, mode) + logChoose(all-m, k-mode) - logChoose(all, k))
	for { // again if rounding left the probabilities' sum short of the uniform draw
		rest := s.uniform() - peak
		if rest < 0 {
			return int(mode)
		}
		const negligible = 1e-18
		for step, above, below := 1.0, peak, peak; above+below > negligible; step++ {
			if above > 0 { // it becomes 0 at the end of the range
				above *= ratio(mode + step - 1)
			}
			if below > 0 {
				below /= ratio(mode - step)
			}
			if rest < above {
				return int(mode + step)
			}
			rest -= above + below
			if rest < 0 {
				return int(mode - step)
			}
		}
	}
}
