package theory

import (
	"math"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/model/internal/fermi"
)

// Degree is the expected degree of a top node, Eq. 6. It tends to M as κ grows.
func Degree(m model.Model, kappa float64) float64 {
	return float64(m.M) * averagingRule(m.Bottom).sum(edgeProbability(m, kappa))
}

// edgeProbability returns the probability, over all angles, that κ is joined to a given λ.
func edgeProbability(m model.Model, kappa float64) func(lambda float64) float64 {
	Pair{Kappa1: kappa}.check()
	farthest := math.Pi / (angularScale(m) * kappa)
	return func(lambda float64) float64 { return fermi.Mean(farthest/lambda, m.Beta) }
}

// AsymptoticDegree is Degree in an infinite network, Eq. 8. With the paper's μ it is κ.
func AsymptoticDegree(m model.Model, kappa float64) float64 {
	return angularScale(m) * float64(m.M) * fermi.Integral(m.Beta) / math.Pi * kappa * m.Bottom.Mean()
}

// DegreeProbability is P(k) on a side whose expected degrees follow the law: the
// Poisson mixture of Eq. 20, which is Eq. 26 for a power law and Eq. 28 for a constant.
func DegreeProbability(law model.Law, k int) float64 {
	degree := float64(k)
	if law, unbounded := unboundedPowerLaw(law); unbounded && degree > law.Gamma-1 {
		shape := degree - law.Gamma + 1
		numerator, _ := math.Lgamma(shape)
		denominator, _ := math.Lgamma(degree + 1)
		norm := (law.Gamma - 1) * math.Pow(law.Min, law.Gamma-1)
		return norm * math.Exp(numerator-denominator) * mathext.GammaIncRegComp(shape, law.Min)
	}
	var peak []float64 // cuts across the Poisson peak at κ = k, every two standard deviations
	for deviations := -8.0; deviations <= 12; deviations += 2 {
		peak = append(peak, degree+deviations*math.Sqrt(degree+1))
	}
	return averagingRule(law, peak...).sum(func(kappa float64) float64 { return poisson(kappa, k) })
}

func poisson(mean float64, k int) float64 {
	if k == 0 {
		return math.Exp(-mean)
	}
	return distuv.Poisson{Lambda: mean}.Prob(float64(k))
}

// NeighborDegree is the mean degree of a top node's neighbors, whatever its own
// degree: ⟨ℓ²⟩/⟨ℓ⟩, Eq. 22, and Eq. 23 for the transpose. It holds in an infinite
// network, and is +Inf under a power law with γ ≤ 3 and no cut-off.
func NeighborDegree(m model.Model) float64 {
	return 1 + AsymptoticDegree(m.Transpose(), moment(m.Bottom, 2)/m.Bottom.Mean())
}

// Thresholded describes the top side of a network after [Threshold].
type Thresholded struct {
	Nodes      float64 // how many are left, Eq. F7
	Kept       float64 // the share of its edges that a node keeps, Eqs. F10 and F11
	MeanDegree float64 // Eqs. F12 and F13
}

// Threshold removes the top nodes with κ under minTop and the bottom nodes with λ
// under minBottom, in an infinite network. The paper's formulas are those for power laws.
func Threshold(m model.Model, minTop, minBottom float64) Thresholded {
	beyond := func(law model.Law, least float64) (share, sum float64) {
		for _, p := range averagingRule(law, least) {
			if p.at >= least {
				share, sum = share+p.weight, sum+p.weight*p.at
			}
		}
		return share, sum
	}
	share, kappas := beyond(m.Top, minTop)
	_, lambdas := beyond(m.Bottom, minBottom)
	after := Thresholded{Nodes: share * float64(m.N), Kept: lambdas / m.Bottom.Mean()}
	if share > 0 {
		after.MeanDegree = after.Kept * AsymptoticDegree(m, kappas/share)
	}
	return after
}
