package gebe

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/spectral"
)

// A Proximity computes the exact measures that an embedding approximates. H is
// never formed: each 16 nodes cost 2τ sparse products.
type Proximity struct {
	w     *spectral.Matrix
	omega []float64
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
	return &Proximity{w, omega}, nil
}

// MHP returns the multi-hop heterogeneous proximity (HW) of each of tops to every
// bottom node, a row for each.
func (p *Proximity) MHP(ctx context.Context, tops ...int32) (embedding.Matrix, error) {
	g := p.w.Graph()
	mhp, panel := linalg.NewMatrix(len(tops), g.NumBottom()), linalg.NewMatrix(g.NumBottom(), kernel.Lanes)
	return mhp, p.columns(ctx, tops, func(first, count int, h linalg.Matrix) error {
		err := p.w.T().Mul(ctx, panel, h)
		kernel.Transpose(mhp.Data[first*mhp.Cols:], mhp.Cols, panel.Data, panel.Cols, panel.Rows, count)
		return errors.Join(err, checkFinite(panel))
	})
}

// MHS returns the multi-hop homogeneous similarity Hᵢⱼ/√(Hᵢᵢ·Hⱼⱼ) of every pair of tops.
func (p *Proximity) MHS(ctx context.Context, tops ...int32) (embedding.Matrix, error) {
	mhs, scales := linalg.NewMatrix(len(tops), len(tops)), make([]float32, len(tops))
	err := p.columns(ctx, tops, func(first, count int, h linalg.Matrix) error {
		for i, top := range tops {
			copy(mhs.Row(i)[first:], h.Row(int(top))[:count])
		}
		return nil
	})
	for i := range scales {
		scales[i] = float32(1 / math.Sqrt(mhs.At(i, i)))
	}
	linalg.ScaleRows(mhs, mhs, scales)
	linalg.ScaleColumns(mhs, scales)
	return mhs, err
}

// SimilarTo returns the MHS of one top node with every one. It takes as long as the rows of H for all of them.
func (p *Proximity) SimilarTo(ctx context.Context, top int32) ([]float32, error) {
	scales, err := p.inverseRoots(ctx)
	if err != nil {
		return nil, err
	}
	h, err := p.H(ctx, top)
	if err != nil {
		return nil, err
	}
	for i, scale := range scales {
		h.Data[i] = min(1, h.Data[i]*scale*scales[top])
	}
	return h.Data, nil
}

// H returns the rows of H for the given top nodes.
func (p *Proximity) H(ctx context.Context, tops ...int32) (embedding.Matrix, error) {
	rows := linalg.NewMatrix(len(tops), p.w.Graph().NumTop())
	return rows, p.columns(ctx, tops, func(first, count int, h linalg.Matrix) error {
		kernel.Transpose(rows.Data[first*rows.Cols:], rows.Cols, h.Data, h.Cols, h.Rows, count)
		return nil
	})
}

// columns hands use the columns of H for tops[first:first+count], a panel at a time, to overwrite if it likes.
func (p *Proximity) columns(ctx context.Context, tops []int32, use func(first, count int, h linalg.Matrix) error) error {
	nodes, sum := p.w.Graph().NumTop(), newPathSum(p.w, p.omega)
	units, h := linalg.NewMatrix(nodes, kernel.Lanes), linalg.NewMatrix(nodes, kernel.Lanes)
	for first := 0; first < len(tops); first += kernel.Lanes {
		some := tops[first:min(first+kernel.Lanes, len(tops))]
		clear(units.Data)
		for lane, top := range some {
			if top < 0 || int(top) >= nodes {
				return fmt.Errorf("there is no top node %d among %d", top, nodes)
			}
			units.Row(int(top))[lane] = 1
		}
		if err := errors.Join(sum.apply(ctx, h, units), checkFinite(h)); err != nil {
			return err
		}
		for lane, top := range some {
			if p.w.Graph().Degree(int(top)) == 0 {
				h.Row(int(top))[lane] = float32(p.omega[0]) // the path of no steps
			}
		}
		if err := use(first, len(some), h); err != nil {
			return err
		}
	}
	return nil
}

func checkFinite(m linalg.Matrix) error {
	if !linalg.Finite(m.Data) {
		return errors.New("the sum over paths overflows: normalize the weights")
	}
	return nil
}

// inverseRoots returns 1/√Hᵢᵢ for every top node.
func (p *Proximity) inverseRoots(ctx context.Context) ([]float32, error) {
	scales := make([]float32, p.w.Graph().NumTop())
	return scales, p.columns(ctx, p.w.Graph().TopNodes(), func(first, count int, h linalg.Matrix) error {
		for lane := range count {
			scales[first+lane] = float32(1 / math.Sqrt(h.At(first+lane, lane)))
		}
		return nil
	})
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
	tops, bottoms := p.w.Graph().NumTop(), p.w.Graph().NumBottom()
	if e.Top.Rows != tops || e.Bottom.Rows != bottoms {
		return Objective{}, fmt.Errorf("%d × %d vectors do not fit a graph of %d × %d nodes", e.Top.Rows, e.Bottom.Rows, tops, bottoms)
	}
	scales, err := p.inverseRoots(ctx)
	if err != nil {
		return Objective{}, err
	}
	units, squares := linalg.NewMatrix(tops, e.Dim()), make([]float64, tops)
	for i := range tops {
		if length := linalg.Norm(e.Top.Row(i)); length > 1e-30 {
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
	err = p.columns(ctx, p.w.Graph().TopNodes(), func(first, count int, h linalg.Matrix) error {
		cosines := products(units, units.Slice(first, first+count))
		for j := range tops {
			for lane, cosine := range cosines.Row(j) {
				similarity := float64(h.Row(j)[lane] * scales[j] * scales[first+lane])
				miss := squares[j] + squares[first+lane] - 2*float64(cosine) - 2*(1-similarity)
				sums.O2 += miss * miss
			}
		}
		err := p.w.T().Mul(ctx, mhp, h)
		scores := products(e.Bottom, e.Top.Slice(first, first+count))
		for j := range bottoms {
			for lane, score := range scores.Row(j) {
				miss := float64(score - mhp.Row(j)[lane])
				sums.O1 += miss * miss
			}
		}
		return err
	})
	return Objective{sums.O1 / float64(tops*bottoms), sums.O2 / float64(tops*tops)}, err
}
