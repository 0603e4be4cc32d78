package proximity

import (
	"context"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/spectral"
)

// A PathSum applies H without forming it.
type PathSum struct {
	gram   *spectral.Gram
	stages []spectral.Stage
}

// NewPathSum lays out Horner's rule: H·z = ω₀z + G(ω₁z + G(…)), with G = WWᵀ.
func NewPathSum(w *spectral.Matrix, omega []float64) *PathSum {
	h := &PathSum{gram: w.Gram()}
	gain := omega[len(omega)-1]
	for _, weight := range slices.Backward(omega[:len(omega)-1]) {
		h.stages = append(h.stages, spectral.Stage{Gain: float32(gain), First: float32(weight / gain)})
		gain = 1
	}
	return h
}

func (h *PathSum) applyToPanel(ctx context.Context, dst, src linalg.Matrix) error {
	return h.gram.Apply(ctx, dst, src, h.stages)
}

// Apply sets dst to H·src. It takes 16 columns at a time, which keeps its many products in cache.
func (h *PathSum) Apply(ctx context.Context, dst, src linalg.Matrix) error {
	from, to := linalg.NewMatrix(src.Rows, kernel.Lanes), linalg.NewMatrix(src.Rows, kernel.Lanes)
	for first := 0; first < src.Cols; first += kernel.Lanes {
		for row := range src.Rows {
			copy(from.Row(row), src.Row(row)[first:])
		}
		if err := h.applyToPanel(ctx, to, from); err != nil {
			return err
		}
		for row := range src.Rows {
			copy(dst.Row(row)[first:], to.Row(row))
		}
	}
	return nil
}

// Products is the number of times that WWᵀ is applied to each panel.
func (h *PathSum) Products() int { return len(h.stages) }
