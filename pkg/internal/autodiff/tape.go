// Package autodiff is reverse-mode differentiation of float32 matrices, with just
// the operations that the neural baselines and the tuned recommender need.
//
// A model keeps its weights in [Params]. At each step it computes a loss on a
// [Tape]; [Tape.Backward] leaves the gradients with the weights, and
// [Params.Adam] uses them up. A Tape reuses its memory from step to step. Results
// do not depend on the number of threads.
package autodiff

import (
	"context"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/internal/sample"
)

// A Var is a matrix that a loss can be differentiated by.
type Var struct {
	linalg.Matrix
	grad []float32 // nil until something is added to it
}

// A Tape records operations. Its Vars last until Reset.
type Tape struct {
	ctx      context.Context
	source   *sample.Source
	training bool
	records  []record
	used     [][]float32
	free     map[int][][]float32 // by length
	masks    map[float32][]float32
}

// A record is an operation's result, and how to pass its gradient to the operands.
type record struct {
	result   *Var
	backward func(grad linalg.Matrix)
}

// NewTape returns an empty Tape that draws its dropout from source. Once ctx is
// done, operations return at once and their results mean nothing.
func NewTape(ctx context.Context, source *sample.Source) *Tape {
	return &Tape{ctx: ctx, source: source, free: map[int][][]float32{}, masks: map[float32][]float32{}}
}

// Reset empties the tape, and says whether the next pass has dropout.
func (t *Tape) Reset(training bool) {
	for _, buffer := range slices.Backward(t.used) {
		t.release(buffer)
	}
	for _, r := range t.records {
		t.release(r.result.grad)
	}
	t.used, t.records, t.training = t.used[:0], t.records[:0], training
}

// Backward adds the gradient of the sum of the tape's losses to every weight.
func (t *Tape) Backward() {
	for _, r := range slices.Backward(t.records) {
		if v := r.result; v.grad != nil && t.ctx.Err() == nil {
			r.backward(v.shaped(v.grad))
			t.release(v.grad)
			v.grad = nil
		}
	}
}

func (v *Var) shaped(data []float32) linalg.Matrix {
	return linalg.Matrix{Rows: v.Rows, Cols: v.Cols, Data: data}
}

// take returns a buffer that is not cleared. It is the last released, which is the likeliest to be in cache.
func (t *Tape) take(n int) []float32 {
	free := t.free[n]
	if len(free) == 0 {
		return linalg.NewMatrix(n, 1).Data
	}
	t.free[n] = free[:len(free)-1]
	return free[len(free)-1]
}

func (t *Tape) release(buffer []float32) {
	if len(buffer) > 0 {
		t.free[len(buffer)] = append(t.free[len(buffer)], buffer)
	}
}

// scratch returns a matrix that is not cleared, which lasts until Reset.
func (t *Tape) scratch(rows, cols int) linalg.Matrix {
	t.used = append(t.used, t.take(rows*cols))
	return linalg.Matrix{Rows: rows, Cols: cols, Data: t.used[len(t.used)-1]}
}

func (t *Tape) record(value linalg.Matrix, backward func(grad linalg.Matrix)) *Var {
	result := &Var{Matrix: value}
	t.records = append(t.records, record{result, backward})
	return result
}

// gradient returns v's gradient so far, to add to.
func (t *Tape) gradient(v *Var) linalg.Matrix {
	if v.grad == nil {
		v.grad = t.take(len(v.Data))
		t.each(len(v.grad), 1, func(lo, hi int) { clear(v.grad[lo:hi]) })
	}
	return v.shaped(v.grad)
}

// contribute adds to v's gradient the matrix that write fills in.
func (t *Tape) contribute(v *Var, write func(dst linalg.Matrix)) {
	part := t.take(len(v.Data))
	write(v.shaped(part))
	if v.grad == nil {
		v.grad = part
		return
	}
	t.axpy(1, part, v.grad)
	t.release(part)
}

// grain is the number of elements that are worth a task.
const grain = 1 << 15

// each runs body on all cores over n items of width elements each.
func (t *Tape) each(n, width int, body func(lo, hi int)) {
	// The trainer asks the context for its error.
	_ = parallel.For(t.ctx, n, max(1, grain/width), func(_, lo, hi int) { body(lo, hi) })
}

func (t *Tape) axpy(a float32, x, y []float32) {
	t.each(len(x), 1, func(lo, hi int) { kernel.Axpy(a, x[lo:hi], y[lo:hi]) })
}

// scatter gives each core a span of rows, and calls body with it on ranges that
// cover n items in order. A body that adds only to the rows it owns sums each row
// in the same order on any number of cores.
func (t *Tape) scatter(rows, n int, body func(owns span, lo, hi int)) {
	parallel.Do(rows, parallel.Chunks(rows, parallel.Workers()), func(_, first, end int) {
		for lo := 0; lo < n && t.ctx.Err() == nil; lo += grain {
			body(span{int32(first), int32(end)}, lo, min(lo+grain, n))
		}
	})
}

type span struct{ lo, hi int32 }

func (s span) has(row int32) bool { return s.lo <= row && row < s.hi }
