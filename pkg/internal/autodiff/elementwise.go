package autodiff

import (
	"math"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// Blend is a·x + b·y.
func (t *Tape) Blend(a float32, x *Var, b float32, y *Var) *Var {
	out := t.scratch(x.Rows, x.Cols)
	t.each(len(out.Data), 1, func(lo, hi int) { kernel.Blend(out.Data[lo:hi], x.Data[lo:hi], y.Data[lo:hi], a, b) })
	return t.record(out, func(grad linalg.Matrix) {
		t.addScaled(x, a, grad.Data)
		t.addScaled(y, b, grad.Data)
	})
}

// addScaled adds a·part to v's gradient.
func (t *Tape) addScaled(v *Var, a float32, part []float32) {
	if v.grad != nil {
		t.axpy(a, part, v.grad)
		return
	}
	v.grad = t.take(len(part))
	t.each(len(part), 1, func(lo, hi int) { kernel.Scale(a, part[lo:hi], v.grad[lo:hi]) })
}

// Add is x + y.
func (t *Tape) Add(x, y *Var) *Var { return t.Blend(1, x, 1, y) }

// A zipper writes a function of two elements to each element of dst.
type zipper func(dst, x, y []float32)

func (t *Tape) zip(f zipper, dst, x, y []float32) {
	t.each(len(dst), 1, func(lo, hi int) { f(dst[lo:hi], x[lo:hi], y[lo:hi]) })
}

// Times is the product of x and y, element by element.
func (t *Tape) Times(x, y *Var) *Var {
	out := t.scratch(x.Rows, x.Cols)
	t.zip(kernel.Times, out.Data, x.Data, y.Data)
	return t.record(out, func(grad linalg.Matrix) {
		t.contribute(x, func(dst linalg.Matrix) { t.zip(kernel.Times, dst.Data, grad.Data, y.Data) })
		t.contribute(y, func(dst linalg.Matrix) { t.zip(kernel.Times, dst.Data, grad.Data, x.Data) })
	})
}

// ReLU is x where x is above 0, and leak·x elsewhere.
func (t *Tape) ReLU(x *Var, leak float32) *Var {
	gate := func(dst, x, sign []float32) { kernel.Gate(dst, x, sign, leak) }
	out := t.scratch(x.Rows, x.Cols)
	t.zip(gate, out.Data, x.Data, x.Data)
	return t.record(out, func(grad linalg.Matrix) {
		t.contribute(x, func(dst linalg.Matrix) { t.zip(gate, dst.Data, grad.Data, x.Data) })
	})
}

// Sigmoid is 1/(1 + e⁻ˣ).
func (t *Tape) Sigmoid(x *Var) *Var {
	out := t.scratch(x.Rows, x.Cols)
	t.each(len(out.Data), 1, func(lo, hi int) { kernel.Sigmoid(out.Data[lo:hi], x.Data[lo:hi]) })
	return t.record(out, func(grad linalg.Matrix) {
		t.contribute(x, func(dst linalg.Matrix) { t.zip(kernel.SigmoidSlope, dst.Data, grad.Data, out.Data) })
	})
}

// Dropout sets a share of x's elements to 0 in training, and scales the rest to
// keep the mean. Each stretch of x is masked by a random window of one long
// random mask, which costs far less than a random number for each element.
func (t *Tape) Dropout(x *Var, share float32) *Var {
	if !t.training {
		return x
	}
	mask := t.mask(share)
	starts := make([]int, 1+len(x.Data)/grain)
	for i := range starts {
		starts[i] = t.source.IntN(len(mask) - grain)
	}
	drop := func(dst, src linalg.Matrix) {
		t.each(len(dst.Data), 1, func(lo, hi int) {
			kernel.Times(dst.Data[lo:hi], src.Data[lo:hi], mask[starts[lo/grain]:][:hi-lo])
		})
	}
	out := t.scratch(x.Rows, x.Cols)
	drop(out, x.Matrix)
	return t.record(out, func(grad linalg.Matrix) { t.contribute(x, func(dst linalg.Matrix) { drop(dst, grad) }) })
}

// DropRows is Dropout of whole rows.
func (t *Tape) DropRows(x *Var, share float32) *Var {
	ones := t.Constant(t.scratch(x.Rows, 1))
	for i := range ones.Data {
		ones.Data[i] = 1
	}
	return t.ScaleRows(x, t.Dropout(ones, share))
}

func (t *Tape) mask(share float32) []float32 {
	if t.masks[share] == nil {
		mask := make([]float32, 2*grain)
		for i := range mask {
			if t.source.Float32() >= share {
				mask[i] = 1 / (1 - share)
			}
		}
		t.masks[share] = mask
	}
	return t.masks[share]
}

// Normalize scales each row of x to length 1. Rows of zeros stay so.
func (t *Tape) Normalize(x *Var) *Var {
	const epsilon = 1e-12 // added to a squared length, so that 0 can be divided by
	out, scales := t.scratch(x.Rows, x.Cols), t.scratch(x.Rows, 1).Data
	t.eachRow(out, func(i int, row []float32) {
		scales[i] = float32(1 / math.Sqrt(float64(kernel.Dot(x.Row(i), x.Row(i)))+epsilon))
		kernel.Scale(scales[i], x.Row(i), row)
	})
	return t.record(out, func(grad linalg.Matrix) {
		t.contribute(x, func(dst linalg.Matrix) {
			t.eachRow(dst, func(i int, row []float32) {
				kernel.Blend(row, grad.Row(i), out.Row(i), scales[i], -scales[i]*kernel.Dot(grad.Row(i), out.Row(i)))
			})
		})
	})
}

// ScaleRows multiplies each row of x by its element of the column scales.
func (t *Tape) ScaleRows(x, scales *Var) *Var {
	out := t.scratch(x.Rows, x.Cols)
	t.each(x.Rows, x.Cols, func(lo, hi int) {
		kernel.ScaleRows(out.Slice(lo, hi).Data, x.Slice(lo, hi).Data, scales.Data[lo:hi])
	})
	return t.record(out, func(grad linalg.Matrix) {
		dScales := t.gradient(scales).Data
		t.eachRow(t.gradient(x), func(i int, row []float32) {
			kernel.Axpy(scales.Data[i], grad.Row(i), row)
			dScales[i] += kernel.Dot(grad.Row(i), x.Row(i))
		})
	})
}

// AddRow adds the one row of bias to each row of x.
func (t *Tape) AddRow(x, bias *Var) *Var {
	out := t.scratch(x.Rows, x.Cols)
	t.eachRow(out, func(i int, row []float32) { kernel.Blend(row, x.Row(i), bias.Data, 1, 1) })
	return t.record(out, func(grad linalg.Matrix) {
		t.addScaled(x, 1, grad.Data)
		dBias := t.gradient(bias).Data
		for i := range grad.Rows {
			kernel.Axpy(1, grad.Row(i), dBias)
		}
	})
}

func (t *Tape) eachRow(m linalg.Matrix, body func(i int, row []float32)) {
	t.each(m.Rows, m.Cols, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			body(i, m.Row(i))
		}
	})
}
