package gebe

import (
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
)

// findInverseSquares returns 1/σ², from V = Ψ·σ·√Λ with Ψ orthonormal.
func (e *Embedding) findInverseSquares() []float32 {
	const leastSquare = 1e-6 // a smaller σ² is float32's rounding
	squares, inverses := make([]float64, e.Dim()), make([]float32, e.Dim())
	for bottom := range e.Bottom.Rows {
		for i, v := range e.Bottom.Row(bottom) {
			squares[i] += float64(v) * float64(v)
		}
	}
	for i, square := range squares {
		if square > leastSquare*e.Eigenvalues[i] {
			inverses[i] = float32(e.Eigenvalues[i] / square)
		}
	}
	return inverses
}

// foldIn returns the row w of W that a history would be, and each edge's part of
// the vector w·V/σ², which is the row of U for a node that was fitted.
func (e *Embedding) foldIn(history ranking.History) (row []float32, parts linalg.Matrix) {
	row = e.scaler().Row(history.Bottoms, history.Weights)
	parts = linalg.Pick(linalg.Matrix(e.Bottom), history.Bottoms)
	kernel.Scale(float32(1/e.settings.Largest), row, row)
	linalg.ScaleRows(parts, parts, row)
	linalg.ScaleColumns(parts, e.inverseSquares())
	return row, parts
}

// scoreHistory scores every bottom node for a top node with these edges.
func (e *Embedding) scoreHistory(dst []float32, history ranking.History) {
	row, parts := e.foldIn(history)
	vector := make([]float32, e.Dim())
	for edge := range row {
		kernel.Axpy(1, parts.Row(edge), vector)
	}
	for bottom := range dst {
		dst[bottom] = 0
		if !e.Local.Unembedded(bigraph.Bottom, bottom) {
			dst[bottom] = kernel.Dot(vector, e.Bottom.Row(bottom))
		}
	}
	e.Local.Spread(history.Bottoms, func(edge int, bottoms []int32, h []float32) {
		for j, bottom := range bottoms {
			dst[bottom] += row[edge] * h[j]
		}
	})
}

// explain has a row for each of bottoms, with what each edge of history adds to its score.
func (e *Embedding) explain(history ranking.History, bottoms []int32) linalg.Matrix {
	row, parts := e.foldIn(history)
	shares := linalg.NewMatrix(len(bottoms), len(row))
	linalg.MulTransposedAdd(shares, linalg.Pick(linalg.Matrix(e.Bottom), bottoms), parts)
	e.Local.Spread(history.Bottoms, func(edge int, members []int32, h []float32) {
		for i, bottom := range bottoms {
			if j, inside := slices.BinarySearch(members, bottom); inside {
				shares.Row(i)[edge] = row[edge] * h[j]
			}
		}
	})
	return shares
}
