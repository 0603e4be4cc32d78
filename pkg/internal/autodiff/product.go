package autodiff

import (
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// Mul is the matrix product x·w.
func (t *Tape) Mul(x, w *Var) *Var { return t.MulSides(x, x.Rows, w, w) }

// MulSides is the first tops rows of x times top, above the rest times bottom.
func (t *Tape) MulSides(x *Var, tops int, top, bottom *Var) *Var {
	sides := func(f func(w *Var, lo, hi int)) {
		f(top, 0, tops)
		if tops < x.Rows {
			f(bottom, tops, x.Rows)
		}
	}
	out := t.scratch(x.Rows, top.Cols)
	sides(func(w *Var, lo, hi int) { t.mul(out.Slice(lo, hi), x.Slice(lo, hi), w.Matrix) })
	return t.record(out, func(grad linalg.Matrix) {
		t.contribute(x, func(dst linalg.Matrix) {
			sides(func(w *Var, lo, hi int) {
				t.mul(dst.Slice(lo, hi), grad.Slice(lo, hi), linalg.Transposed(w.Matrix))
			})
		})
		sides(func(w *Var, lo, hi int) {
			t.contribute(w, func(dst linalg.Matrix) { t.transposedMul(dst, x.Slice(lo, hi), grad.Slice(lo, hi)) })
		})
	})
}

// Project is basisᵀ·x.
func (t *Tape) Project(basis linalg.Matrix, x *Var) *Var {
	out := t.scratch(basis.Cols, x.Cols)
	t.transposedMul(out, basis, x.Matrix)
	return t.record(out, func(grad linalg.Matrix) {
		t.contribute(x, func(dst linalg.Matrix) { t.mul(dst, basis, grad) })
	})
}

// Expand is basis·x.
func (t *Tape) Expand(basis linalg.Matrix, x *Var) *Var {
	out := t.scratch(basis.Rows, x.Cols)
	t.mul(out, basis, x.Matrix)
	return t.record(out, func(grad linalg.Matrix) {
		t.contribute(x, func(dst linalg.Matrix) { t.transposedMul(dst, basis, grad) })
	})
}

// mul sets dst to a·b. A single row or column would leave linalg's tiles nearly empty.
func (t *Tape) mul(dst, a, b linalg.Matrix) {
	switch {
	case b.Cols == 1:
		t.eachRow(a, func(i int, row []float32) { dst.Data[i] = kernel.Dot(row, b.Data) })
	case b.Rows == 1:
		t.eachRow(dst, func(i int, row []float32) { kernel.Scale(a.Data[i], b.Data, row) })
	case t.ctx.Err() == nil:
		linalg.Mul(dst, a, b)
	}
}

// transposedMul sets dst to aᵀ·b.
func (t *Tape) transposedMul(dst, a, b linalg.Matrix) {
	switch {
	case b.Cols == 1:
		clear(dst.Data)
		for i, weight := range b.Data {
			kernel.Axpy(weight, a.Row(i), dst.Data)
		}
	case t.ctx.Err() == nil:
		linalg.TransposedMul(dst, a, b)
	}
}

// An Operator is a square sparse matrix, with its transpose.
type Operator struct{ Forward, Transposed bigraph.Rows }

// Spread is the product of a sparse matrix and x.
func (t *Tape) Spread(a Operator, x *Var) *Var {
	out := t.scratch(x.Rows, x.Cols)
	t.spread(out, a.Forward, x.Matrix)
	return t.record(out, func(grad linalg.Matrix) {
		t.contribute(x, func(dst linalg.Matrix) { t.spread(dst, a.Transposed, grad) })
	})
}

func (t *Tape) spread(dst linalg.Matrix, a bigraph.Rows, src linalg.Matrix) {
	t.each(dst.Rows, dst.Cols, func(lo, hi int) {
		kernel.Gather(dst.Slice(lo, hi).Data, src.Data, src.Cols, a.Offsets[lo:hi+1], a.Neighbors, a.Weights, nil)
	})
}

// Dots is the column of the dot products of row xRows[i] of x and row yRows[i] of y.
func (t *Tape) Dots(x *Var, xRows []int32, y *Var, yRows []int32) *Var {
	out := t.scratch(len(xRows), 1)
	t.each(out.Rows, x.Cols, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			out.Data[i] = kernel.Dot(x.Row(int(xRows[i])), y.Row(int(yRows[i])))
		}
	})
	return t.record(out, func(grad linalg.Matrix) {
		dx, dy := t.gradient(x), t.gradient(y)
		t.scatter(max(x.Rows, y.Rows), out.Rows, func(owns span, lo, hi int) {
			for i := lo; i < hi; i++ {
				if owns.has(xRows[i]) {
					kernel.Axpy(grad.Data[i], y.Row(int(yRows[i])), dx.Row(int(xRows[i])))
				}
				if owns.has(yRows[i]) {
					kernel.Axpy(grad.Data[i], x.Row(int(xRows[i])), dy.Row(int(yRows[i])))
				}
			}
		})
	})
}

// Attend is graph attention (Veličković et al., ICLR 2018). Row i of the result is
// the mean of the rows of x that are i's neighbors j, weighted by the softmax of
// LeakyReLU(own[i] + other[j]).
func (t *Tape) Attend(graph bigraph.Rows, x, own, other *Var) *Var {
	const leak = 0.2
	logits, shares := t.scratch(len(graph.Neighbors), 1).Data, t.scratch(len(graph.Neighbors), 1).Data
	out := t.scratch(x.Rows, x.Cols)
	t.each(x.Rows, x.Cols, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			for edge := graph.Offsets[i]; edge < graph.Offsets[i+1]; edge++ {
				logits[edge] = own.Data[i] + other.Data[graph.Neighbors[edge]]
			}
		}
		from, to := graph.Offsets[lo], graph.Offsets[hi]
		kernel.Gate(shares[from:to], logits[from:], logits[from:], leak)
		kernel.Exp(shares[from:to], shares[from:])
		for i := lo; i < hi; i++ {
			row, total := shares[graph.Offsets[i]:graph.Offsets[i+1]], float32(0)
			for _, share := range row {
				total += share
			}
			kernel.Scale(1/total, row, row)
		}
	})
	t.spread(out, bigraph.Rows{Offsets: graph.Offsets, Neighbors: graph.Neighbors, Weights: shares}, x.Matrix)
	return t.record(out, func(grad linalg.Matrix) {
		dx, dOwn, dOther := t.gradient(x), t.gradient(own).Data, t.gradient(other).Data
		for i := 0; i < x.Rows && (i%grain > 0 || t.ctx.Err() == nil); i++ {
			mean := kernel.Dot(grad.Row(i), out.Row(i))
			for edge := graph.Offsets[i]; edge < graph.Offsets[i+1]; edge++ {
				j := int(graph.Neighbors[edge])
				slope := shares[edge] * (kernel.Dot(grad.Row(i), x.Row(j)) - mean)
				if logits[edge] <= 0 {
					slope *= leak
				}
				dOwn[i] += slope
				dOther[j] += slope
				kernel.Axpy(shares[edge], grad.Row(i), dx.Row(j))
			}
		}
	})
}
