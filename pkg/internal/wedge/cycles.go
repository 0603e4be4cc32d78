package wedge

import (
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/progress"
)

const (
	cycleStage = "counting 4-cycles"
	rankSteps  = 10 // what it costs, for each edge, to rank a graph
)

// CycleWork bounds the steps that Cycles takes: it is Σ min(k, ℓ) over the edges.
func CycleWork(g *bigraph.Graph) float64 {
	const grain = 1 << 12
	back, work := g.Transpose().Rows(), make([]int64, parallel.Chunks(g.NumTop(), grain))
	parallel.Do(g.NumTop(), grain, func(_, lo, hi int) {
		var sum int64
		for top := lo; top < hi; top++ {
			for _, bottom := range g.Neighbors(top) {
				sum += min(int64(g.Degree(top)), degree(back, bottom))
			}
		}
		work[lo/grain] = sum
	})
	return total(work)
}

// Cycles counts the 4-cycles through each node, by side. The counts are nil if they
// would take more than budget steps. It takes the cheapest of three methods:
//
//   - Where one side has few wedges, it finds each cycle from its earlier node there.
//   - In a dense graph, it sums over the pairs of each side.
//   - Otherwise it finds each cycle from its node of highest degree, and so never
//     walks through a hub (Chiba and Nishizeki's ordering).
func Cycles(ctx context.Context, g *bigraph.Graph, budget float64,
	report progress.Func,
) (cycles [2][]int64, err error) {
	views, edges := [2]*bigraph.Graph{g, g.Transpose()}, float64(g.NumEdges())
	var wedges [2]float64
	for side, view := range views {
		wedges[side], _ = Total(view)
	}
	side := indicator(wedges[1] < wedges[0])
	work, ranked := wedges[side], false
	if work > min(rankSteps*edges, budget) {
		bound := CycleWork(g)
		ranked = bound/2+rankSteps*edges < work || work > budget // ranking takes about half of its bound
		work = min(work, bound)
	}
	if work > 4*setUpSteps*edges { // two indexes may each build hub sets and a bit matrix
		indexes := [2]*Index{NewIndex(g, Query{Least: 2}), NewIndex(views[1], Query{Least: 2})}
		if indexes[0].TotalWork()+indexes[1].TotalWork() < min(work, budget) {
			if cycles[0], err = indexes[0].cycles(ctx, report); err == nil {
				cycles[1], err = indexes[1].cycles(ctx, report)
			}
			return cycles, err
		}
	}
	switch {
	case work > budget:
		return cycles, nil
	case !ranked:
		return findCycles(ctx, [2]bigraph.Rows{g.Rows(), views[1].Rows()}, []int{side}, report)
	}
	r, err := rank(ctx, g)
	if err != nil {
		return cycles, err
	}
	byRank, err := findCycles(ctx, r.rows, []int{0, 1}, report)
	for side := range cycles {
		cycles[side] = make([]int64, len(byRank[side]))
		for at, count := range byRank[side] {
			cycles[side][r.nodes[side][at]] = count
		}
	}
	return cycles, err
}

// cycles counts the 4-cycles through each top node, from rows of the later nodes.
func (x *Index) cycles(ctx context.Context, report progress.Func) ([]int64, error) {
	cycles := make([]int64, len(x.work))
	return cycles, Sweep[[]int64]{
		Unordered: true, Stage: cycleStage, Progress: report,
		Gather: func(part *[]int64, row Row) {
			if *part == nil {
				*part = make([]int64, len(cycles))
			}
			addCycles(*part, row)
		},
		Emit: func(part *[]int64) error { add(cycles, *part); return nil },
	}.Run(ctx, x)
}

// addCycles credits both nodes of each pair with its cycles.
func addCycles(cycles []int64, row Row) {
	var sum int64
	for i, other := range row.Others {
		count := pairs(int(row.Common[i]))
		cycles[other] += count
		sum += count
	}
	cycles[row.Node] += sum
}

func add(sums, values []int64) {
	for i, value := range values {
		sums[i] += value
	}
}

// findCycles finds each cycle from a node on the given sides. With both, the rows must be ranked.
func findCycles(ctx context.Context, rows [2]bigraph.Rows, sides []int,
	report progress.Func,
) (cycles [2][]int64, err error) {
	nodes := [2]int{len(rows[0].Offsets) - 1, len(rows[1].Offsets) - 1}
	newCycles := func() [2][]int64 { return [2][]int64{memory.Make[int64](nodes[0]), memory.Make[int64](nodes[1])} }
	ranked, workers := len(sides) == 2, parallel.PerWorker[*cycleCounter]()
	done := report.Counter(cycleStage, len(sides)*len(rows[0].Neighbors))
	for _, side := range sides {
		offsets := rows[side].Offsets
		starts := batches(nodes[side], func(node int) int64 { return (offsets[node+1] - offsets[node]) * rowOverhead })
		err := parallel.For(ctx, len(starts)-1, 1, func(worker, batch, _ int) {
			if workers[worker] == nil {
				largest := max(nodes[side], nodes[sides[len(sides)-1]])
				workers[worker] = &cycleCounter{newAccumulator(largest, false), newCycles()}
			}
			for node := int32(starts[batch]); node < int32(starts[batch+1]) && ctx.Err() == nil; node++ {
				workers[worker].prefetch(rows[side], rows[1-side], node)
				middles := neighbors(rows[side], node)
				// Ranked middles fall in degree. At equal degree, top outranks bottom.
				limit := int64(len(middles) - side)
				for ranked && len(middles) > 0 && degree(rows[1-side], middles[0]) > limit {
					middles = middles[1:]
				}
				if len(middles) > 1 {
					workers[worker].from(node, side, rows[1-side], middles)
				}
			}
			done.Add(int(offsets[starts[batch+1]] - offsets[starts[batch]]))
		})
		if err != nil {
			return cycles, err
		}
	}
	cycles = newCycles()
	for _, w := range workers {
		for side := 0; w != nil && side < len(cycles); side++ {
			add(cycles[side], w.cycles[side])
		}
	}
	return cycles, nil
}

type cycleCounter struct {
	accumulator
	cycles [2][]int64
}

// from counts the cycles that join start to a later node by two of the middles.
func (c *cycleCounter) from(start int32, side int, back bigraph.Rows, middles []int32) {
	c.walk(back, middles, start)
	c.count(2, false)
	if c.dense || len(c.ends) > 0 {
		counts, cycles := c.counts, c.cycles[1-side]
		for i, middle := range middles {
			var others int64
			for _, end := range c.through(i) {
				others += int64(counts[end] - 1)
			}
			cycles[middle] += others
		}
	}
	row := Row{Node: start}
	row.Others, row.Common = c.gather()
	addCycles(c.cycles[side], row)
}
