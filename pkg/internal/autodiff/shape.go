package autodiff

import (
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// Constant is a matrix that is not learned.
func (t *Tape) Constant(m linalg.Matrix) *Var { return t.record(m, func(linalg.Matrix) {}) }

// Concat sets matrices side by side.
func (t *Tape) Concat(parts ...*Var) *Var {
	cols := 0
	for _, part := range parts {
		cols += part.Cols
	}
	out := t.scratch(parts[0].Rows, cols)
	t.eachRow(out, func(i int, row []float32) {
		for _, part := range parts {
			row = row[copy(row, part.Row(i)):]
		}
	})
	return t.record(out, func(grad linalg.Matrix) {
		from := 0
		for _, part := range parts {
			t.contribute(part, func(dst linalg.Matrix) {
				t.eachRow(dst, func(i int, row []float32) { copy(row, grad.Row(i)[from:]) })
			})
			from += part.Cols
		}
	})
}

// Stack sets upper above lower.
func (t *Tape) Stack(upper, lower *Var) *Var {
	out := t.scratch(upper.Rows+lower.Rows, upper.Cols)
	copy(out.Data, upper.Data)
	copy(out.Data[len(upper.Data):], lower.Data)
	return t.record(out, func(grad linalg.Matrix) {
		t.addScaled(upper, 1, grad.Data[:len(upper.Data)])
		t.addScaled(lower, 1, grad.Data[len(upper.Data):])
	})
}

// Rows is the rows of x from lo up to hi.
func (t *Tape) Rows(x *Var, lo, hi int) *Var {
	return t.record(x.Slice(lo, hi), func(grad linalg.Matrix) {
		t.axpy(1, grad.Data, t.gradient(x).Slice(lo, hi).Data)
	})
}

// Reshape reads the elements of x as rows of another length.
func (t *Tape) Reshape(x *Var, cols int) *Var {
	out := linalg.Matrix{Rows: len(x.Data) / cols, Cols: cols, Data: x.Data}
	return t.record(out, func(grad linalg.Matrix) { t.addScaled(x, 1, grad.Data) })
}

// Gather picks rows of x.
func (t *Tape) Gather(x *Var, rows []int32) *Var {
	out := t.scratch(len(rows), x.Cols)
	t.eachRow(out, func(i int, row []float32) { copy(row, x.Row(int(rows[i]))) })
	return t.record(out, func(grad linalg.Matrix) {
		dx := t.gradient(x)
		t.scatter(x.Rows, len(rows), func(owns span, lo, hi int) {
			for i := lo; i < hi; i++ {
				if owns.has(rows[i]) {
					kernel.Axpy(1, grad.Row(i), dx.Row(int(rows[i])))
				}
			}
		})
	})
}

// Mean is the mean of the rows of x.
func (t *Tape) Mean(x *Var) *Var {
	out, share := t.scratch(1, x.Cols), 1/float32(x.Rows)
	clear(out.Data)
	for i := range x.Rows {
		kernel.Axpy(share, x.Row(i), out.Data)
	}
	return t.record(out, func(grad linalg.Matrix) {
		t.eachRow(t.gradient(x), func(_ int, row []float32) { kernel.Axpy(share, grad.Data, row) })
	})
}
