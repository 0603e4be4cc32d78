package embedding

import "gonum.org/v1/gonum/mat"

// A Matrix holds one vector a node, as float32 rows end to end. It is a gonum
// mat.Matrix, so mat.DenseCopyOf converts it.
type Matrix struct {
	Rows, Cols int
	Data       []float32
}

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
