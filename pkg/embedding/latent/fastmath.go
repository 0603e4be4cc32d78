package latent

import "math"

func abs(x float32) float32  { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
func log2(x float32) float32 { return float32(math.Log2(float64(x))) }
func exp2(x float32) float32 { return float32(math.Exp(math.Ln2 * float64(x))) } // math.Exp2 has no assembly

// roughExp2 is 2^x within 6%, for x within ±126.
func roughExp2(x float32) float32 { return math.Float32frombits(uint32((x + 127) * (1 << 23))) }

// roughLog2 is log₂ x within 0.09.
func roughLog2(x float32) float32 {
	return float32(int32(math.Float32bits(x)-127<<23)) * (1.0 / (1 << 23))
}
