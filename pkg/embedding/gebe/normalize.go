package gebe

import (
	"context"
	"fmt"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/spectral"
)

// A Normalization scales the weights W to a largest singular value of 1. The paper's
// slides name none, but without one H overflows.
type Normalization string

// The normalizations. D is the weighted degrees.
const (
	// Regularized is Symmetric with a share of the mean degree added to each degree,
	// divided by σ₁. Small components get only the dimensions that large ones leave over.
	Regularized Normalization = "regularized"
	// Symmetric is D^−½·W·D^−½. Every component adds a singular value of 1.
	Symmetric Normalization = "symmetric"
	// Spectral is W/σ₁.
	Spectral Normalization = "spectral"
	// Unscaled is W itself, as in the slides' worked examples. Only a Proximity takes it.
	Unscaled Normalization = "unscaled"
)

// regularShare is the share of the mean degree that Regularized adds.
const regularShare = 1

func (n Normalization) scaling() (spectral.Scaling, error) {
	switch n {
	case Regularized, "":
		return spectral.Scaling{Top: 0.5, Bottom: 0.5, Share: regularShare, Winsorize: true}, nil
	case Symmetric:
		return spectral.Symmetric, nil
	case Spectral, Unscaled:
		return spectral.Scaling{}, nil
	}
	return spectral.Scaling{}, fmt.Errorf(
		"there is no normalization %q: use regularized, symmetric or spectral", string(n))
}

// matrix returns W, and the scaling and divisor that make it again.
func (n Normalization) matrix(ctx context.Context, g *bigraph.Graph) (w *spectral.Matrix, how settings, err error) {
	if how.Scaling, err = n.scaling(); err != nil {
		return nil, how, err
	}
	w, bound := spectral.NormalizeWithBound(g, how.Scaling)
	switch {
	case n == Symmetric || g.NumEdges() == 0:
		how.Largest = 1
	case n == Unscaled:
		how.Largest = 1 / bound
	default:
		d, err := w.SVD(ctx, spectral.Options{Rank: 1, Tolerance: 1e-4})
		if err != nil {
			return nil, how, err
		}
		how.Largest = d.Largest
	}
	return w.Times(1 / how.Largest), how, nil
}
