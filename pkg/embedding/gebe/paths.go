package gebe

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// A Weighting is a law for ω(ℓ), the weight of the paths of 2ℓ steps.
type Weighting string

// The weightings.
const (
	Poisson   Weighting = "poisson"   // e^−λ·λ^ℓ/ℓ!
	Geometric Weighting = "geometric" // α·(1 − α)^ℓ
	Uniform   Weighting = "uniform"   // 1/(τ + 1)
)

// maxTau is the limit of Paths.Tau.
const maxTau = 1000

const (
	defaultLambda = 1
	defaultAlpha  = 0.5
	defaultTau    = 20
)

// Paths say how much the paths of each length count.
type Paths struct {
	Weighting Weighting // empty for Poisson
	Lambda    float64   // for Poisson, up to 20; 0 for 1
	Alpha     float64   // for Geometric, between 0 and 1; 0 for 0.5
	Tau       int       // the largest ℓ, up to 1,000; 0 for 20
}

// Omega returns ω(0) to ω(τ), less any tail too small to matter in float32.
func (p Paths) Omega() ([]float64, error) {
	const (
		least           = 1e-6 // of λ, α and 1 − α
		negligibleShare = 1e-8 // of the largest weight: below float32's rounding
	)
	lambda, alpha, tau := cmp.Or(p.Lambda, defaultLambda), cmp.Or(p.Alpha, defaultAlpha), cmp.Or(p.Tau, defaultTau)
	law, known := map[Weighting]func(l float64) float64{
		Poisson:   distuv.Poisson{Lambda: lambda}.Prob,
		Geometric: func(l float64) float64 { return alpha * math.Pow(1-alpha, l) },
		Uniform:   func(float64) float64 { return 1 / float64(tau+1) },
	}[cmp.Or(p.Weighting, Poisson)]
	switch {
	case !known:
		return nil, fmt.Errorf("there is no weighting %q: use poisson, geometric or uniform", string(p.Weighting))
	case !(lambda >= least && lambda <= 20):
		return nil, fmt.Errorf("λ is %v: it must be from %v to 20", lambda, least)
	case !(alpha >= least && alpha <= 1-least):
		return nil, fmt.Errorf("α is %v: it must lie between 0 and 1", alpha)
	case tau < 1 || tau > maxTau:
		return nil, fmt.Errorf("τ is %d: it must be from 1 to %d", tau, maxTau)
	}
	omega := make([]float64, tau+1)
	for l := range omega {
		omega[l] = law(float64(l))
	}
	negligible := negligibleShare * slices.Max(omega)
	for len(omega) > 2 && omega[len(omega)-1] < negligible {
		omega = omega[:len(omega)-1]
	}
	return omega, nil
}

// eigenvalueOf is the eigenvalue of H that goes with a singular value of W.
func eigenvalueOf(omega []float64, sigma float64) (sum float64) {
	for _, weight := range slices.Backward(omega) {
		sum = sum*sigma*sigma + weight
	}
	return sum
}
