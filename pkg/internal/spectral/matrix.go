// Package spectral scales a graph's weight matrix and finds its leading singular
// vectors.
//
// [Normalize] gives the [Matrix], and [Matrix.SVD] decomposes it, one connected
// component at a time. The solver is block Lanczos on the Gram matrix of the
// smaller side (lanczos.go), sped up by a Chebyshev filter (filter.go).
//
// A large graph is multiplied from its one copy (product.go), and a dense one as an
// array (dense.go). A team of processes runs the same solver: each has some of the
// graph's rows and of the basis's (edges.go).
package spectral

import (
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// A Matrix is a graph's weights, scaled, with a row for each top node. The scales
// stay apart from the graph, so that no weight is copied.
type Matrix struct {
	*edges
	side        bigraph.Side // that of the graph's nodes that are the rows
	top, bottom scales       // of the rows and of the columns
}

type scales struct {
	factors []float32 // 0 for a node that has no edge or is masked
	gains   []float32 // factor·√d: σ₁ is at most the product of each side's largest
}

// inverses undoes the factors, but for those that are 0.
func (s scales) inverses() []float32 {
	inverses := make([]float32, len(s.factors))
	for node, factor := range s.factors {
		if factor > tiny {
			inverses[node] = 1 / factor
		}
	}
	return inverses
}

// Graph has an edge for each entry of the matrix.
func (m *Matrix) Graph() *bigraph.Graph { return m.graph.From(m.side) }

// T returns the transpose.
func (m *Matrix) T() *Matrix { return &Matrix{m.edges, m.side.Other(), m.bottom, m.top} }

// Dims returns the numbers of rows and columns.
func (m *Matrix) Dims() (rows, cols int) { return len(m.top.factors), len(m.bottom.factors) }

// Times returns the matrix multiplied by a number.
func (m *Matrix) Times(factor float64) *Matrix {
	root := float32(math.Sqrt(factor))
	times := func(s scales) scales {
		s = scales{slices.Clone(s.factors), slices.Clone(s.gains)}
		kernel.Scale(root, s.factors, s.factors)
		kernel.Scale(root, s.gains, s.gains)
		return s
	}
	return &Matrix{m.edges, m.side, times(m.top), times(m.bottom)}
}

// part returns the rows and columns of the given nodes, which must be whole components.
// The rows of m must be the graph's top nodes.
func (m *Matrix) part(tops, bottoms []int32) *Matrix {
	pick := func(s scales, nodes []int32) scales {
		picked := scales{make([]float32, len(nodes)), make([]float32, len(nodes))}
		for i, node := range nodes {
			picked.factors[i], picked.gains[i] = s.factors[node], s.gains[node]
		}
		return picked
	}
	return &Matrix{m.among(tops, bottoms), bigraph.Top, pick(m.top, tops), pick(m.bottom, bottoms)}
}

// masked is part without the copy: other nodes stay, as rows and columns of zeros.
func (m *Matrix) masked(tops, bottoms []int32) *Matrix {
	mask := func(s scales, nodes []int32) scales {
		kept := scales{make([]float32, len(s.factors)), make([]float32, len(s.factors))}
		for _, node := range nodes {
			kept.factors[node], kept.gains[node] = s.factors[node], s.gains[node]
		}
		return kept
	}
	return &Matrix{m.edges, m.side, mask(m.top, tops), mask(m.bottom, bottoms)}
}

// bound is at least the largest singular value of the component with these nodes.
func (m *Matrix) bound(tops, bottoms []int32) float64 {
	largest := func(s scales, nodes []int32) (gain float32) {
		for _, node := range nodes {
			gain = max(gain, s.gains[node])
		}
		return gain
	}
	return float64(largest(m.top, tops)) * float64(largest(m.bottom, bottoms))
}

// RandomBlock returns random columns that are 0 wherever m has a row of zeros.
func (m *Matrix) RandomBlock(cols int, seed uint64) linalg.Matrix {
	block := linalg.NewMatrix(m.own().len(), cols)
	m.randomize(block, seed)
	return block
}

func (m *Matrix) randomize(block linalg.Matrix, seed uint64) {
	own := m.own()
	linalg.RandomizeFrom(block.Slice(0, own.len()), own.lo, seed)
	for row, factor := range own.of(m.top.factors) {
		if factor == 0 {
			clear(block.Row(row))
		}
	}
}
