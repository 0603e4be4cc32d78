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
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A Scaling multiplies the weight between nodes i and j by
// (dᵢ + Share·mean d)^−Top · (dⱼ + Share·mean d)^−Bottom, where d is the weighted
// degree and the mean is over the nodes of that side that have an edge.
type Scaling struct{ Top, Bottom, Share float64 }

// Symmetric is D^−½ W D^−½, whose every component has a largest singular value of 1.
var Symmetric = Scaling{Top: 0.5, Bottom: 0.5}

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

// Normalize scales g's weights, and divides them by a bound on the largest singular
// value, so that nothing overflows. A weight of 0 counts as g's least positive one.
func Normalize(g *bigraph.Graph, scaling Scaling) *Matrix {
	m, _ := NormalizeWithBound(g, scaling)
	return m
}

// NormalizeWithBound is Normalize that also returns the bound it divided by.
func NormalizeWithBound(g *bigraph.Graph, scaling Scaling) (m *Matrix, bound float64) {
	g = g.Positive()
	topDegrees, bottomDegrees := WeightedDegrees(g), WeightedDegrees(g.Transpose())
	topFactors, topGains, topBound := scaleSide(topDegrees, scaling.Top, scaling.Share)
	bottomFactors, bottomGains, bottomBound := scaleSide(bottomDegrees, scaling.Bottom, scaling.Share)

	const tame = 1e9 // beyond it the factors, or their squares, would leave float32
	if slices.ContainsFunc(g.Rows().Weights, func(w float32) bool { return w > tame || w < 1/tame }) {
		g = g.Reweighted(func(edge bigraph.Edge) float32 {
			return float32(float64(edge.Weight) * topFactors[edge.Top] * bottomFactors[edge.Bottom])
		})
		for _, factors := range [][]float64{topFactors, bottomFactors} {
			for node, factor := range factors {
				factors[node] = min(1, math.Ceil(factor))
			}
		}
	}
	return &Matrix{g, scales{Narrow(topFactors), topGains}, scales{Narrow(bottomFactors), bottomGains}}, topBound * bottomBound
}

// WeightedDegrees sums the weights of each top node.
func WeightedDegrees(g *bigraph.Graph) []float64 {
	degrees := make([]float64, g.NumTop())
	parallel.Do(len(degrees), 1<<14, func(_, lo, hi int) {
		for top := lo; top < hi; top++ {
			sum := 0.0
			for _, w := range g.Weights(top) {
				sum += float64(w)
			}
			if !g.Weighted() {
				sum = float64(g.Degree(top))
			}
			degrees[top] = sum
		}
	})
	return degrees
}

func scaleSide(degrees []float64, exponent, share float64) (factors []float64, gains []float32, largestGain float64) {
	total, linked := 0.0, 0.0
	for _, d := range degrees {
		if d > 0 {
			total, linked = total+d, linked+1
		}
	}
	factors, gains = make([]float64, len(degrees)), make([]float32, len(degrees))
	for node, d := range degrees {
		if d > 0 {
			factors[node] = math.Pow(d+share*total/linked, -exponent)
			largestGain = max(largestGain, factors[node]*math.Sqrt(d))
		}
	}
	for node, d := range degrees {
		if d > 0 {
			factors[node] /= largestGain
			gains[node] = float32(factors[node] * math.Sqrt(d))
		}
	}
	return factors, gains, largestGain
}

// Narrow converts values to float32.
func Narrow(values []float64) []float32 {
	narrowed := make([]float32, len(values))
	for i, v := range values {
		narrowed[i] = float32(v)
	}
	return narrowed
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
