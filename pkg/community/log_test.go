package community

import (
	"math"
	"testing"
)

func TestLog32(t *testing.T) {
	for x := float32(1e-37); x < 1e38; x *= 1.0007 {
		want := math.Log(float64(x))
		if got := float64(log32(x)); math.Abs(got-want) > 4e-7*math.Abs(want) {
			t.Fatalf("ln %v is %v, want %v", x, got, want)
		}
	}
}
