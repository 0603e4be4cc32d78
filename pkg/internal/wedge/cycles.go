package wedge

import (
	"context"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/progress"
)

// CycleWork is about how many wedges Cycles walks: at most Σ min(k, ℓ) over the edges, twice.
func CycleWork(g *bigraph.Graph) float64 {
	back, work := g.Transpose().Rows(), 0.0
	for top := range g.NumTop() {
		var sum int64
		for _, bottom := range g.Neighbors(top) {
			sum += min(int64(g.Degree(top)), degree(back, bottom))
		}
		work += float64(sum)
	}
	return work
}

// Cycles counts the 4-cycles through each node, by side.
//
// It finds each cycle once, from its node of highest degree, and so never walks
// through a hub (Chiba and Nishizeki's ordering).
func Cycles(ctx context.Context, g *bigraph.Graph, report progress.Func) ([2][]int64, error) {
	views := [2]*bigraph.Graph{g, g.Transpose()}
	var order, rank [2][]int32
	for side, view := range views {
		order[side], rank[side] = byFallingDegree(view)
	}
	var ranked [2]bigraph.Rows
	parallel.Do(2, 1, func(_, side, _ int) {
		ranked[side] = renumbered(ctx, views[side], order[side], rank[side], order[1-side])
	})

	workers := make([]*cycleCounter, parallel.Workers())
	nodes := max(g.NumTop(), g.NumBottom())
	done := report.Counter("counting 4-cycles", 2*g.NumEdges())
	for side, rows := range ranked {
		starts := batches(len(order[side]), func(node int) int64 { return degree(rows, int32(node)) * rowOverhead })
		err := parallel.For(ctx, len(starts)-1, 1, func(worker, batch, _ int) {
			if workers[worker] == nil {
				workers[worker] = &cycleCounter{newTally(nodes, false), [2][]int64{make([]int64, g.NumTop()), make([]int64, g.NumBottom())}}
			}
			for node := starts[batch]; node < starts[batch+1] && ctx.Err() == nil; node++ {
				workers[worker].from(ranked, side, int32(node))
			}
			done.Add(int(rows.Offsets[starts[batch+1]] - rows.Offsets[starts[batch]]))
		})
		if err != nil {
			return [2][]int64{}, err
		}
	}

	cycles := [2][]int64{make([]int64, g.NumTop()), make([]int64, g.NumBottom())}
	for _, w := range slices.DeleteFunc(workers, func(w *cycleCounter) bool { return w == nil }) {
		for side := range cycles {
			for at, node := range order[side] {
				cycles[side][node] += w.cycles[side][at]
			}
		}
	}
	return cycles, nil
}

type cycleCounter struct {
	tally
	cycles [2][]int64
}

// from counts the cycles in which start ranks highest. At equal degree, top outranks bottom.
func (c *cycleCounter) from(ranked [2]bigraph.Rows, side int, start int32) {
	back, middles := ranked[1-side], neighbors(ranked[side], start)
	limit := int64(len(middles) - side)
	for len(middles) > 0 && degree(back, middles[0]) > limit {
		middles = middles[1:]
	}
	if len(middles) < 2 {
		return
	}
	ends, wedges := c.walk(back, middles, start)
	counts := c.counts
	if wedges > len(ends) {
		for i, list := range c.lists {
			others := -int64(len(list))
			for _, end := range list {
				others += int64(counts[end])
			}
			c.cycles[1-side][middles[i]] += others
		}
	}
	cycles, total := c.cycles[side], int64(0)
	for _, end := range ends {
		m := int64(counts[end])
		counts[end] = 0
		cycles[end] += m * (m - 1) >> 1
		total += m * (m - 1) >> 1
	}
	cycles[start] += total
}

// byFallingDegree is a counting sort of the top nodes; rank is the inverse of order.
func byFallingDegree(g *bigraph.Graph) (order, rank []int32) {
	next := make([]int32, g.NumBottom()+1)
	for node := range g.NumTop() {
		next[g.Degree(node)]++
	}
	var at int32
	for k := len(next) - 1; k >= 0; k-- {
		next[k], at = at, at+next[k]
	}
	order, rank = make([]int32, g.NumTop()), make([]int32, g.NumTop())
	for node := range rank {
		rank[node] = next[g.Degree(node)]
		order[rank[node]] = int32(node)
		next[g.Degree(node)]++
	}
	return order, rank
}

// renumbered returns the rows of g with each node numbered by its rank. They are
// unfinished if ctx is done.
func renumbered(ctx context.Context, g *bigraph.Graph, topOrder, topRank, bottomOrder []int32) bigraph.Rows {
	rows := bigraph.Rows{Offsets: make([]int64, len(topOrder)+1), Neighbors: make([]int32, g.NumEdges())}
	for at, node := range topOrder {
		rows.Offsets[at+1] = rows.Offsets[at] + int64(g.Degree(int(node)))
	}
	next := make([]int64, len(topRank))
	for node, at := range topRank {
		next[node] = rows.Offsets[at]
	}
	back := g.Transpose().Rows()
	for at, bottom := range bottomOrder {
		if ctx.Err() != nil {
			break
		}
		for _, top := range neighbors(back, bottom) {
			rows.Neighbors[next[top]] = int32(at)
			next[top]++
		}
	}
	return rows
}
