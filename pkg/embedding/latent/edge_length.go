package latent

import "math"

const quantileBits = 10

// edgeLengths are evenly spaced quantiles of an edge's signed length over μκλ, whose density is 1/(1 + |x|^β).
type edgeLengths [1 << quantileBits]float32

// Integrals over an edge's length go by steps of its logarithm.
const (
	octaveStep, firstOctave = 1.0 / 4, -10
	circleOctaves           = 24  // log₂ of the longest edge that is drawn, over μκλ
	anyOctaves              = 120 // log₂ of the longest circle over the reach, which is minute at the least β
)

func octaveOf(step int) float64 { return firstOctave + octaveStep*float64(step) }

// edgeLengthMasses is the integral of 1/(1 + x^β) from 0 to 2^octaveOf(step), for each step.
func edgeLengthMasses(beta, lastOctave float64) []float64 {
	masses := make([]float64, 1+int((lastOctave-firstOctave)/octaveStep))
	masses[0] = math.Exp2(firstOctave)
	for step := 1; step < len(masses); step++ {
		octave := octaveOf(step) - octaveStep/2
		masses[step] = masses[step-1] + math.Ln2*octaveStep*math.Exp2(octave)/(1+math.Exp2(beta*octave))
	}
	return masses
}

// newEdgeLengths takes β from 1 up. Below that most edges are about as long as the circle, whatever μκλ
// is, so the lengths are shares of half the circle, with the density |x|^−weakPower.
func newEdgeLengths(beta float32) *edgeLengths {
	var lengths edgeLengths
	masses := edgeLengthMasses(float64(beta), circleOctaves)
	half, step := len(lengths)/2, 0
	for q := range half {
		share := (float64(q) + 0.5) / float64(half)
		if beta < 1 {
			lengths[q] = float32(math.Pow(share, 1/(1-float64(weakPower(beta)))))
		} else {
			want := masses[0] + (masses[len(masses)-1]-masses[0])*share
			for masses[step+1] < want {
				step++
			}
			part := (want - masses[step]) / (masses[step+1] - masses[step])
			lengths[q] = float32(math.Exp2(octaveOf(step) + octaveStep*part))
		}
		lengths[half+q] = -lengths[q]
	}
	return &lengths
}

// weakPower is β, but not so near 1 that nearly all lengths would be 0.
func weakPower(beta float32) float32 {
	const mostPower = 0.85
	return min(beta, mostPower)
}
