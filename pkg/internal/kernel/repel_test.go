package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRepel(t *testing.T) {
	var pushes Pushes
	Repel(&pushes, &Points{}, []Point{{X: 0, Y: 0}, {X: 1, Y: 0}, {X: 0, Y: -2}})
	if got, want := []float32{pushes.X[9], pushes.Y[9], pushes.Total[9]}, []float32{-0.25, 0.08, 1.7}; firstDifference(got, want) >= 0 {
		t.Errorf("got %v, want %v", got, want)
	}
	agree(t, func(rng *rand.Rand) (results []float32) {
		var others []Point
		for range 10 {
			Repel(&pushes, &Points{X: [Lanes]float32(random(rng, Lanes)), Y: [Lanes]float32(random(rng, Lanes))}, others)
			results = slices.Concat(results, pushes.X[:], pushes.Y[:], pushes.Total[:])
			others = append(others, Point{X: rng.Float32(), Y: rng.Float32()})
		}
		return results
	})
}
