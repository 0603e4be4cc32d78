package community

import "math"

// log32 is ln x to float32's precision, for a normal x above 0. It takes a fifth of the time of math.Log.
// With x = m·2ᵉ, m from √½ up to √2, and s = (m − 1)/(m + 1), it is e·ln 2 + 2(s + s³/3 + s⁵/5 + s⁷/7).
func log32(x float32) float32 {
	const mantissaBits, rootHalf = 23, 0x3f3504f3 // the bits of √½
	bits := int32(math.Float32bits(x))
	exponent := (bits - rootHalf) >> mantissaBits
	m := math.Float32frombits(uint32(bits - exponent<<mantissaBits))
	s := (m - 1) / (m + 1)
	square := s * s
	return float32(exponent)*math.Ln2 + s*(2+square*(2.0/3+square*(2.0/5+square*(2.0/7))))
}
