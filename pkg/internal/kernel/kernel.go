// Package kernel holds the hot loops.
package kernel

// Dot is Σ x[i]·y[i].
func Dot(x, y []float32) (sum float32) {
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

// Axpy is y[i] += a·x[i].
func Axpy(a float32, x, y []float32) {
	for i, v := range x {
		y[i] += a * v
	}
}
