package community

import (
	"cmp"
	"context"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A merger is two blocks of one side, with what making them one would add to the description length.
type merger struct {
	kept, dropped int
	cost          float64 // but for the change in countLength, which all mergers of the side share
}

// mergers lists disjoint mergers, the cheapest first, up to a share of a side's blocks. The exact cost of every
// pair would take a logarithm for each count, so pairs are picked by the cost under a Dirichlet prior.
func (s *blocking) mergers(ctx context.Context, side bigraph.Side, share float64) []merger {
	blocks, others := s.count(side), s.count(side.Other())
	rows := make([][]int, blocks)
	for r := range rows {
		rows[r] = s.row(side, r)
	}
	margin := func(degree, size int) float64 {
		return logRising(s.shape*float64(others), degree) - logFactorial(size)
	}
	degrees, sizes, margins := s.degrees[side], s.sizes[side], make([]float64, blocks)
	for r := range margins {
		margins[r] = margin(degrees[r], sizes[r])
	}

	all := make([]merger, blocks*(blocks-1)/2)
	_ = parallel.For(ctx, blocks, 1+arcGrain/(blocks*others), func(_, lo, hi int) {
		var used []int // the blocks of the other side that r has edges to; the others add nothing
		for r := lo; r < hi; r++ {
			row := rows[r]
			used = used[:0]
			for t, edges := range row {
				if edges > 0 {
					used = append(used, t)
				}
			}
			for q := range r {
				cells, theirs := 0.0, rows[q]
				for _, t := range used {
					cells += s.rise(row[t]) + s.rise(theirs[t]) - s.rise(row[t]+theirs[t])
				}
				cost := cells + margin(degrees[r]+degrees[q], sizes[r]+sizes[q]) - margins[r] - margins[q]
				all[r*(r-1)/2+q] = merger{q, r, cost}
			}
		}
	})
	byCost := func(a, b merger) int { return cmp.Compare(a.cost, b.cost) }
	slices.SortFunc(all, byCost)

	var disjoint []merger
	taken := make([]bool, blocks)
	for _, m := range all {
		if !taken[m.kept] && !taken[m.dropped] {
			taken[m.kept], taken[m.dropped] = true, true
			m.cost = s.mergerCost(side, m.kept, m.dropped)
			disjoint = append(disjoint, m)
		}
	}
	slices.SortStableFunc(disjoint, byCost)
	return disjoint[:min(len(disjoint), max(1, int(share*float64(blocks))))]
}

func (s *blocking) mergerCost(side bigraph.Side, blocks ...int) (cost float64) {
	both, degree, size := make([]int, s.count(side.Other())), 0, 0
	for _, block := range blocks {
		row := s.row(side, block)
		for t, edges := range row {
			both[t] += edges
		}
		degree += s.degrees[side][block]
		size += s.sizes[side][block]
		cost -= s.rowLength(side, row, s.degrees[side][block]) - logFactorial(s.sizes[side][block])
	}
	return cost + s.rowLength(side, both, degree) - logFactorial(size)
}

// worthwhile is how many of the first mergers shorten the description.
func (s *blocking) worthwhile(side bigraph.Side, mergers []merger) int {
	for i, m := range mergers {
		blocks := s.count(side) - i
		if m.cost >= s.countLength(side, blocks)-s.countLength(side, blocks-1) {
			return i
		}
	}
	return len(mergers)
}

// merged is the blocking after some mergers. It takes over the labels of s.
func (s *blocking) merged(side bigraph.Side, mergers []merger) *blocking {
	if len(mergers) == 0 {
		return s
	}
	into := identity(s.count(side))
	for _, m := range mergers {
		into[m.dropped] = int32(m.kept)
	}
	for node := s.first[side]; node < s.first[side+1]; node++ {
		s.labels[node] = into[s.labels[node]]
	}
	return s.newBlocking(s.labels, s.step)
}
