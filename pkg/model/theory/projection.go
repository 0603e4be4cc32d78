package theory

import (
	"math"

	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/model/internal/fermi"
)

// LinkProbability is r_u, the chance that two top nodes of a ring share a neighbor
// and so are linked in the projection, Eq. 39.
func LinkProbability(ring *model.Ring, first, second int) float64 {
	logUnlinked := 0.0
	for bottom := range ring.Bottom.Kappa {
		logUnlinked += math.Log1p(-ring.Probability(first, bottom) * ring.Probability(second, bottom))
	}
	return -math.Expm1(logUnlinked)
}

// MeanLinkProbability is Eq. 39 averaged over the places of the bottom nodes:
// 1 − (1 − m̄/M)^M. Eq. 41 averages the logarithm instead, which overstates it for near pairs.
func MeanLinkProbability(m model.Model, pair Pair, angle float64) float64 {
	bottoms := float64(m.M)
	return -math.Expm1(bottoms * math.Log1p(-min(1, CommonNeighbors(m, pair, angle)/bottoms)))
}

// LinkScale is d_u = (κ₁^β κ₂ + κ₁ κ₂^β)^(1/β), which in the projection takes the
// place of the product κ₁κ₂, Eq. 44.
func LinkScale(pair Pair, beta float64) float64 {
	pair.check()
	small, large := min(pair.Kappa1, pair.Kappa2), max(pair.Kappa1, pair.Kappa2)
	return large * math.Pow(small+large*math.Pow(small/large, beta), 1/beta)
}

// FarLinks is −ln(1 − r_u) for a pair far apart: Eq. 44, with the constant that the
// paper leaves out, (MI/π)(μ/R)^(1+β)⟨λ^(1+β)⟩(d_u/Δθ)^β. It is +Inf where that
// moment of λ is.
func FarLinks(m model.Model, pair Pair, angle float64) float64 {
	checkAngle(angle)
	scale := angularScale(m)
	return float64(m.M) * fermi.Integral(m.Beta) / math.Pi * scale * moment(m.Bottom, 1+m.Beta) *
		math.Pow(scale*LinkScale(pair, m.Beta)/angle, m.Beta)
}

// LinkExponent is the η with which r_u at a fixed angle falls as M^−η in a typical
// network. It is β (Eq. G16), unless λ follows a power law with no cut-off and
// γ < 2 + β, when it is (γ − 2)(1 + β)/(γ − 1) (Eq. G17).
func LinkExponent(m model.Model) float64 {
	if law, unbounded := unboundedPowerLaw(m.Bottom); unbounded {
		return min(m.Beta, (law.Gamma-2)*(1+m.Beta)/(law.Gamma-1))
	}
	return m.Beta
}
