// Package spectral scales a graph's weight matrix and finds its leading singular
// vectors.
//
// [Normalize] gives the [Matrix], and [Matrix.SVD] decomposes it, one connected
// component at a time. The solver is block Lanczos on the Gram matrix of the
// smaller side (lanczos.go), sped up by a Chebyshev filter (filter.go).
package spectral

import (
	"context"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// A Matrix is a graph's weights, scaled, with a row for each top node. The scales
// stay apart from the graph, so that no weight is copied.
type Matrix struct {
	graph       *bigraph.Graph
	top, bottom scales
}

type scales struct {
	factors []float32 // 0 for a node that has no edge or is masked
	gains   []float32 // factor·√d: σ₁ is at most the product of each side's largest
}

// inverses undoes the factors, but for those that are 0.
func (s scales) inverses() []float32 {
	inverses := make([]float32, len(s.factors))
	for node, factor := range s.factors {
		if factor > 1e-30 {
			inverses[node] = 1 / factor
		}
	}
	return inverses
}

// Graph has an edge for each entry of the matrix.
func (m *Matrix) Graph() *bigraph.Graph { return m.graph }

// T returns the transpose.
func (m *Matrix) T() *Matrix { return &Matrix{m.graph.Transpose(), m.bottom, m.top} }

// Times returns the matrix multiplied by a number.
func (m *Matrix) Times(factor float64) *Matrix {
	root := float32(math.Sqrt(factor))
	times := func(s scales) scales {
		s = scales{slices.Clone(s.factors), slices.Clone(s.gains)}
		kernel.Scale(root, s.factors, s.factors)
		kernel.Scale(root, s.gains, s.gains)
		return s
	}
	return &Matrix{m.graph, times(m.top), times(m.bottom)}
}

// Part returns the rows and columns of the given nodes, which must be whole components.
func (m *Matrix) Part(tops, bottoms []int32) *Matrix {
	pick := func(s scales, nodes []int32) scales {
		picked := scales{make([]float32, len(nodes)), make([]float32, len(nodes))}
		for i, node := range nodes {
			picked.factors[i], picked.gains[i] = s.factors[node], s.gains[node]
		}
		return picked
	}
	return &Matrix{m.graph.Subgraph(tops, bottoms), pick(m.top, tops), pick(m.bottom, bottoms)}
}

// masked is Part without the copy: other nodes stay, as rows and columns of zeros.
func (m *Matrix) masked(tops, bottoms []int32) *Matrix {
	mask := func(s scales, nodes []int32) scales {
		kept := scales{make([]float32, len(s.factors)), make([]float32, len(s.factors))}
		for _, node := range nodes {
			kept.factors[node], kept.gains[node] = s.factors[node], s.gains[node]
		}
		return kept
	}
	return &Matrix{m.graph, mask(m.top, tops), mask(m.bottom, bottoms)}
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

// rows is the matrix but for the factors of its columns.
func (m *Matrix) rows() linalg.Sparse {
	rows := linalg.SparseOf(m.graph)
	rows.Scales = m.top.factors
	return rows
}

// RandomBlock returns random columns that are 0 wherever m has a row of zeros.
func (m *Matrix) RandomBlock(cols int, seed uint64) linalg.Matrix {
	block := linalg.NewMatrix(m.graph.NumTop(), cols)
	randomize(block, m.top.factors, seed)
	return block
}

// Mul sets dst to m·src, and overwrites src.
func (m *Matrix) Mul(ctx context.Context, dst, src linalg.Matrix) error {
	linalg.ScaleRows(src, src, m.bottom.factors)
	return m.rows().MulThen(ctx, dst, src, nil)
}
