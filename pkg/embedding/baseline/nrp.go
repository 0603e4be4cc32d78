package baseline

import (
	"cmp"
	"context"
	"math"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/internal/spectral"
)

// NRP is node-reweighted personalized PageRank. From the truncated SVD A ≈ UΣVᵀ of
// the adjacency matrix it takes backward vectors Y = V√Σ, and forward vectors
// X = Σₗ α(1−α)ˡ Pˡ⁻¹ D⁻¹U√Σ, so that XYᵀ is near the PageRank matrix. Coordinate
// descent then weights each vector until the rows and columns of XYᵀ sum to the
// degrees. A pair scores Xᵤ·Yᵥ + Xᵥ·Yᵤ.
//
// Source: Yang, Shi, Xiao, Yang and Bhowmick, Homogeneous Network Embedding for
// Massive Graphs via Reweighted Personalized PageRank, PVLDB 13(5), 2020.
//
// Departures: the SVD is this module's, and the descent is exact where the paper
// approximates one term.
type NRP struct {
	Options
	Restart float64 // α; 0 means 0.15
	Length  int     // ℓ₁, the terms of the sum; 0 means 20
	Epochs  int     // ℓ₂, of the descent; 0 means 10
	Penalty float64 // λ, on the squared weights; 0 means 10
}

// Name is "nrp".
func (NRP) Name() string { return "nrp" }

// Work implements Method.
func (m NRP) Work(g *bigraph.Graph) float64 { return work(g, m.dim(), 8000, 600) }

// Fit implements embedding.Method.
func (m NRP) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	if err := check(ctx, m, g); err != nil {
		return nil, err
	}
	g = g.Unweighted()
	n := join(ctx, g)
	x, y, err := m.pageRank(ctx, g, n)
	if err != nil {
		return nil, err
	}
	forward, backward := make([]float32, n.count), make([]float32, n.count)
	for node := range n.all() {
		forward[node], backward[node] = float32(n.degree(node)), 1
	}
	epochs, penalty := cmp.Or(m.Epochs, 10), cmp.Or(m.Penalty, 10)
	for turn := range 2 * epochs {
		if turn%2 == 0 {
			reweight(n, backward, y, scaled(x, forward), penalty)
		} else {
			reweight(n, forward, x, scaled(y, backward), penalty)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		m.Progress.Report("reweighting", turn+1, 2*epochs)
	}
	x, y = scaled(x, forward), scaled(y, backward)
	vectors := linalg.NewMatrix(n.count, 2*x.Cols)
	for node := range n.all() {
		if node == n.tops {
			x, y = y, x
		}
		copy(vectors.Row(node), x.Row(node))
		copy(vectors.Row(node)[x.Cols:], y.Row(node))
	}
	return n.embed(vectors)
}

func scaled(m linalg.Matrix, weights []float32) linalg.Matrix {
	result := linalg.NewMatrix(m.Rows, m.Cols)
	linalg.ScaleRows(result, m, weights)
	return result
}

// pageRank returns X and Y. Each singular triplet of the biadjacency matrix gives
// two of the adjacency matrix: one from the top side to the bottom, and one back.
func (m NRP) pageRank(ctx context.Context, g *bigraph.Graph, n nodes) (x, y linalg.Matrix, err error) {
	rank, restart := m.width(4), float32(cmp.Or(m.Restart, 0.15))
	adjacency, scale := spectral.NormalizeWithBound(g, spectral.Scaling{})
	svd, err := adjacency.SVD(ctx, spectral.Options{Rank: rank, Seed: m.Seed, Progress: m.Progress})
	if err != nil {
		return x, y, err
	}
	first, y := linalg.NewMatrix(n.count, 2*rank), linalg.NewMatrix(n.count, 2*rank)
	for side, vectors := range [2]linalg.Matrix{svd.Left, svd.Right} {
		for i := 0; i < vectors.Rows && ctx.Err() == nil; i++ {
			for k, value := range svd.Values {
				node := side*n.tops + i
				element := float32(math.Sqrt(scale*value)) * vectors.Row(i)[k]
				first.Row(node)[side*rank+k] = restart * (1 - restart) * element / float32(max(1, n.degree(node)))
				y.Row(node)[(1-side)*rank+k] = element
			}
		}
	}
	walk, next := n.normalized(1, 0, 0), linalg.NewMatrix(n.count, 2*rank)
	x = linalg.NewMatrix(n.count, 2*rank)
	for range cmp.Or(m.Length, 20) {
		err := parallel.For(ctx, n.count, 512, func(_, lo, hi int) {
			band := next.Slice(lo, hi).Data
			kernel.Gather(band, x.Data, x.Cols, walk.Offsets[lo:hi+1], walk.Neighbors, walk.Weights, nil)
			kernel.Blend(band, band, first.Slice(lo, hi).Data, 1-restart, 1)
		})
		if err != nil {
			return x, y, err
		}
		x, next = next, x
	}
	return x, y, nil
}

// reweight is an epoch of coordinate descent on the weights w of the rows of y, for
//
//	Σᵥ (Σᵤ wᵥ xᵤ·yᵥ − dᵥ)² + Σᵤ (Σᵥ wᵥ xᵤ·yᵥ − dᵤ)² + penalty Σᵥ wᵥ²,
//
// where the inner sums leave out u = v, and no weight is below 1/n.
func reweight(n nodes, w []float32, y, x linalg.Matrix, penalty float64) {
	gram, transformed := linalg.NewMatrix(x.Cols, x.Cols), linalg.NewMatrix(x.Rows, x.Cols)
	linalg.TransposedMul(gram, x, x)
	linalg.Mul(transformed, y, gram)
	dot := func(a, b []float32) float64 { return float64(kernel.Dot(a, b)) }
	// With rᵤ the shortfall of row u's sum, pull is Σ rᵤ xᵤ. It and sumY follow the weights.
	sumX, sumY, pull := make([]float32, x.Cols), make([]float32, x.Cols), make([]float32, x.Cols)
	shortfall := func(u int) float64 {
		return float64(n.degree(u)) - dot(x.Row(u), sumY) + float64(w[u])*dot(x.Row(u), y.Row(u))
	}
	for u := range n.all() {
		kernel.Axpy(1, x.Row(u), sumX)
		kernel.Axpy(w[u], y.Row(u), sumY)
	}
	for u := range n.all() {
		kernel.Axpy(float32(shortfall(u)), x.Row(u), pull)
	}
	for v := range n.all() {
		own := dot(x.Row(v), y.Row(v))
		column := dot(sumX, y.Row(v)) - own
		squares := max(0, dot(transformed.Row(v), y.Row(v))-own*own)
		rows := dot(pull, y.Row(v)) - own*shortfall(v) + float64(w[v])*squares
		best := (float64(n.degree(v))*column + rows) / (column*column + squares + penalty)
		change := float32(max(best, 1/float64(n.count))) - w[v]
		w[v] += change
		kernel.Axpy(change, y.Row(v), sumY)
		kernel.Axpy(-change, transformed.Row(v), pull)
		kernel.Axpy(change*float32(own), x.Row(v), pull)
	}
}
