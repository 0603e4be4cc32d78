package wedge

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/progress"
)

// Splitting counts pairs by divide and conquer, without listing them. It pays where many top
// nodes of low degree share a few bottom nodes.
//
// Put the bottom nodes in order, and let the part of x be its neighbors, each with
// only its edges before x. A pair has j or more common neighbors if and only if,
// in exactly one part, it has exactly j − 1. A part is a smaller graph, so it can be
// walked or split in turn; and its pairs with none in common are all that remain.

var errOverBudget = errors.New("splitting takes too many steps")

// splitSteps is what it costs to carry one edge into a part.
const splitSteps = 4

// splitWork is about how many steps splitting takes for one of n nodes, given its edges in order.
// In the part of the i-th it has i edges, which are walked or make 2^i more in deeper parts.
func splitWork(edges []int32, n int, degree func(bottom int32) int) (steps float64) {
	var before, deeper float64
	for i, bottom := range edges {
		size := float64(degree(bottom))
		steps += splitSteps*float64(i+1) + min(size*before/float64(2*n), deeper)
		before, deeper = before+size, 2*deeper+splitSteps*float64(i)
	}
	return steps
}

// countBySplitting adds to counts, from 2 up, the pairs of light nodes by splitting, and the
// others by their rows. It leaves them alone if it expects to exceed the budget, or does.
func (x *Index) countBySplitting(ctx context.Context, counts []int64, budget float64, report progress.Func) error {
	const minSteps = 8 * setUpSteps // for each edge; with fewer, ranking the graph would not pay
	if x.TotalWork() < minSteps*float64(x.graph.NumEdges()) {
		return errOverBudget
	}
	r, err := rank(ctx, x.graph)
	if err != nil {
		return err
	}
	bottomDegree := func(y int32) int { return int(degree(r.rows[1], y)) }
	rows, work := []int32{}, 0.0
	light := slices.Repeat([]bool{true}, len(x.work)) // by rank
	for at, node := range r.nodes[0] {
		steps := splitWork(neighbors(r.rows[0], int32(at)), len(x.work), bottomDegree)
		if full := 2 * float64(x.work[node]); steps > full && degree(x.rows, node) > 1 {
			rows = append(rows, node)
			light[at], steps = false, full
		}
		work += steps
	}
	if work > budget {
		return errOverBudget
	}
	atLeast, err := r.split(ctx, light, budget, report)
	if err != nil {
		return err
	}
	for m := 2; m < len(atLeast)-1; m++ {
		counts[m] += atLeast[m] - atLeast[m+1]
	}
	full := *x
	full.Full = true
	return full.countRows(ctx, counts, rows, report)
}

// split returns how many pairs of the light nodes have each number of common neighbors
// or more, from 1 up to one that none has.
func (r ranking) split(ctx context.Context, light []bool, budget float64, report progress.Func) ([]int64, error) {
	bottoms, most := len(r.nodes[1]), 0
	if first := slices.Index(light, true); first >= 0 {
		most = int(degree(r.rows[0], int32(first)))
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var spent atomic.Int64
	spend := func(steps int) bool {
		if float64(spent.Add(int64(steps))) > budget {
			stop(errOverBudget)
		}
		return ctx.Err() == nil
	}
	workers, back := parallel.PerWorker[*splitter](), r.rows[1]
	starts := batches(bottoms, func(x int) int64 { return degree(back, int32(x)) * rowOverhead })
	done := report.Counter(histogramStage, len(back.Neighbors))
	_ = parallel.For(ctx, len(starts)-1, 1, func(worker, batch, _ int) {
		if workers[worker] == nil {
			workers[worker] = &splitter{spend: spend, most: most, lists: make([]list, bottoms)}
		}
		s := workers[worker]
		for x := int32(starts[batch]); x < int32(starts[batch+1]); x++ {
			s.load(r.rows[0], neighbors(back, x), light, x)
			s.count(0, x)
		}
		s.report()
		done.Add(int(back.Offsets[starts[batch+1]] - back.Offsets[starts[batch]]))
	})

	atLeast := make([]int64, most+2)
	for _, s := range workers {
		if s != nil {
			add(atLeast, s.total())
		}
	}
	return atLeast, context.Cause(ctx)
}
