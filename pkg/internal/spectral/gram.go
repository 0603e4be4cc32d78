package spectral

import (
	"context"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

const lanes = kernel.Lanes

// A Gram applies G = AAᵀ to blocks of 16 columns, without forming it. It is for
// one goroutine at a time.
//
// With A = S·W·T, it works on S·x, for which G is S²·W·T²·Wᵀ: two sparse products
// that each scale their own rows, with only two blocks to keep in cache.
type Gram struct {
	there, back       linalg.Sparse
	factors, inverses []float32
	middle            linalg.Matrix
	bands             [][]float32 // by worker
}

// Gram returns the Gram matrix of m's rows.
func (m *Matrix) Gram() *Gram {
	squared := func(rows linalg.Sparse) linalg.Sparse {
		rows.Scales = slices.Clone(rows.Scales)
		kernel.Multiply(rows.Scales, rows.Scales)
		return rows
	}
	return &Gram{
		squared(m.T().rows()), squared(m.rows()), m.top.factors, m.top.inverses(),
		linalg.NewMatrix(m.graph.NumBottom(), lanes), make([][]float32, parallel.Workers()),
	}
}

// A Stage of a polynomial turns the block x that the stage before it left into
// Gain·(G·x + Shift·x + First·x₀), where x₀ is the block that all began with.
type Stage struct{ Gain, Shift, First float32 }

// Apply sets dst, which must not be src, to a polynomial in G times src. The rows
// of nodes with no edge come out as 0.
func (g *Gram) Apply(ctx context.Context, dst, src linalg.Matrix, stages []Stage) error {
	linalg.ScaleRows(dst, src.Slice(0, len(g.factors)), g.factors)
	for i, stage := range stages {
		if err := g.there.MulThen(ctx, g.middle, dst, nil); err != nil {
			return err
		}
		err := g.back.Bands(ctx, lanes, func(worker, lo, hi int) {
			x := dst.Slice(lo, hi).Data
			g.bands[worker] = slices.Grow(g.bands[worker][:0], len(x))[:len(x)]
			y := g.bands[worker]
			g.back.MulRows(linalg.Matrix{Rows: hi - lo, Cols: lanes, Data: y}, g.middle, lo)
			kernel.Axpy(stage.Shift, x, y)
			if stage.First != 0 {
				kernel.ScaleRows(x, src.Slice(lo, hi).Data, g.factors[lo:hi])
				kernel.Axpy(stage.First, x, y)
			}
			if kernel.Scale(stage.Gain, y, x); i == len(stages)-1 {
				kernel.ScaleRows(x, x, g.inverses[lo:hi])
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}
