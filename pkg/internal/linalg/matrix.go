// Package linalg is float32 linear algebra on the vector kernels and all cores.
//
// It exists because gonum's float32 product and symmetric eigensolver are about
// ten times slower than these, and either would outweigh the rest of an
// embedding. Results are the same bytes on any number of threads.
package linalg

import (
	"math"
	"math/rand/v2"
	"sync/atomic"

	"gonum.org/v1/gonum/mat"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

const lanes = kernel.Lanes

// A Matrix holds float32 rows end to end. It is a gonum mat.Matrix, so
// mat.DenseCopyOf converts it.
type Matrix struct {
	Rows, Cols int
	Data       []float32
}

// AnyMatrix is not a named type, so it is assignable to and from both a Matrix and embedding's public one.
type AnyMatrix = struct {
	Rows, Cols int
	Data       []float32
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix { return Matrix{rows, cols, memory.Make[float32](rows * cols)} }

// Row is a view of one row.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Cols : (i+1)*m.Cols] }

// Slice is a view of rows lo up to hi.
func (m Matrix) Slice(lo, hi int) Matrix {
	return Matrix{hi - lo, m.Cols, m.Data[lo*m.Cols : hi*m.Cols]}
}

// Dims returns the numbers of rows and columns.
func (m Matrix) Dims() (rows, cols int) { return m.Rows, m.Cols }

// At returns one element.
func (m Matrix) At(i, j int) float64 { return float64(m.Row(i)[j]) }

// T returns a transposed view.
func (m Matrix) T() mat.Matrix { return mat.Transpose{Matrix: m} }

// FromMat copies a gonum matrix.
func FromMat(a mat.Matrix) Matrix {
	m := NewMatrix(a.Dims())
	for i := range m.Rows {
		for j := range m.Cols {
			m.Data[i*m.Cols+j] = float32(a.At(i, j))
		}
	}
	return m
}

// Transposed returns a transposed copy of m.
func Transposed(m Matrix) Matrix {
	t := NewMatrix(m.Cols, m.Rows)
	kernel.Transpose(t.Data, t.Cols, m.Data, m.Cols, m.Rows, m.Cols)
	return t
}

// Pick copies the given rows of m.
func Pick(m Matrix, rows []int32) Matrix {
	picked := NewMatrix(len(rows), m.Cols)
	for i, row := range rows {
		copy(picked.Row(i), m.Row(int(row)))
	}
	return picked
}

// ForRows calls body on chunks of m's rows that fit in cache, on all cores.
func ForRows(m Matrix, body func(lo, hi int)) {
	parallel.Do(m.Rows, rowGrain(m), func(_, lo, hi int) { body(lo, hi) })
}

func rowGrain(m Matrix) int { return 1 + (1<<15)/(m.Cols+1) }

// ScaleRows sets row i of dst to scales[i] times row i of src. The two may be one matrix.
func ScaleRows(dst, src Matrix, scales []float32) {
	ForRows(src, func(lo, hi int) {
		kernel.ScaleRows(dst.Slice(lo, hi).Data, src.Slice(lo, hi).Data, scales[lo:hi])
	})
}

// ScaleColumns multiplies column j of m by scales[j].
func ScaleColumns(m Matrix, scales []float32) {
	ForRows(m, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			kernel.Multiply(scales, m.Row(i))
		}
	})
}

// Randomize fills m with uniform values from [−1, 1).
func Randomize(m Matrix, seed uint64) { RandomizeFrom(m, 0, seed) }

// RandomizeFrom gives m the rows that a taller matrix would get from row first on.
func RandomizeFrom(m Matrix, first int, seed uint64) {
	grain := rowGrain(m)
	skipped := first % grain
	parallel.Do(skipped+m.Rows, grain, func(_, lo, hi int) {
		rng := rand.NewPCG(seed, uint64(first-skipped+lo))
		values := m.Slice(max(lo, skipped)-skipped, hi-skipped).Data
		unwanted := (hi-lo)*m.Cols - len(values)
		var bits uint64
		for i := 0; i < unwanted+len(values); i, bits = i+1, bits>>16 {
			if i%4 == 0 {
				bits = rng.Uint64()
			}
			if i >= unwanted {
				values[i-unwanted] = float32(int16(bits)) / (1 << 15)
			}
		}
	})
}

// Norm is the length of x, summed in float64 if its square would lose range.
func Norm(x []float32) float64 {
	square := float64(kernel.Dot(x, x))
	if square < 1e-30 || square > 1e30 {
		square = 0
		for _, v := range x {
			square += float64(v) * float64(v)
		}
	}
	return math.Sqrt(square)
}

// Finite reports whether x has no NaN and no infinity.
func Finite(x []float32) bool {
	var faulty atomic.Bool
	parallel.Do(len(x), 1<<16, func(_, lo, hi int) {
		if norm := Norm(x[lo:hi]); math.IsNaN(norm * 0) {
			faulty.Store(true)
		}
	})
	return !faulty.Load()
}
