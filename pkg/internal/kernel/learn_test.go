package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLearningKernelsOnRaggedLengths(t *testing.T) {
	agree(t, func(rng *rand.Rand) (results []float32) {
		for n := range 40 {
			x, y, dst := random(rng, n), random(rng, n), random(rng, n+1) // the last must stay untouched
			wide, mean, square := make([]float32, n), make([]float32, n), make([]float32, n)
			Scale(40, x, wide)
			for _, run := range []func(dst []float32){
				func(dst []float32) { Blend(dst, x, y, 0.3, -2) },
				func(dst []float32) { Times(dst, x, y) },
				func(dst []float32) { Gate(dst, x, y, 0.2) },
				func(dst []float32) { Exp(dst, wide) },
				func(dst []float32) { Sigmoid(dst, wide) },
				func(dst []float32) { SigmoidSlope(dst, x, y) },
				func(dst []float32) { Adam(dst, x, mean, square, 0.1) },
				func(dst []float32) { Adam(dst, y, mean, square, 0.1) },
			} {
				run(dst[:n])
				results = append(results, dst...)
			}
			results = slices.Concat(results, x, y, mean, square)
		}
		return results
	})
}

func TestAdamLeavesNoDenormals(t *testing.T) {
	dst, grad, mean, square := []float32{0}, []float32{1}, []float32{0}, []float32{0}
	for range 2000 {
		Adam(dst, grad, mean, square, 0.1)
		if m := math.Abs(float64(mean[0])); m != 0 && m < 0x1p-126 {
			t.Fatalf("the mean decayed to %v", m)
		}
	}
}

func TestContrast(t *testing.T) {
	agree(t, func(rng *rand.Rand) (results []float32) {
		const rows = 20 // so few that inputs and targets repeat
		for count := range 30 {
			cols := Lanes * (1 + count%4)
			in, out := random(rng, rows*cols), random(rng, rows*cols)
			if count%3 == 0 {
				out = in
			}
			picks := make([]int32, count+len(Targets{}))
			for i := range picks {
				picks[i] = rng.Int32N(rows)
			}
			Contrast(in, out, cols, picks[:count], Targets(picks[count:]), [8]float32{0.1, 0.1, 0, 0.05, 0.1, 0.02}, 0.99)
			results = slices.Concat(results, in, out)
		}
		return results
	})
}

func TestContrastWorkedStep(t *testing.T) {
	in, out := make([]float32, Lanes), make([]float32, 2*Lanes)
	in[0], out[1], out[Lanes+2] = 1, 2, 4 // both scores are σ(0) = ½
	Contrast(in, out, Lanes, []int32{0}, Targets{0, 1}, [8]float32{1, 1}, 1)
	got, want := slices.Concat(in[:3], out[:3], out[Lanes:][:3]), []float32{1, 1, -2, 0.5, 2, 0, -0.5, 0, 4}
	if firstDifference(got, want) >= 0 {
		t.Errorf("got %v, want %v", got, want)
	}
}
