package kernel

import "math"

// In the kernels that go element by element, dst may be one of the operands.

// Blend is dst[i] = a·x[i] + b·y[i].
func Blend(dst, x, y []float32, a, b float32) { blend(dst, x[:len(dst)], y[:len(dst)], a, b) }

// Times is dst[i] = x[i]·y[i].
func Times(dst, x, y []float32) { times(dst, x[:len(dst)], y[:len(dst)]) }

// Gate is dst[i] = x[i] where y[i] > 0, and leak·x[i] elsewhere.
func Gate(dst, x, y []float32, leak float32) { gate(dst, x[:len(dst)], y[:len(dst)], leak) }

// Exp is dst[i] = exp(x[i]) to five digits, with x[i] held to ±30 so that sums and
// products of the results are neither infinite nor denormal.
func Exp(dst, x []float32) { exp(dst, x[:len(dst)]) }

// Sigmoid is dst[i] = 1/(1 + Exp(−x[i])).
func Sigmoid(dst, x []float32) { sigmoid(dst, x[:len(dst)]) }

// SigmoidSlope is dst[i] = x[i]·y[i]·(1 − y[i]).
func SigmoidSlope(dst, x, y []float32) { sigmoidSlope(dst, x[:len(dst)], y[:len(dst)]) }

// The decay rates of Adam's two moving averages.
const (
	AdamMeanDecay   = 0.9
	AdamSquareDecay = 0.999
)

// Adam adds grad to the moving averages mean and square, subtracts
// rate·mean/√square from dst, and clears grad.
func Adam(dst, grad, mean, square []float32, rate float32) {
	adam(dst, grad[:len(dst)], mean[:len(dst)], square[:len(dst)], rate)
}

var blend = func(dst, x, y []float32, a, b float32) {
	for i := range dst {
		dst[i] = a*x[i] + b*y[i]
	}
}

var times = func(dst, x, y []float32) {
	for i := range dst {
		dst[i] = x[i] * y[i]
	}
}

var gate = func(dst, x, y []float32, leak float32) {
	for i := range dst {
		factor := leak
		if y[i] > 0 {
			factor = 1
		}
		dst[i] = factor * x[i]
	}
}

func boundedExp(x float32) float32 { return float32(math.Exp(float64(max(-30, min(x, 30))))) }

var exp = func(dst, x []float32) {
	for i := range dst {
		dst[i] = boundedExp(x[i])
	}
}

var sigmoid = func(dst, x []float32) {
	for i := range dst {
		dst[i] = 1 / (1 + boundedExp(-x[i]))
	}
}

var sigmoidSlope = func(dst, x, y []float32) {
	for i := range dst {
		dst[i] = x[i] * y[i] * (1 - y[i])
	}
}

var adam = func(dst, grad, mean, square []float32, rate float32) {
	// tiny is Adam's ε, and rounds a mean to 0 before it can decay to a denormal.
	const tiny = 1e-22
	for i, g := range grad {
		mean[i] = float32(AdamMeanDecay*mean[i]+(1-AdamMeanDecay)*g+tiny) - tiny
		square[i] = AdamSquareDecay*square[i] + (1-AdamSquareDecay)*g*g + tiny
		dst[i] -= rate * mean[i] / float32(math.Sqrt(float64(square[i])))
		grad[i] = 0
	}
}
