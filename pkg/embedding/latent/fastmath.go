package latent

import "math"

// The layout of a float32.
const mantissaBits, exponentBias = 23, 127

func abs(x float32) float32  { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
func log2(x float32) float32 { return float32(math.Log2(float64(x))) }
func exp2(x float32) float32 { return float32(math.Exp(math.Ln2 * float64(x))) } // math.Exp2 has no assembly

// roughExp2 is 2^x within 6%, for x within ±126.
func roughExp2(x float32) float32 {
	return math.Float32frombits(uint32((x + exponentBias) * (1 << mantissaBits)))
}

// roughLog2 is log₂ x within 0.09.
func roughLog2(x float32) float32 {
	return float32(int32(math.Float32bits(x)-exponentBias<<mantissaBits)) * (1.0 / (1 << mantissaBits))
}

// floorLog2 is ⌊log₂ x⌋ for an x above 0, and −127 for 0.
func floorLog2(x float32) int { return int(math.Float32bits(x)>>mantissaBits) - exponentBias }
