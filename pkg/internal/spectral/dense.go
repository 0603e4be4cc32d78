package spectral

import (
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// isDense reports whether products are faster with every cell than with the edges alone.
func (e *edges) isDense() bool {
	const (
		leastShare = 0.3     // of the cells that are edges
		mostCells  = 1 << 26 // 256 MiB for each side's copy
	)
	cells := float64(linalg.RoundUp(e.graph.NumTop())) * float64(linalg.RoundUp(e.graph.NumBottom()))
	return e.team.Size() == 1 && cells <= mostCells && float64(e.graph.NumEdges()) >= leastShare*cells
}

// cells returns the bare weights, with zeros up to whole tiles. They are kept for the next call.
func (m *Matrix) cells() linalg.Matrix {
	m.preparing.Lock()
	defer m.preparing.Unlock()
	if m.dense[m.side].Data != nil {
		return m.dense[m.side]
	}
	rows, cols := m.Dims()
	cells := linalg.NewMatrix(linalg.RoundUp(rows), linalg.RoundUp(cols)|lanes) // an odd number of cache lines a row
	down, across := cells.Cols, 1
	if m.side == bigraph.Bottom {
		down, across = across, down
	}
	parallel.Do(m.graph.NumTop(), 4*lanes, func(_, lo, hi int) {
		for top := lo; top < hi; top++ {
			weights := m.graph.Weights(top)
			for i, bottom := range m.graph.Neighbors(top) {
				cells.Data[top*down+int(bottom)*across] = kernel.WeightAt(weights, i)
			}
		}
	})
	m.dense[m.side] = cells
	return cells
}

// denseGram multiplies by Wᵀ and then by W, 16 columns of W at a time, so that it reads them from memory once.
func (m *Matrix) denseGram() func(context.Context, linalg.Matrix, bandFunc) error {
	columns, rowSquares := m.T().cells(), m.top.squares()
	columnSquares := append(m.bottom.squares(), make([]float32, lanes)...)
	order := linalg.RoundUp(len(rowSquares))
	padded, image := linalg.NewMatrix(order, lanes), linalg.NewMatrix(order, lanes)
	return func(ctx context.Context, x linalg.Matrix, use bandFunc) error {
		copy(padded.Data, x.Slice(0, len(rowSquares)).Data)
		const finer = 4 // than the bands of Reduce, whose rows are usually short
		linalg.Reduce(image, finer*columns.Rows, func(sum linalg.Matrix, first, end int) {
			middle := make([]float32, lanes*lanes)
			for lo := first / finer; lo < end/finer && ctx.Err() == nil; lo += lanes {
				band, next := columns.Data[lo*columns.Cols:], columns.Data[(lo+lanes)*columns.Cols:]
				clear(middle)
				kernel.Tile(middle, lanes, band, columns.Cols, 1, padded.Data, lanes, order, nil)
				kernel.ScaleRows(middle, middle, columnSquares[lo:lo+lanes])
				for row := 0; row < order; row += lanes {
					coming := next[min(row*lanes, len(next)):]
					kernel.Tile(sum.Data[row*lanes:], lanes, band[row:], 1, columns.Cols, middle, lanes, lanes, coming)
				}
			}
		})
		live := image.Slice(0, len(rowSquares))
		kernel.ScaleRows(live.Data, live.Data, rowSquares)
		use(live.Data, 0, live.Rows)
		return ctx.Err()
	}
}

// mulDense is mulScaled by the cells.
func (m *Matrix) mulDense(ctx context.Context, dst, src linalg.Matrix, then func(lo, hi int)) error {
	cells := m.cells()
	padded := linalg.NewMatrix(cells.Cols, src.Cols)
	copy(padded.Data, src.Slice(0, len(m.bottom.factors)).Data)
	return parallel.For(ctx, len(m.top.factors), 8*lanes, func(_, lo, hi int) {
		band := dst.Slice(lo, hi)
		clear(band.Data)
		linalg.MulAdd(band, cells.Slice(lo, hi), padded)
		kernel.ScaleRows(band.Data, band.Data, m.top.factors[lo:hi])
		if then != nil {
			then(lo, hi)
		}
	})
}
