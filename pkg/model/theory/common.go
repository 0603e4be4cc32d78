package theory

import (
	"fmt"
	"math"

	"github.com/twomode-go/twomode/pkg/model"
)

// A Pair is two top nodes, by their hidden variables.
type Pair struct{ Kappa1, Kappa2 float64 }

func (p Pair) check() {
	if p.Kappa1 < 0 || p.Kappa2 < 0 {
		panic(fmt.Sprintf("theory: the hidden variables are %v and %v: neither can be negative", p.Kappa1, p.Kappa2))
	}
}

func checkAngle(angle float64) {
	if angle < 0 {
		panic(fmt.Sprintf("theory: the angle is %v: it cannot be negative", angle))
	}
}

// CommonNeighbors is the expected number of neighbors shared by a pair that is an
// angle from 0 to π apart, Eq. 30. For many pairs, use a [Table].
func CommonNeighbors(m model.Model, pair Pair, angle float64) float64 {
	pair.check()
	checkAngle(angle)
	return commonNeighbors(m, pair)(angle)
}

func commonNeighbors(m model.Model, pair Pair) func(angle float64) float64 {
	lambdas, scale := averagingRule(m.Bottom), angularScale(m)
	return func(angle float64) float64 {
		return float64(m.M) / (2 * math.Pi) * lambdas.sum(func(lambda float64) float64 {
			scale1, scale2 := scale*pair.Kappa1*lambda, scale*pair.Kappa2*lambda
			if scale1 == 0 || scale2 == 0 {
				return 0
			}
			return overlap(scale1, scale2, angle, math.Pi, m.Beta)
		})
	}
}

// CommonNeighborProbability is the chance that a pair shares exactly common
// neighbors: Poisson around [CommonNeighbors], Eq. 32.
func CommonNeighborProbability(m model.Model, pair Pair, angle float64, common int) float64 {
	return poisson(CommonNeighbors(m, pair, angle), common)
}

// PoissonCommonNeighbors is the closed form of Eq. 30 for β = 2, the paper's μ,
// and a large number of bottom nodes that all have the same λ: Eqs. 51 and E2.
func PoissonCommonNeighbors(bottoms int, pair Pair, angle float64) float64 {
	pair.check()
	sum, distance := pair.Kappa1+pair.Kappa2, float64(bottoms)*angle/2
	return pair.Kappa1 * pair.Kappa2 * sum / (sum*sum + distance*distance)
}

// ScaleFreeCommonNeighbors is the same when λ follows a power law with exponent
// gamma and no cut-off, Eq. E3. It is NaN unless gamma is above 2.
func ScaleFreeCommonNeighbors(bottoms int, gamma float64, pair Pair, angle float64) float64 {
	pair.check()
	sum := pair.Kappa1 + pair.Kappa2
	z := float64(bottoms) * angle / (2 * sum) * (gamma - 1) / (gamma - 2)
	switch {
	case !(gamma > 2):
		return math.NaN()
	case !pair.connectable() || math.IsInf(z, 1):
		return 0
	}

	// ₂F₁(1, a; a + 1; −z²) by Euler's integral, which stays accurate for any z:
	// over t ≥ 0, a·exp(−at)/(1 + z²·exp(−t)).
	const margin = 30 // past 2 ln z + 30, the denominator is 1 to thirteen digits
	a, end := (gamma-2)/2, 2*math.Log1p(z)+margin
	var cuts []float64
	for t := 0.0; t < end; t += min(1, 1/a+t) {
		cuts = append(cuts, t)
	}
	hypergeometric := math.Exp(-a*end) + panels(0, end, cuts).sum(func(t float64) float64 {
		return a * math.Exp(-a*t) / (1 + z*z*math.Exp(-t))
	})
	return pair.Kappa1 * pair.Kappa2 / sum * hypergeometric
}
