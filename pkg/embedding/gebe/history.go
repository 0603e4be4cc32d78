package gebe

import (
	"context"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// findInverseSquares returns 1/σ², from V = Ψ·σ·√Λ with Ψ orthonormal.
func (e *Embedding) findInverseSquares() []float32 {
	squares, inverses := make([]float64, e.Dim()), make([]float32, e.Dim())
	for bottom := range e.Bottom.Rows {
		for i, v := range e.Bottom.Row(bottom) {
			squares[i] += float64(v) * float64(v)
		}
	}
	for i, square := range squares {
		if square > 1e-6*e.Eigenvalues[i] {
			inverses[i] = float32(e.Eigenvalues[i] / square)
		}
	}
	return inverses
}

// foldIn returns the row w of W that a history would be, and each edge's part of
// the vector w·V/σ², which is the row of U for a node that was fitted.
func (e *Embedding) foldIn(history embedding.History) (row []float32, parts linalg.Matrix) {
	row, parts = e.scaler().Row(history.Bottoms, history.Weights), linalg.Pick(e.Bottom, history.Bottoms)
	kernel.Scale(float32(1/e.settings.Largest), row, row)
	linalg.ScaleRows(parts, parts, row)
	linalg.ScaleColumns(parts, e.inverseSquares())
	return row, parts
}

// missedEdges calls add with H′ for each edge of history that the vectors miss, and the bottom nodes of its part.
func (e *Embedding) missedEdges(history embedding.History, add func(edge int, h []float32, bottoms []int32)) {
	for edge, bottom := range history.Bottoms {
		if e.missed[bigraph.Bottom][bottom] != 0 {
			part := e.parts.Of(bigraph.Bottom, bottom)
			h := exactly(e.within(part, bigraph.Bottom).H(context.Background(), part.Numbers(bigraph.Bottom, bottom)...))
			add(edge, h.Data, part.Members[bigraph.Bottom])
		}
	}
}

// ScoreHistory scores every bottom node for a top node with these edges.
func (e *Embedding) ScoreHistory(dst []float32, history embedding.History) {
	row, parts := e.foldIn(history)
	vector := make([]float32, e.Dim())
	for edge := range row {
		kernel.Axpy(1, parts.Row(edge), vector)
	}
	for bottom := range dst {
		if dst[bottom] = 0; e.missed[bigraph.Bottom][bottom] == 0 {
			dst[bottom] = kernel.Dot(vector, e.Bottom.Row(bottom))
		}
	}
	e.missedEdges(history, func(edge int, h []float32, bottoms []int32) {
		for j, bottom := range bottoms {
			dst[bottom] += row[edge] * h[j]
		}
	})
}

// Explain has a row for each of bottoms, with what each edge of history adds to its score.
func (e *Embedding) Explain(history embedding.History, bottoms []int32) embedding.Matrix {
	row, parts := e.foldIn(history)
	shares := linalg.NewMatrix(len(bottoms), len(row))
	linalg.MulTransposedAdd(shares, linalg.Pick(e.Bottom, bottoms), parts)
	e.missedEdges(history, func(edge int, h []float32, members []int32) {
		for i, bottom := range bottoms {
			if j, inside := slices.BinarySearch(members, bottom); inside {
				shares.Row(i)[edge] = row[edge] * h[j]
			}
		}
	})
	return shares
}
