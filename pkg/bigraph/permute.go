package bigraph

import (
	"context"
	"errors"

	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// Permuted returns a copy of the graph whose top node i is tops[i], which must list each once.
func (g *Graph) Permuted(ctx context.Context, tops []int32) (*Graph, error) {
	errOrder := errors.New("an order must list each top node once")
	if len(tops) != g.NumTop() {
		return nil, errOrder
	}
	offsets, listed := make([]int64, len(tops)+1), make([]bool, len(tops))
	for i, top := range tops {
		if uint(top) >= uint(len(tops)) || listed[top] {
			return nil, errOrder
		}
		offsets[i+1], listed[top] = offsets[i]+int64(g.Degree(int(top))), true
	}
	if err := memory.Check("reordering the network", 4*float64(g.NumEdges()+len(g.rows.Weights)+2*len(g.rows.Times))); err != nil {
		return nil, err
	}
	rows := allocate(offsets, g.Weighted(), g.rows.Times != nil)
	err := parallel.For(ctx, len(tops), 1<<10, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			from, end := g.rows.Offsets[tops[i]], g.rows.Offsets[tops[i]+1]
			copy(rows.Neighbors[offsets[i]:], g.rows.Neighbors[from:end])
			if rows.Weights != nil {
				copy(rows.Weights[offsets[i]:], g.rows.Weights[from:end])
			}
			if rows.Times != nil {
				copy(rows.Times[offsets[i]:], g.rows.Times[from:end])
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return newGraph(g.top.subset(tops), g.bottom, rows), nil
}
