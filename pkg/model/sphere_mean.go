package model

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/integrate/quad"

	"github.com/twomode-go/twomode/pkg/model/internal/fermi"
)

// edgesByMu returns the expected number of edges, over uniform directions, as a function of μ.
func (s *Sphere) edgesByMu() func(mu float64) float64 {
	// The log of the mean probability is nearly linear in ln μκλ. It is interpolated, right to about 0.1%.
	const stepsPerUnit = 8
	law, known := s.linkLaw(), map[float64]float64{}
	logMeanAt := func(step float64) float64 {
		if _, found := known[step]; !found {
			mean := law.meanProbability(s.Dim, math.Exp(step/stepsPerUnit))
			known[step] = math.Log(max(mean, math.SmallestNonzeroFloat64))
		}
		return known[step]
	}
	return edgesByMu(s.Top.Kappa, s.Bottom.Kappa, func(scale float64) float64 {
		position := stepsPerUnit * math.Log(scale)
		below := math.Floor(position)
		share := position - below
		return math.Exp((1-share)*logMeanAt(below) + share*logMeanAt(below+1))
	})
}

// meanProbability is the chance of an edge between two nodes in random directions, if μκλ is scale.
// Their angle has a density proportional to sin^(D−1).
func (l linkLaw) meanProbability(dim int, scale float64) float64 {
	if l.power == 0 {
		return fermi.At(1/scale, 1)
	}
	integrand := func(logAngle float64) float64 {
		angle := math.Exp(logAngle)
		density := math.Pow(math.Sin(angle), float64(dim-1))
		return angle * density * fermi.At(l.remoteness(angle)/scale, l.steepness)
	}
	cuts, sum := l.quadratureCuts(dim, scale), 0.0
	const pointsPerPiece = 6
	for i := range len(cuts) - 1 {
		sum += quad.Fixed(integrand, cuts[i], cuts[i+1], pointsPerPiece, quad.Legendre{}, 0)
	}
	return sum * unitSphereArea(dim-1) / unitSphereArea(dim)
}

// quadratureCuts cuts the range of ln Δθ into pieces on which the integrand is smooth: short ones near
// the equator, where the density peaks, and around the angle at which the probability is ½.
func (l linkLaw) quadratureCuts(dim int, scale float64) []float64 {
	widest := math.Log(math.Pi)
	halfway := math.Log(scale)/l.power - math.Log(l.radius)
	// Below both of these the integrand falls as Δθ^D, or for β < D as Δθ^(D−β) at least.
	const negligible, deepest = 12, 40 // in e-folds
	narrowest := max(min(halfway, 0), -deepest) - negligible/float64(dim)

	cuts := []float64{narrowest, widest}
	const leastStep, growth = 0.25, 1.3 // of the depth below the widest angle, from one cut to the next
	for depth := leastStep; widest-depth > narrowest; depth = max(depth+leastStep, growth*depth) {
		cuts = append(cuts, widest-depth)
	}
	for _, logOdds := range []float64{-16, -8, -4, -2, 0, 2, 4, 8, 16} {
		if cut := halfway + logOdds/(l.power*l.steepness); cut > narrowest && cut < widest {
			cuts = append(cuts, cut)
		}
	}
	slices.Sort(cuts)
	return cuts
}
