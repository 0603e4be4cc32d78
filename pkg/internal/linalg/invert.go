package linalg

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// pivotOrder is the size of a pivot block: large enough for products to run at full
// speed, and small enough that gonum's inverse of it takes no share of the time.
const pivotOrder = 128

// InvertPositive replaces a symmetric positive definite matrix by its inverse. It is
// Gauss–Jordan elimination by blocks, which such a matrix allows without pivoting.
func InvertPositive(ctx context.Context, a Matrix) error {
	for lo := 0; lo < a.Rows; lo += pivotOrder {
		hi := min(lo+pivotOrder, a.Rows)
		rows, columns := NewMatrix(hi-lo, a.Cols), NewMatrix(a.Rows, hi-lo)
		for i := range a.Rows {
			kernel.Scale(-1, a.Row(i)[lo:hi], columns.Row(i))
			clear(a.Row(i)[lo:hi])
		}
		var inverse mat.Dense
		if err := inverse.Inverse(columns.Slice(lo, hi)); err != nil {
			return errors.New("the matrix is too near to singular to invert")
		}
		inverse.Scale(-1, &inverse)
		for i := lo; i < hi; i++ {
			a.Row(i)[i] = 1
		}
		pivot := FromMat(&inverse)
		flush(pivot, a.Slice(lo, hi), columns)
		Mul(rows, pivot, a.Slice(lo, hi))
		flush(rows)
		err := parallel.For(ctx, a.Rows, pivotOrder, func(_, first, end int) {
			if first != lo {
				MulAdd(a.Slice(first, end), columns.Slice(first, end), rows)
			}
		})
		if err != nil {
			return err
		}
		copy(a.Slice(lo, hi).Data, rows.Data)
	}
	return nil
}

// flush sets negligible entries to 0. The inverse of a sparse matrix has many, and their
// products would be denormal, which makes arithmetic tens of times slower.
func flush(matrices ...Matrix) {
	const negligible = 1e-15
	for _, m := range matrices {
		for i, value := range m.Data {
			if math.Abs(float64(value)) < negligible {
				m.Data[i] = 0
			}
		}
	}
}
