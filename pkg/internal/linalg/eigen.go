package linalg

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// Eigen is the eigendecomposition of a symmetric matrix, by Householder
// reflections and implicit QL steps (Golub and Van Loan, Matrix Computations,
// §8.3). It keeps those rather than their product, so that a few coordinates of
// every eigenvector cost much less than all of them.
type Eigen struct {
	Values []float64 // falling

	ctx         context.Context
	reflections Matrix // row i is v, of length √2 or 0, for I − vvᵀ
	steps       []qlStep
	order       []int32 // the place on the diagonal of each of Values
}

// A qlStep rotates each two neighboring rows of a block, from its last row up to its first.
type qlStep struct {
	first     int
	rotations []kernel.Givens
}

// NewEigen decomposes the leading order × order part of the symmetric matrix a.
func NewEigen(a Matrix, order int) *Eigen { return NewEigenContext(context.Background(), a, order) }

// NewEigenContext is NewEigen for an order of thousands, which takes minutes. Once ctx
// is done, it and the Eigen's methods return early, and their results mean nothing.
func NewEigenContext(ctx context.Context, a Matrix, order int) *Eigen {
	e := &Eigen{ctx: ctx, reflections: NewMatrix(order, RoundUp(order))}
	largest := float32(math.SmallestNonzeroFloat32)
	for i := range order {
		row := a.Row(i)[:order]
		largest = max(largest, slices.Max(row), -slices.Min(row))
	}
	unit := max(largest, 1e-30) // so that no square overflows
	for i := range order {
		kernel.Scale(1/unit, a.Row(i)[:order], e.reflections.Row(i))
	}
	diagonal, off := tridiagonalize(ctx, e.reflections)
	e.diagonalize(diagonal, off)
	for i := range order {
		e.order = append(e.order, int32(i))
	}
	slices.SortStableFunc(e.order, func(i, j int32) int { return cmp.Compare(diagonal[j], diagonal[i]) })
	for _, i := range e.order {
		e.Values = append(e.Values, diagonal[i]*float64(unit))
	}
	return e
}

// RoundUp rounds n up to whole panels.
func RoundUp(n int) int { return parallel.Chunks(n, lanes) * lanes }

// tridiagonalize clears a from its last row up, and leaves each row's reflection
// in its place. off[i] joins rows i and i+1.
func tridiagonalize(ctx context.Context, a Matrix) (diagonal, off []float64) {
	diagonal, off = make([]float64, a.Rows), make([]float64, a.Rows)
	w := make([]float32, a.Cols)
	for i := a.Rows - 1; i >= 0 && ctx.Err() == nil; i-- {
		v := a.Row(i)
		diagonal[i] = float64(v[i])
		clear(v[i:])
		v = v[:RoundUp(i)] // zeros pad it to whole vectors
		norm := Norm(v)
		const leastNorm = 1e-15 // a smaller one has a square near the end of float32's range
		if norm < leastNorm {
			clear(v)
			continue
		}
		last := float64(v[i-1])
		off[i-1] = -math.Copysign(norm, last)
		v[i-1] -= float32(off[i-1])
		kernel.Scale(float32(1/math.Sqrt(norm*(norm+math.Abs(last)))), v, v)

		// (I − vvᵀ) A (I − vvᵀ) = A − vwᵀ − wvᵀ, where w = Av − ½(vᵀAv)v.
		clear(w)
		for j := range i {
			w[j] = kernel.Dot(v, a.Row(j))
		}
		kernel.Axpy(-kernel.Dot(v, w)/2, v, w)
		for j := range i {
			kernel.Axpy(-w[j], v, a.Row(j))
			kernel.Axpy(-v[j], w[:len(v)], a.Row(j))
		}
	}
	return diagonal, off
}

// diagonalize runs QL steps with Wilkinson's shift until off is negligible.
func (e *Eigen) diagonalize(d, off []float64) {
	const negligible = 1e-8 // the largest entry was 1, in float32
	for first := 0; first < len(d) && e.ctx.Err() == nil; {
		end := first
		for end < len(d)-1 && math.Abs(off[end]) > negligible {
			end++
		}
		if end == first {
			first++
			continue
		}
		half := (d[first+1] - d[first]) / (2 * off[first])
		shift := d[first] - off[first]/(half+math.Copysign(math.Sqrt(half*half+1), half))

		// Chase the bulge from the bottom of the block to its top.
		pivot, sin, cos, moved := d[end]-shift, 1.0, 1.0, 0.0
		rotations := make([]kernel.Givens, 0, end-first)
		for i := end - 1; i >= first; i-- {
			bulge, coupling := sin*off[i], cos*off[i]
			length := math.Sqrt(bulge*bulge + pivot*pivot)
			off[i+1] = length
			sin, cos = 0, 1
			if length > 0 {
				sin, cos = bulge/length, pivot/length
			}
			below := d[i+1] - moved
			mixed := (d[i]-below)*sin + 2*cos*coupling
			moved = sin * mixed
			d[i+1], pivot = below+moved, cos*mixed-coupling
			rotations = append(rotations, kernel.Givens{Cos: float32(cos), Sin: float32(sin)})
		}
		e.steps = append(e.steps, qlStep{first, rotations})
		d[first] -= moved
		off[first], off[end] = pivot, 0
	}
}

// Vectors returns, as rows, the first count eigenvectors.
func (e *Eigen) Vectors(count int) Matrix { return e.Coordinates(count, 0, len(e.Values)) }

// Coordinates returns, as rows, coordinates lo up to hi of the first count eigenvectors.
func (e *Eigen) Coordinates(count, lo, hi int) Matrix {
	order := len(e.Values)
	vectors := NewMatrix(count, hi-lo)
	_ = parallel.For(e.ctx, hi-lo, kernel.RotatedWidth, func(_, from, to int) {
		units := NewMatrix(kernel.RotatedWidth, e.reflections.Cols)
		for j := range to - from {
			units.Row(j)[lo+from+j] = 1
		}
		for i := order - 1; i > 0 && e.ctx.Err() == nil; i-- {
			v := e.reflections.Row(i)[:RoundUp(i)]
			for j := range to - from {
				kernel.Axpy(-kernel.Dot(v, units.Row(j)), v, units.Row(j))
			}
		}
		strip := Transposed(units)
		for _, step := range e.steps {
			kernel.Rotate(strip.Data[step.first*strip.Cols:], step.rotations)
		}
		for i, place := range e.order[:count] {
			copy(vectors.Row(i)[from:to], strip.Row(int(place)))
		}
	})
	return vectors
}
