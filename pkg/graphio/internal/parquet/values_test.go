package parquet

import (
	"math"
	"testing"
)

func TestHalfFloat(t *testing.T) {
	for bits, want := range map[uint16]float64{0x3c00: 1, 0xc100: -2.5, 0x7bff: 65504, 1: 0x1p-24, 0x7c00: math.Inf(1)} {
		if got := halfFloat(bits); got != want {
			t.Errorf("%#x: got %v, want %v", bits, got, want)
		}
	}
}
