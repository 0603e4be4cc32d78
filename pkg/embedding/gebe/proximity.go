package gebe

import (
	"context"
	"fmt"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/proximity"
)

// A Proximity computes the exact measures that an embedding approximates. H is
// never formed: each 16 nodes cost 2τ sparse products.
type Proximity struct {
	exact proximity.Exact
}

// NewProximity prepares the measures of g. For MHS among bottom nodes, pass its transpose.
func NewProximity(ctx context.Context, g *bigraph.Graph, paths Paths, normalize Normalization) (*Proximity, error) {
	omega, err := paths.Omega()
	if err != nil {
		return nil, err
	}
	w, _, err := normalize.matrix(ctx, g)
	if err != nil {
		return nil, err
	}
	return &Proximity{proximity.Exact{W: w, Omega: omega}}, nil
}

// H returns the rows of H for the given top nodes.
func (p *Proximity) H(ctx context.Context, tops ...int32) (embedding.Matrix, error) {
	rows, err := p.exact.H(ctx, tops...)
	return embedding.Matrix(rows), err
}

// MHP returns the multi-hop heterogeneous proximity (HW) of each of tops to every
// bottom node, a row for each.
func (p *Proximity) MHP(ctx context.Context, tops ...int32) (embedding.Matrix, error) {
	rows, err := p.exact.MHP(ctx, tops...)
	return embedding.Matrix(rows), err
}

// MHS returns the multi-hop homogeneous similarity Hᵢⱼ/√(Hᵢᵢ·Hⱼⱼ) of every pair of tops.
func (p *Proximity) MHS(ctx context.Context, tops ...int32) (embedding.Matrix, error) {
	pairs, err := p.exact.MHS(ctx, tops...)
	return embedding.Matrix(pairs), err
}

// SimilarTo returns the MHS of one top node with every one. It takes as long as the rows of H for all of them.
func (p *Proximity) SimilarTo(ctx context.Context, top int32) ([]float32, error) {
	return p.exact.SimilarTo(ctx, top)
}

// An Objective is how far vectors are from the exact measures. Û is U with rows of length 1.
type Objective struct {
	O1 float64 // Σ (Uᵢ·Vⱼ − MHPᵢⱼ)² / (|U||V|)
	O2 float64 // Σ (‖Ûᵢ − Ûⱼ‖² − 2(1 − MHSᵢⱼ))² / |U|²
}

// Total is O₁ + O₂.
func (o Objective) Total() float64 { return o.O1 + o.O2 }

// Objective sums over all pairs, so its time grows as the square of the graph.
func (p *Proximity) Objective(ctx context.Context, e *embedding.Embedding) (Objective, error) {
	tops, bottoms := p.exact.W.Graph().NumTop(), p.exact.W.Graph().NumBottom()
	if e.Top.Rows != tops || e.Bottom.Rows != bottoms || e.Top.Cols != e.Bottom.Cols {
		return Objective{}, fmt.Errorf("%d × %d vectors do not fit a graph of %d × %d nodes",
			e.Top.Rows, e.Bottom.Rows, tops, bottoms)
	}
	scales, err := p.exact.InverseRoots(ctx)
	if err != nil {
		return Objective{}, err
	}
	units, squares := linalg.NewMatrix(tops, e.Dim()), make([]float64, tops)
	for i := range tops {
		if length := linalg.Norm(e.Top.Row(i)); length > leastDivisor {
			kernel.Scale(float32(1/length), e.Top.Row(i), units.Row(i))
			squares[i] = 1
		}
	}

	var sums Objective
	mhp := linalg.NewMatrix(bottoms, kernel.Lanes)
	buffer := make([]float32, max(tops, bottoms)*kernel.Lanes)
	products := func(all, some linalg.Matrix) linalg.Matrix {
		dots := linalg.Matrix{Rows: all.Rows, Cols: some.Rows, Data: buffer[:all.Rows*some.Rows]}
		linalg.MulTransposed(dots, all, some)
		return dots
	}
	err = p.exact.Columns(ctx, p.exact.W.Graph().TopNodes(), func(first, count int, h linalg.Matrix) error {
		cosines := products(units, units.Slice(first, first+count))
		for j := range tops {
			for lane, cosine := range cosines.Row(j) {
				similarity := float64(h.Row(j)[lane] * scales[j] * scales[first+lane])
				residual := squares[j] + squares[first+lane] - 2*float64(cosine) - 2*(1-similarity)
				sums.O2 += residual * residual
			}
		}
		err := p.exact.W.T().Mul(ctx, mhp, h)
		scores := products(linalg.Matrix(e.Bottom), linalg.Matrix(e.Top.Slice(first, first+count)))
		for j := range bottoms {
			for lane, score := range scores.Row(j) {
				residual := float64(score - mhp.Row(j)[lane])
				sums.O1 += residual * residual
			}
		}
		return err
	})
	return Objective{sums.O1 / float64(tops*bottoms), sums.O2 / float64(tops*tops)}, err
}
