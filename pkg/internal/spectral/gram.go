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
	factors, inverses []float32 // of the rank's own rows
	// times hands use each band of rows of S²·W·T²·Wᵀ·x, which may overwrite that band of x.
	times func(ctx context.Context, x linalg.Matrix, use bandFunc) error
}

type bandFunc func(band []float32, lo, hi int)

// Gram returns the Gram matrix of m's rows.
func (m *Matrix) Gram() *Gram {
	g := &Gram{factors: m.own().of(m.top.factors), inverses: m.own().of(m.top.inverses())}
	switch {
	case m.isDense():
		g.times = m.denseGram()
	case m.streamed():
		g.times = m.streamedGram()
	default:
		g.times = m.copiedGram()
	}
	return g
}

func (s scales) squares() []float32 {
	squares := slices.Clone(s.factors)
	kernel.Multiply(squares, squares)
	return squares
}

func (m *Matrix) copiedGram() func(context.Context, linalg.Matrix, bandFunc) error {
	there, back := m.T().sparse(m.bottom.squares()), m.sparse(m.top.squares())
	middle, bands := linalg.NewMatrix(len(m.bottom.factors), lanes), parallel.PerWorker[[]float32]()
	return func(ctx context.Context, x linalg.Matrix, use bandFunc) error {
		if err := there.MulThen(ctx, middle, x, nil); err != nil {
			return err
		}
		return back.Bands(ctx, lanes, func(worker, lo, hi int) {
			bands[worker] = slices.Grow(bands[worker][:0], (hi-lo)*lanes)[:(hi-lo)*lanes]
			back.MulRows(linalg.Matrix{Rows: hi - lo, Cols: lanes, Data: bands[worker]}, middle, lo)
			use(bands[worker], lo, hi)
		})
	}
}

func (m *Matrix) streamedGram() func(context.Context, linalg.Matrix, bandFunc) error {
	ends, middle, rowSquares, columnSquares := m.newOperand(), m.T().newOperand(), m.top.squares(), m.bottom.squares()
	return func(ctx context.Context, x linalg.Matrix, use bandFunc) error {
		linalg.ForRows(ends.own, func(lo, hi int) { copy(ends.own.Slice(lo, hi).Data, x.Slice(lo, hi).Data) })
		m.share(ends)
		if err := m.T().mulOperand(ctx, middle, ends, columnSquares); err != nil {
			return err
		}
		if err := m.mulOperand(ctx, ends, middle, rowSquares); err != nil {
			return err
		}
		linalg.ForRows(ends.own, func(lo, hi int) { use(ends.own.Slice(lo, hi).Data, lo, hi) })
		return nil
	}
}

// A Stage is one step of a polynomial in G: x ← Gain·(G·x + Shift·x + First·x₀), where
// x₀ is the input of the first stage.
type Stage struct{ Gain, Shift, First float32 }

// Apply sets dst, which must not be src, to a polynomial in G times src. The rows
// of nodes with no edge come out as 0.
func (g *Gram) Apply(ctx context.Context, dst, src linalg.Matrix, stages []Stage) error {
	linalg.ScaleRows(dst, src.Slice(0, len(g.factors)), g.factors)
	for i, stage := range stages {
		err := g.times(ctx, dst, func(y []float32, lo, hi int) {
			x := dst.Slice(lo, hi).Data
			kernel.Axpy(stage.Shift, x, y)
			if stage.First != 0 {
				kernel.ScaleRows(x, src.Slice(lo, hi).Data, g.factors[lo:hi])
				kernel.Axpy(stage.First, x, y)
			}
			kernel.Scale(stage.Gain, y, x)
			if i == len(stages)-1 {
				kernel.ScaleRows(x, x, g.inverses[lo:hi])
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}
