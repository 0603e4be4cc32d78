package model

import (
	"fmt"
	"math"

	"github.com/twomode-go/twomode/pkg/model/internal/fermi"
)

// A class is a group of nodes with nearly the same hidden variable.
type class struct{ nodes, mean float64 }

// classes groups the nodes that can have edges, four classes to an octave.
func classes(kappas []float64) []class {
	const shift = mantissaBits - 2 // keeps a float's exponent and two bits more
	sums := make([]class, 1<<(64-shift))
	for _, kappa := range kappas {
		sum := &sums[math.Float64bits(kappa)>>shift]
		sum.nodes, sum.mean = sum.nodes+1, sum.mean+kappa
	}
	var occupied []class
	for _, sum := range sums {
		if sum.mean > 0 {
			occupied = append(occupied, class{sum.nodes, sum.mean / sum.nodes})
		}
	}
	return occupied
}

// edgesByMu returns the expected number of edges as a function of μ, given a pair's mean probability as
// a function of μκλ. Classes stand in for the nodes, which is right to about 0.1%.
func edgesByMu(kappas, lambdas []float64, probability func(scale float64) float64) func(mu float64) float64 {
	tops, bottoms := classes(kappas), classes(lambdas)
	return func(mu float64) (edges float64) {
		for _, top := range tops {
			for _, bottom := range bottoms {
				edges += top.nodes * bottom.nodes * probability(mu*top.mean*bottom.mean)
			}
		}
		return edges
	}
}

// edgesByMu returns the expected number of edges, over uniform angles, as a function of μ.
func (r *Ring) edgesByMu() func(mu float64) float64 {
	return edgesByMu(r.Top.Kappa, r.Bottom.Kappa, func(scale float64) float64 {
		return fermi.Mean(math.Pi*r.radius()/scale, r.Beta)
	})
}

// tuneMu returns the μ at which the expected number of edges is the given one.
func tuneMu(guess, edges float64, expected func(mu float64) float64) (float64, error) {
	const (
		tolerance = 1e-7 // relative, in the number of edges
		maxStep   = 2    // in ln μ
		maxSteps  = 200  // enough to cross the whole range of μ
	)
	shortfall := func(logMu float64) float64 { return math.Log(edges / expected(math.Exp(logMu))) }

	// The secant method. Log edges is concave in log μ but for small ripples, and
	// its slope is at most 1, which makes 1 a safe first guess.
	logMu, slope := math.Log(guess), 1.0
	short := shortfall(logMu)
	for range maxSteps {
		if math.Abs(short) < tolerance {
			return math.Exp(logMu), nil
		}
		step := max(-maxStep, min(maxStep, short/slope))
		next := shortfall(logMu + step)
		logMu += step
		slope = max(tolerance, (short-next)/step)
		short = next
	}
	return 0, fmt.Errorf("no mu gives these hidden variables %.6g edges: lower the mean degree", edges)
}
