package spectral

import (
	"context"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

const lanes = kernel.Lanes

// A Gram applies G = AAᵀ without forming it. It is for one goroutine at a time.
type Gram struct {
	there, back    linalg.Sparse
	scaled, middle linalg.Matrix
}

// Gram returns the Gram matrix of m's rows, for blocks of the given number of columns.
func (m *Matrix) Gram(cols int) *Gram {
	there := m.T().rows()
	there.Scales = slices.Clone(there.Scales)
	kernel.Multiply(m.bottom.factors, there.Scales)
	return &Gram{there, m.rows(), linalg.NewMatrix(m.graph.NumTop(), cols), linalg.NewMatrix(m.graph.NumBottom(), cols)}
}

// order is the number of rows of G.
func (g *Gram) order() int { return g.scaled.Rows }

// A Stage of a polynomial turns the block x that the stage before it left into
// Gain·(G·x + Shift·x + First·x₀), where x₀ is the block that all began with.
type Stage struct{ Gain, Shift, First float32 }

// Apply sets dst to a polynomial in G times src. It overwrites spare, if there are
// several stages. The three blocks must be apart.
func (g *Gram) Apply(ctx context.Context, dst, src, spare linalg.Matrix, stages []Stage) error {
	factors := g.back.Scales
	linalg.ScaleRows(g.scaled, src.Slice(0, g.order()), factors)
	if len(stages)%2 == 0 {
		dst, spare = spare, dst
	}
	x := src
	for i, stage := range stages {
		if err := g.there.MulThen(ctx, g.middle, g.scaled, nil); err != nil {
			return err
		}
		err := g.back.MulThen(ctx, dst, g.middle, func(lo, hi int) {
			y := dst.Slice(lo, hi).Data
			if stage.Shift != 0 {
				kernel.Axpy(stage.Shift, x.Slice(lo, hi).Data, y)
			}
			if stage.First != 0 {
				kernel.Axpy(stage.First, src.Slice(lo, hi).Data, y)
			}
			kernel.Scale(stage.Gain, y, y)
			if i < len(stages)-1 {
				kernel.ScaleRows(g.scaled.Slice(lo, hi).Data, y, factors[lo:hi])
			}
		})
		if err != nil {
			return err
		}
		x, dst, spare = dst, spare, dst
	}
	return nil
}
