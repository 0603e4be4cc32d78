package sphere

import "math"

// These loops are a few values long, too short to repay a call to a kernel. Each reads len(a) values.

func dot(a, b []float32) (sum float32) {
	b = b[:len(a)]
	for k, x := range a {
		sum += x * b[k]
	}
	return sum
}

func squaredDistance(a, b []float32) (sum float32) {
	b = b[:len(a)]
	for k, x := range a {
		sum += (x - b[k]) * (x - b[k])
	}
	return sum
}

// normalize scales a to length 1. A vector of zeros becomes the first axis.
func normalize(a []float32) {
	length := sqrt(dot(a, a))
	if length == 0 {
		a[0] = 1
		return
	}
	for k := range a {
		a[k] *= 1 / length
	}
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }
