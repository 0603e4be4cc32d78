// Package linear solves the linear systems and eigenproblems behind the measures of nodes.
//
// It works on one float64 vector at a time. Package spectral finds many vectors at once, but in
// float32, whose seven digits are too few for the small scores in the tail of a ranking.
package linear

import (
	"math"
	"slices"
	"sort"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A Matrix is a graph's weights with each row and each column scaled. It has a row for each
// top node. It belongs to one goroutine, and its products use all cores.
type Matrix struct {
	rows    [2]bigraph.Rows // by side
	scales  [2][]float64
	scratch [2][]float64
}

// Plain returns the weights as they are.
func Plain(g *bigraph.Graph) *Matrix {
	m := new(Matrix)
	for side := range m.rows {
		view := g.From(bigraph.Side(side))
		m.rows[side] = view.Rows()
		m.scales[side] = slices.Repeat([]float64{1}, view.NumTop())
		m.scratch[side] = make([]float64, view.NumTop())
	}
	return m
}

// Normalized returns D^−½ W D^−½, and by side the roots of the weighted degrees D.
// A node whose weighted degree is 0 has zeros in the matrix, and a root of 1.
func Normalized(g *bigraph.Graph) (m *Matrix, roots [2][]float64) {
	m = Plain(g)
	for side := range roots {
		roots[side] = make([]float64, len(m.scales[side]))
		m.Mul(bigraph.Side(side), roots[side], m.scales[1-side])
	}
	for side := range roots {
		for node, degree := range roots[side] {
			if degree == 0 {
				degree = 1
			}
			roots[side][node] = math.Sqrt(degree)
			m.scales[side][node] = 1 / roots[side][node]
		}
	}
	return m, roots
}

// Mul sets dst, which has a value for each node of a side, to the matrix times the other side's src.
func (m *Matrix) Mul(side bigraph.Side, dst, src []float64) {
	const edgesPerChunk = 1 << 16 // about 50 µs, which is worth waking a core for
	scaled := m.scratch[side.Other()]
	for node, scale := range m.scales[side.Other()] {
		scaled[node] = scale * src[node]
	}
	rows, scales := m.rows[side], m.scales[side]
	firstRowFrom := func(edge int) int {
		return sort.Search(len(dst), func(row int) bool { return rows.Offsets[row] >= int64(edge) })
	}
	parallel.Do(len(rows.Neighbors)+1, edgesPerChunk, func(_, lo, hi int) {
		for row, last := firstRowFrom(lo), firstRowFrom(hi); row < last; row++ {
			start, end := rows.Offsets[row], rows.Offsets[row+1]
			if rows.Weights == nil {
				dst[row] = scales[row] * Sum(scaled, rows.Neighbors[start:end])
			} else {
				dst[row] = scales[row] * weightedSum(scaled, rows.Neighbors[start:end], rows.Weights[start:end])
			}
		}
	})
}

// Gram returns the function that sets dst to A·Aᵀ·src, for vectors of one side.
func (m *Matrix) Gram(side bigraph.Side) Operator {
	between := make([]float64, len(m.scales[side.Other()]))
	return func(dst, src []float64) {
		m.Mul(side.Other(), between, src)
		m.Mul(side, dst, between)
	}
}

// Sum adds up the values at some places. Two running sums hide the latency of an addition.
func Sum(values []float64, places []int32) float64 {
	var even, odd float64
	for ; len(places) >= 2; places = places[2:] {
		even += values[places[0]]
		odd += values[places[1]]
	}
	if len(places) > 0 {
		even += values[places[0]]
	}
	return even + odd
}

func weightedSum(values []float64, places []int32, weights []float32) (sum float64) {
	weights = weights[:len(places)]
	for i, place := range places {
		sum += float64(weights[i]) * values[place]
	}
	return sum
}
