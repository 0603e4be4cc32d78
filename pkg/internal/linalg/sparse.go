package linalg

import (
	"context"
	"fmt"
	"sort"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A Sparse matrix has a row for each top node of a graph and a column for each
// bottom node, and an entry for each edge.
type Sparse struct {
	Graph   *bigraph.Graph
	Weights []float32 // the entries, by edge index; nil for all 1
	Scales  []float32 // a factor for each row; nil for all 1
}

// SparseOf is the matrix of g's own weights.
func SparseOf(g *bigraph.Graph) Sparse { return Sparse{Graph: g, Weights: g.Rows().Weights} }

// Mul sets dst, which must not be src, to s·src.
func (s Sparse) Mul(dst, src Matrix) { _ = s.MulThen(context.Background(), dst, src, nil) }

// MulThen is Mul that can be cancelled. Unless then is nil, it is called on each
// band of rows of dst as soon as that is set, while it is in cache.
func (s Sparse) MulThen(ctx context.Context, dst, src Matrix, then func(lo, hi int)) error {
	if 1 < src.Cols && src.Cols < lanes { // the vector loops need a whole panel
		narrow := src
		src = NewMatrix(src.Rows, lanes)
		ForRows(src, func(lo, hi int) { viewOf(narrow.Slice(lo, hi)).copyTo(src.Slice(lo, hi).Data, lanes) })
	}
	return s.Bands(ctx, src.Cols, func(_, lo, hi int) {
		if band := dst.Slice(lo, hi); band.Cols == src.Cols {
			s.MulRows(band, src, lo)
		} else {
			wide := borrow(band.Rows * lanes)
			s.MulRows(Matrix{band.Rows, lanes, *wide}, src, lo)
			view{*wide, band.Rows, band.Cols, lanes, 1}.copyTo(band.Data, band.Cols)
			scratch.Put(wide)
		}
		if then != nil {
			then(lo, hi)
		}
	})
}

// Bands calls body, on all cores, on bands of rows that are equal work in a product with cols columns.
func (s Sparse) Bands(ctx context.Context, cols int, body func(worker, lo, hi int)) error {
	const rowCost = 4 // in edges
	offsets, rows := s.Graph.Rows().Offsets, s.Graph.NumTop()
	rowAt := func(work int) int {
		return sort.Search(rows, func(row int) bool { return int(offsets[row])+rowCost*row >= work })
	}
	return parallel.For(ctx, s.Graph.NumEdges()+rowCost*rows, 1+(1<<19)/max(cols, lanes), func(worker, from, to int) {
		body(worker, rowAt(from), rowAt(to))
	})
}

// MulRows fills dst with the rows of s·src from lo on, on the calling goroutine.
func (s Sparse) MulRows(dst, src Matrix, lo int) {
	if src.Rows < s.Graph.NumBottom() || src.Cols != dst.Cols || len(src.Data) < src.Rows*src.Cols {
		panic(fmt.Sprintf("linalg: %d columns times %d×%d is not %d wide",
			s.Graph.NumBottom(), src.Rows, src.Cols, dst.Cols))
	}
	scales, rows, hi := s.Scales, s.Graph.Rows(), lo+dst.Rows
	if scales != nil {
		scales = scales[lo:hi]
	}
	kernel.Gather(dst.Data, src.Data, src.Cols, rows.Offsets[lo:hi+1], rows.Neighbors, s.Weights, scales)
}
