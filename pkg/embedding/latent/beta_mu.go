package latent

import "math"

// parameters are those of the connection probability.
type parameters struct {
	beta  float32
	logMu float32 // log₂ μ, in units of position
}

// stretch is a node's LogScale over its log₂ κ. Below β = 1 the odds of an edge are μκλ/d^β and not (μκλ/d)^β.
func (p parameters) stretch() float32 { return 1 / min(p.beta, 1) }

// The range of β that is fitted. Below it edges say next to nothing of the angles, and above it the curve is a step.
const (
	leastBeta = 0.25
	mostBeta  = 20
)

// A freedom says which of the parameters a sweep fits.
type freedom int

const (
	fixedBoth freedom = iota
	freeMu
	freeBoth
)

// The likelihood is that of a logistic regression, and so is concave in the slope
// β and the intercept. Nine lanes hold it on a 3×3 stencil of the two.
const (
	stencilCenter = 4
	slopeStep     = 0.02 // a share of β
	interceptStep = 0.1  // in bits
	mostSteps     = 10   // in one Newton step, as the stencil is only a local fit
)

// moved returns the parameters at the given steps of the stencil from these.
func (p parameters) moved(slope, intercept float64) parameters {
	beta := float64(p.beta) * (1 + slope*slopeStep)
	return parameters{float32(beta), p.logMu + float32(intercept*interceptStep/beta)}
}

// addToStencil adds a node's pairs to the stencil.
func (n *nodeSampler) addToStencil(node int32) {
	at := n.own.nodes[node]
	trials := &n.trials
	trials.Trials = n.stencil
	for lane := range lanes {
		trials.Position[lane] = at.Position
		trials.LogScale[lane] += at.LogScale
	}
	for lane, value := range trials.logLikelihoods(n.neighbors, n.others(at, 0)) {
		n.tally[lane] += value
	}
}

// derivatives returns the gradient g and the Hessian h, by the slope s and the intercept i.
func derivatives(stencil [lanes]float64) (gs, gi, hss, hii, hsi float64) {
	at := func(slope, intercept int) float64 { return stencil[stencilCenter+3*slope+intercept] }
	gs, gi = (at(1, 0)-at(-1, 0))/2, (at(0, 1)-at(0, -1))/2
	hss, hii = at(1, 0)-2*at(0, 0)+at(-1, 0), at(0, 1)-2*at(0, 0)+at(0, -1)
	hsi = (at(1, 1) - at(1, -1) - at(-1, 1) + at(-1, -1)) / 4
	return gs, gi, hss, hii, hsi
}

// betaError is the standard error of β, as a share of it.
func betaError(stencil [lanes]float64) float64 {
	// The curvature treats the nodes' coordinates as known. This factor allows for the half or more
	// of the information that goes into finding them.
	const unknownCoordinates = 2
	_, _, hss, hii, hsi := derivatives(stencil)
	curvature := math.Ln2 * (hsi*hsi/hii - hss)
	if !(curvature > 0) {
		return 1
	}
	return min(1, unknownCoordinates*slopeStep/math.Sqrt(curvature))
}

// newtonStep takes a bounded Newton step from the stencil's center.
func (p parameters) newtonStep(stencil [lanes]float64, free freedom) parameters {
	gs, gi, hss, hii, hsi := derivatives(stencil)
	if hii >= 0 {
		return p // every pair is certain
	}
	slope := 0.0
	if determinant := hss*hii - hsi*hsi; free == freeBoth && determinant > 0 {
		beta := float64(p.beta)
		slope = clamp((hsi*gi-hii*gs)/determinant, -mostSteps, mostSteps)
		slope = clamp(slope, (leastBeta/beta-1)/slopeStep, (mostBeta/beta-1)/slopeStep)
	}
	return p.moved(slope, clamp(-(gi+hsi*slope)/hii, -mostSteps, mostSteps))
}

func clamp(x, least, most float64) float64 { return math.Max(least, math.Min(most, x)) }
