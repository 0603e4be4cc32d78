package kernel

// SlideBlock is how many sums Slide makes at a time.
const SlideBlock = 32

// Slide sets dst[i] = Σ weights[j] · x[i+j]. The length of dst must be a multiple of SlideBlock.
func Slide(dst, x, weights []float64) { slide(dst, x[:len(dst)+len(weights)-1], weights) }

var slide = slideGo

func slideGo(dst, x, weights []float64) {
	for i := 0; i < len(dst); i += 4 {
		var a, b, c, d float64
		for j, weight := range weights {
			window := (*[4]float64)(x[i+j:])
			a, b, c, d = a+weight*window[0], b+weight*window[1], c+weight*window[2], d+weight*window[3]
		}
		*(*[4]float64)(dst[i:]) = [4]float64{a, b, c, d}
	}
}
