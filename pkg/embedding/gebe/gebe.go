// Package gebe embeds a bipartite network by GEBE and GEBEᵖ (Yang, Shi, Huang and
// Xiao, Scalable and Effective Bipartite Network Embedding, SIGMOD 2022).
//
// With W the normalized weights and ω(ℓ) the weight of paths of 2ℓ steps,
//
//	H = Σ ω(ℓ)·(WWᵀ)^ℓ,   MHP = HW,   MHS(i, j) = Hᵢⱼ/√(Hᵢᵢ·Hⱼⱼ).
//
// Both methods take H's leading eigenvectors Z and eigenvalues Λ, and give the top
// nodes U = Z√Λ and the bottom nodes V = WᵀU. Then UVᵀ is near MHP, and the cosine
// of two rows of U is near MHS. [GEBEP] is the one to use; [GEBE] is the paper's
// slower method for any ω. [Proximity] has the exact measures and the objective.
//
// # Conventions
//
// Every dimension lies within one connected component. Nodes of a component that
// gets too few are scored and compared by exact MHP and MHS instead. A weight of 0
// counts as the graph's least positive weight.
package gebe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/cluster"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/spectral"
	"github.com/twomode-go/twomode/pkg/progress"
)

// The length of a vector, and its limit.
const (
	defaultDim = 128
	maxDim     = 4096
)

// leastDivisor is the least length or eigenvalue that is safe to divide by in float32.
const leastDivisor = 1e-30

// Options are what GEBE and GEBEᵖ have in common.
type Options struct {
	// Dim is the length k of a vector, up to 4,096; 0 for 128. A graph of lower rank gets that many.
	Dim int `json:"dim"`
	// Normalize scales W; empty for Regularized.
	Normalize Normalization `json:"normalize"`
	// Lambda is the mean of Poisson weights, up to 20; 0 for 1.
	Lambda float64 `json:"lambda"`
	// Tolerance is the relative error of a singular value (for GEBE, of √Λ) at
	// which the solver stops, from 1e-5 to 0.5; 0 for 1e-3.
	Tolerance float64       `json:"tolerance"`
	Seed      uint64        `json:"seed"`
	Progress  progress.Func `json:"-"`
	// Team shares GEBEᵖ's work among processes, which must all make the same call;
	// nil for one process. Only the Embedding of rank 0 has vectors.
	Team cluster.Team `json:"-"`
}

// check fills in the defaults.
func (o Options) check(g *bigraph.Graph) (spectral.Options, error) {
	solver := spectral.Options{
		Rank: cmp.Or(o.Dim, defaultDim), Tolerance: cmp.Or(o.Tolerance, spectral.DefaultTolerance),
		Seed: o.Seed, LargeFirst: cmp.Or(o.Normalize, Regularized) == Regularized, Progress: o.Progress,
	}
	switch {
	case solver.Rank < 1 || solver.Rank > maxDim:
		return solver, fmt.Errorf("the dimension is %d: it must be from 1 to %d", o.Dim, maxDim)
	case !(solver.Tolerance >= 1e-5 && solver.Tolerance <= 0.5):
		return solver, fmt.Errorf("the tolerance is %v: it must be from 1e-5 to 0.5", o.Tolerance)
	case o.Normalize == Unscaled:
		return solver, errors.New("an embedding needs normalized weights: use regularized, symmetric or spectral")
	case g.NumEdges() == 0:
		return solver, errors.New("the graph has no edge to embed")
	}
	return solver, nil
}

// GEBEP is GEBEᵖ. With Poisson weights and paths of any length, H = exp(λ(WWᵀ − I)),
// so Z is W's left singular vectors and Λ = exp(λ(σ² − 1)).
type GEBEP Options //nolint:revive // the paper's name for it

// Name is "gebep".
func (GEBEP) Name() string { return "gebep" }

// Fit implements embedding.Method. The Scorer is an *Embedding.
func (p GEBEP) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	return asScorer(p.Embed(ctx, g))
}

// Embed embeds g.
func (p GEBEP) Embed(ctx context.Context, g *bigraph.Graph) (*Embedding, error) {
	solver, err := Options(p).check(g)
	if err != nil {
		return nil, err
	}
	omega, err := Paths{Weighting: Poisson, Lambda: p.Lambda, Tau: maxTau}.Omega()
	if err != nil {
		return nil, err
	}
	scaling, err := p.Normalize.scaling()
	if err != nil {
		return nil, err
	}
	w, err := spectral.NormalizeIn(ctx, cmp.Or(p.Team, cluster.Alone), g, scaling)
	if err != nil {
		return nil, err
	}
	d, err := w.SVD(ctx, solver)
	if err != nil {
		return nil, err
	}

	e := newEmbedding(g, d, settings{Scaling: scaling, Largest: d.Largest, Omega: omega}, solver.Tolerance)
	topScales, bottomScales := make([]float32, e.Dim()), make([]float32, e.Dim())
	for i, value := range d.Values {
		sigma := value / d.Largest
		eigenvalue := math.Exp(cmp.Or(p.Lambda, defaultLambda) * (sigma*sigma - 1))
		e.SingularValues, e.Eigenvalues = append(e.SingularValues, sigma), append(e.Eigenvalues, eigenvalue)
		topScales[i], bottomScales[i] = float32(math.Sqrt(eigenvalue)), float32(sigma*math.Sqrt(eigenvalue))
	}
	linalg.ScaleColumns(d.Left, topScales)
	linalg.ScaleColumns(d.Right, bottomScales)
	return e, nil
}

func asScorer(e *Embedding, err error) (embedding.Scorer, error) {
	if err != nil {
		return nil, err
	}
	return e, nil
}
