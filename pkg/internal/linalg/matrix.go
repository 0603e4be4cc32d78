// Package linalg is float32 linear algebra on the vector kernels and all cores.
package linalg

import "gonum.org/v1/gonum/mat"

// A Matrix holds float32 rows end to end. It is a gonum mat.Matrix, so
// mat.DenseCopyOf converts it.
type Matrix struct {
	Rows, Cols int
	Data       []float32
}

// NewMatrix returns a matrix of zeros.
func NewMatrix(rows, cols int) Matrix { return Matrix{rows, cols, make([]float32, rows*cols)} }

// Row is a view of one row.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Cols : (i+1)*m.Cols] }

// Dims returns the numbers of rows and columns.
func (m Matrix) Dims() (rows, cols int) { return m.Rows, m.Cols }

// At returns one element.
func (m Matrix) At(i, j int) float64 { return float64(m.Row(i)[j]) }

// T returns a transposed view.
func (m Matrix) T() mat.Matrix { return mat.Transpose{Matrix: m} }
