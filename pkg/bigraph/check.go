package bigraph

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/twomode-go/twomode/pkg/cluster"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// FromRows checks rows and makes them a graph, without copying.
func FromRows(top, bottom *Names, rows Rows) (*Graph, error) {
	return FromSharedRows(context.Background(), cluster.Alone, top, bottom, rows)
}

// FromSharedRows is [FromRows] that looks only at the edges that [cluster.Divide] gives
// this rank. The graph is sound once every rank of the team has found no error.
func FromSharedRows(ctx context.Context, team cluster.Team, top, bottom *Names, rows Rows) (*Graph, error) {
	edges := len(rows.Neighbors)
	if len(rows.Offsets) != top.Len()+1 || !spans(rows.Offsets, edges) ||
		rows.Weights != nil && len(rows.Weights) != edges || rows.Times != nil && len(rows.Times) != edges {
		return nil, errors.New("the offsets, neighbors and weights of the rows do not fit together")
	}
	const grain = 1 << 10
	starts := cluster.Divide(team, rows.Offsets)
	first, count := starts[team.Rank()], starts[team.Rank()+1]-starts[team.Rank()]
	faults := make([]error, parallel.Chunks(count, grain))
	err := parallel.For(ctx, count, grain, func(_, lo, hi int) {
		for row := first + lo; row < first+hi && faults[lo/grain] == nil; row++ {
			if fault := rows.check(row, top, bottom); fault != nil {
				faults[lo/grain] = fault
			}
		}
	})
	if err := cmp.Or(err, cmp.Or(faults...)); err != nil {
		return nil, err
	}
	return newGraph(top, bottom, rows), nil
}

func (r Rows) check(row int, top, bottom *Names) error {
	lo, hi := r.Offsets[row], r.Offsets[row+1]
	if !r.rise(r.Offsets[row:row+2]) || lo < hi && int(r.Neighbors[hi-1]) >= bottom.Len() {
		return fmt.Errorf("the neighbors of %q are not distinct bottom nodes in rising order", top.Name(row))
	}
	if r.Weights == nil {
		return nil
	}
	for i, weight := range r.Weights[lo:hi] {
		if !validWeight(weight) {
			return fmt.Errorf("the weight between %q and %q comes to %v: it must lie between 0 and %.2g",
				top.Name(row), bottom.Name(int(r.Neighbors[lo:][i])), weight, math.MaxFloat32)
		}
	}
	return nil
}
