package neighbors

import (
	"context"
	"math"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// cellsPerStep of a matrix product take as long as one step along a path of two edges.
const cellsPerStep = 40

// Dense finds the overlaps Σᵤ wᵢᵤ·through[u]·wⱼᵤ of a graph's top nodes by a matrix product.
type Dense struct {
	cells linalg.Matrix // wᵢᵤ·√through[u]
}

// NewDense returns nil unless the product is faster than walking the given steps for all of g's top nodes.
// The weights, by edge, stand for g's own; nil weights are all 1.
func NewDense(g *bigraph.Graph, weights, through []float32, steps float64) *Dense {
	const mostCellsPerEdge, mostCells = 8, 1 << 28 // 1 GiB
	cells := float64(g.NumTop()) * float64(g.NumBottom())
	faster := cells*float64(g.NumTop()) < cellsPerStep*steps
	if !faster || cells > min(mostCells, mostCellsPerEdge*float64(g.NumEdges())) {
		return nil
	}
	roots := make([]float32, len(through))
	for bottom, factor := range through {
		roots[bottom] = float32(math.Sqrt(float64(factor)))
	}
	d, rows := &Dense{linalg.NewMatrix(g.NumTop(), g.NumBottom())}, g.Rows()
	linalg.ForRows(d.cells, func(lo, hi int) {
		for top := lo; top < hi; top++ {
			row := d.cells.Row(top)
			for edge := rows.Offsets[top]; edge < rows.Offsets[top+1]; edge++ {
				bottom := rows.Neighbors[edge]
				row[bottom] = roots[bottom] * kernel.WeightAt(weights, int(edge))
			}
		}
	})
	return d
}

// Steps is the work of one node's overlaps, in steps of a walk.
func (d *Dense) Steps() float64 { return float64(len(d.cells.Data)) / cellsPerStep }

// Each calls use, on all cores, with the overlaps of nodes[i]. They do not depend on the other nodes.
func (d *Dense) Each(ctx context.Context, nodes []int32, sums *Pool, use func(i int, sum *Sum)) error {
	const atOnce = 4 * kernel.Lanes
	return parallel.For(ctx, len(nodes), atOnce, func(_, lo, hi int) {
		padded := make([]int32, linalg.RoundUp(hi-lo)) // a product of very few rows would round differently
		copy(padded, nodes[lo:hi])
		overlaps := linalg.NewMatrix(len(padded), d.cells.Rows)
		linalg.MulTransposedWide(overlaps, linalg.Pick(d.cells, padded), d.cells)

		sum := sums.Get()
		defer sums.Put(sum)
		for i := lo; i < hi; i++ {
			sum.load(overlaps.Row(i - lo))
			use(i, sum)
			sum.Clear()
		}
	})
}

// load fills an empty sum with a value for every node.
func (s *Sum) load(values []float32) {
	copy(s.values, values)
	for node, value := range values {
		if value > 0 {
			s.touched = append(s.touched, int32(node))
		}
	}
}
