package latent

import "math"

// A shape is the connection probability's two parameters.
type shape struct {
	beta  float32
	logMu float32 // log₂ μ, in units of position
}

// The range of β that is fitted. The model needs β above 1, and above 20 its curve is a step.
const (
	leastBeta = 1.01
	mostBeta  = 20
)

// A freedom says which of the parameters a sweep fits.
type freedom int

const (
	fixedShape freedom = iota
	freeMu
	freeShape
)

// The likelihood is that of a logistic regression, and so is concave in the slope
// β and the intercept. Nine lanes hold it on a 3×3 stencil of the two.
const (
	stencilCenter = 4
	slopeStep     = 0.02 // a share of β
	interceptStep = 0.1  // in bits
)

// moved is the shape at the given steps from this one.
func (s shape) moved(slope, intercept float64) shape {
	beta := float64(s.beta) * (1 + slope*slopeStep)
	return shape{float32(beta), s.logMu + float32(intercept*interceptStep/beta)}
}

// weighShapes adds a node's pairs to the stencil.
func (w *walker) weighShapes(node int32) {
	at := w.own.nodes[node]
	trials := &w.trials
	trials.Trials = w.stencil
	for lane := range lanes {
		trials.Position[lane] = at.Position
		trials.LogScale[lane] += at.LogScale
	}
	for lane, value := range trials.logLikelihoods(w.neighbors, w.others(at, 0)) {
		w.tally[lane] += value
	}
}

// improved takes a bounded Newton step from the stencil's center.
func (s shape) improved(stencil [lanes]float64, free freedom) shape {
	at := func(slope, intercept int) float64 { return stencil[stencilCenter+3*slope+intercept] }
	gs, gi := (at(1, 0)-at(-1, 0))/2, (at(0, 1)-at(0, -1))/2
	hss, hii := at(1, 0)-2*at(0, 0)+at(-1, 0), at(0, 1)-2*at(0, 0)+at(0, -1)
	hsi := (at(1, 1) - at(1, -1) - at(-1, 1) + at(-1, -1)) / 4
	if hii >= 0 {
		return s // every pair is certain
	}
	slope := 0.0
	if determinant := hss*hii - hsi*hsi; free == freeShape && determinant > 0 {
		beta := float64(s.beta)
		slope = clamp((hsi*gi-hii*gs)/determinant, -10, 10)
		slope = clamp(slope, (leastBeta/beta-1)/slopeStep, (mostBeta/beta-1)/slopeStep)
	}
	return s.moved(slope, clamp(-(gi+hsi*slope)/hii, -10, 10))
}

func clamp(x, least, most float64) float64 { return math.Max(least, math.Min(most, x)) }
