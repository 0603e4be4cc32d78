package kernel

// Dot is Σ x[i]·y[i].
func Dot(x, y []float32) float32 { return dot(x, y[:len(x)]) }

// Axpy is y[i] += a·x[i].
func Axpy(a float32, x, y []float32) { axpy(a, x, y[:len(x)]) }

// Scale is y[i] = a·x[i]. The two may be one slice.
func Scale(a float32, x, y []float32) { scale(a, x, y[:len(x)]) }

// Multiply is y[i] *= x[i].
func Multiply(x, y []float32) { Times(y[:len(x)], x, y) }

// ScaleRows cuts src and dst into one row for each of scales, and is dst[r] = scales[r]·src[r].
func ScaleRows(dst, src, scales []float32) {
	if len(src) > 0 {
		scaleRows(dst[:len(src)], src, scales, len(src)/len(scales))
	}
}

// FirstAbove is the least i with x[i] > bar, or len(x) if there is none.
func FirstAbove(bar float32, x []float32) int { return firstAbove(bar, x) }

// CountAtLeast is the number of i with x[i] ≥ bar.
func CountAtLeast(bar float32, x []float32) int { return countAtLeast(bar, x) }

var dot = func(x, y []float32) float32 {
	var a, b, c, d float32 // four chains hide the latency of an addition
	for ; len(x) >= 4 && len(y) >= 4; x, y = x[4:], y[4:] {
		a, b, c, d = a+x[0]*y[0], b+x[1]*y[1], c+x[2]*y[2], d+x[3]*y[3]
	}
	for i, v := range x {
		a += v * y[i]
	}
	return (a + b) + (c + d)
}

var axpy = func(a float32, x, y []float32) {
	y = y[:len(x)]
	for i, v := range x {
		y[i] += a * v
	}
}

var scale = func(a float32, x, y []float32) {
	y = y[:len(x)]
	for i, v := range x {
		y[i] = a * v
	}
}

var scaleRows = func(y, x, scales []float32, cols int) {
	for r, a := range scales {
		scale(a, x[r*cols:][:cols], y[r*cols:])
	}
}

var firstAbove = func(bar float32, x []float32) int {
	for i, v := range x {
		if v > bar {
			return i
		}
	}
	return len(x)
}

var countAtLeast = func(bar float32, x []float32) (count int) {
	for _, v := range x {
		if v >= bar {
			count++
		}
	}
	return count
}
