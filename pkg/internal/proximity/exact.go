// Package proximity sums paths exactly. With W a normalized matrix and ω(ℓ) the
// weight of paths of 2ℓ steps, H = Σ ω(ℓ)·(WWᵀ)^ℓ.
//
// [Exact] has GEBE's measures on a whole graph. [Local] has them within one
// component, for the nodes that a truncated decomposition does not hold.
package proximity

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/spectral"
)

// Exact computes rows of H, and the measures that follow from them.
type Exact struct {
	W     *spectral.Matrix
	Omega []float64
}

// MHP returns the multi-hop heterogeneous proximity (HW) of each of tops to every
// bottom node, a row for each.
func (p Exact) MHP(ctx context.Context, tops ...int32) (linalg.Matrix, error) {
	g := p.W.Graph()
	mhp, panel := linalg.NewMatrix(len(tops), g.NumBottom()), linalg.NewMatrix(g.NumBottom(), kernel.Lanes)
	return mhp, p.Columns(ctx, tops, func(first, count int, h linalg.Matrix) error {
		err := p.W.T().Mul(ctx, panel, h)
		kernel.Transpose(mhp.Data[first*mhp.Cols:], mhp.Cols, panel.Data, panel.Cols, panel.Rows, count)
		return errors.Join(err, checkFinite(panel))
	})
}

// MHS returns the multi-hop homogeneous similarity Hᵢⱼ/√(Hᵢᵢ·Hⱼⱼ) of every pair of tops.
func (p Exact) MHS(ctx context.Context, tops ...int32) (linalg.Matrix, error) {
	if err := p.check(tops); err != nil {
		return linalg.Matrix{}, err
	}
	mhs, scales := linalg.NewMatrix(len(tops), len(tops)), make([]float32, len(tops))
	err := p.Columns(ctx, tops, func(first, count int, h linalg.Matrix) error {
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
func (p Exact) SimilarTo(ctx context.Context, top int32) ([]float32, error) {
	scales, err := p.InverseRoots(ctx)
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
func (p Exact) H(ctx context.Context, tops ...int32) (linalg.Matrix, error) {
	rows := linalg.NewMatrix(len(tops), p.W.Graph().NumTop())
	return rows, p.Columns(ctx, tops, func(first, count int, h linalg.Matrix) error {
		kernel.Transpose(rows.Data[first*rows.Cols:], rows.Cols, h.Data, h.Cols, h.Rows, count)
		return nil
	})
}

// Columns calls use with the columns of H for tops[first:first+count], a panel at a time. Use may overwrite h.
func (p Exact) Columns(ctx context.Context, tops []int32, use func(first, count int, h linalg.Matrix) error) error {
	if err := p.check(tops); err != nil {
		return err
	}
	nodes, sum := p.W.Graph().NumTop(), NewPathSum(p.W, p.Omega)
	units, h := linalg.NewMatrix(nodes, kernel.Lanes), linalg.NewMatrix(nodes, kernel.Lanes)
	for first := 0; first < len(tops); first += kernel.Lanes {
		some := tops[first:min(first+kernel.Lanes, len(tops))]
		clear(units.Data)
		for lane, top := range some {
			units.Row(int(top))[lane] = 1
		}
		if err := errors.Join(sum.applyToPanel(ctx, h, units), checkFinite(h)); err != nil {
			return err
		}
		for lane, top := range some {
			if p.W.Graph().Degree(int(top)) == 0 {
				h.Row(int(top))[lane] = float32(p.Omega[0]) // the path of no steps
			}
		}
		if err := use(first, len(some), h); err != nil {
			return err
		}
	}
	return nil
}

func (p Exact) check(tops []int32) error {
	for _, top := range tops {
		if nodes := p.W.Graph().NumTop(); top < 0 || int(top) >= nodes {
			return fmt.Errorf("there is no top node %d among %d", top, nodes)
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

// InverseRoots returns 1/√Hᵢᵢ for every top node.
func (p Exact) InverseRoots(ctx context.Context) ([]float32, error) {
	scales := make([]float32, p.W.Graph().NumTop())
	return scales, p.Columns(ctx, p.W.Graph().TopNodes(), func(first, count int, h linalg.Matrix) error {
		for lane := range count {
			scales[first+lane] = float32(1 / math.Sqrt(h.At(first+lane, lane)))
		}
		return nil
	})
}
