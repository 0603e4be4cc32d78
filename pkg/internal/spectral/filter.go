package spectral

import (
	"math"
)

// A filter is the Chebyshev polynomial p that stays smallest on [0, cut], scaled
// to p(top) = 1. Lanczos on p(G) finds the eigenvectors above the cut with a far
// smaller basis than on G, which trades dense work for sparse products.
type filter struct {
	degree   int
	cut, top float64
}

// noFilter is p(λ) = λ.
var noFilter = filter{degree: 1, top: 1}

// roundoff is the error of an eigenvalue in float32, as a share of the largest.
const roundoff = 2e-7

// tiny is the least number that float32 can safely divide by.
const tiny = 1e-30

// RoundingError is the relative error that float32 leaves in a singular value that is this share of the largest.
func RoundingError(share float64) float64 { return noFilter.relativeError(share*share, roundoff) }

// newFilter has the highest degree, up to the one wanted, that does not lift the top
// of the spectrum so far that rounding spoils singular values near the cut.
func newFilter(degree int, cut, top, tolerance float64) filter {
	for ; degree > 1 && cut > 0 && cut < top; degree-- {
		if f := (filter{degree, cut, top}); f.relativeError(cut, roundoff) < tolerance/2 {
			return f
		}
	}
	return noFilter
}

// stages has a factor for each root of p. Large and small roots take turns, or the
// rounding errors of the first would be amplified by the last.
func (f filter) stages() []Stage {
	stages := make([]Stage, f.degree)
	for i := range stages {
		nth := i / 2
		if i%2 == 1 {
			nth = f.degree - 1 - nth
		}
		root := f.cut / 2 * (1 + math.Cos(math.Pi*(float64(nth)+0.5)/float64(f.degree)))
		stages[i] = Stage{Gain: float32(1 / (f.top - root)), Shift: float32(-root)}
	}
	return stages
}

// angle is the φ with T(λ) = cosh(degree·φ), for λ at or above the cut.
func (f filter) angle(eigenvalue float64) float64 { return math.Acosh(max(1, 2*eigenvalue/f.cut-1)) }

// ripple is the largest |p| below the cut.
func (f filter) ripple() float64 { return 1 / math.Cosh(float64(f.degree)*f.angle(f.top)) }

// eigenvalue is the λ with p(λ) = filtered, or the cut if filtered is within the ripple.
func (f filter) eigenvalue(filtered float64) float64 {
	if f == noFilter {
		return max(0, filtered)
	}
	return f.cut / 2 * (1 + math.Cosh(math.Acosh(max(1, filtered/f.ripple()))/float64(f.degree)))
}

// relativeError is how far σ = √λ moves, as a share of itself, when p(λ) moves by change.
func (f filter) relativeError(eigenvalue, change float64) float64 {
	slope := 1.0
	if f != noFilter {
		degree, angle := float64(f.degree), max(1e-9, f.angle(eigenvalue))
		slope = f.ripple() * degree * math.Sinh(degree*angle) / math.Sinh(angle) * 2 / f.cut
	}
	return change / (2 * slope * eigenvalue)
}
