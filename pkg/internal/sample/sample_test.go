package sample

import (
	"math"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// expectShares holds the outcomes of draw to within five standard errors of want.
func expectShares(t *testing.T, want []float64, draw func() int32) {
	t.Helper()
	const draws = 100000
	counts := make([]float64, len(want))
	for range draws {
		counts[draw()]++
	}
	for i, p := range want {
		if got := counts[i] / draws; math.Abs(got-p) > 5*math.Sqrt(p*(1-p)/draws) {
			t.Errorf("outcome %d has share %v, want %v", i, got, p)
		}
	}
}

func TestTablesDrawInProportion(t *testing.T) {
	s := NewSource(1, 0)
	table, noise := NewTable([]float64{1, 0, 12, 3, 4, 0}), Noise([]float64{16, 0, 1, 1})
	expectShares(t, []float64{0.05, 0, 0.6, 0.15, 0.2, 0}, func() int32 { return table.Draw(s) })
	expectShares(t, []float64{0.8, 0, 0.1, 0.1}, func() int32 { return noise.Draw(s) })
}

func TestWalksFollowWeightsAndBias(t *testing.T) {
	// Node 3 is the center of a star whose edges weigh 2, 1 and 5.
	walker := NewWalker(t.Context(), bigraph.Rows{
		Offsets: []int64{0, 1, 2, 3, 6}, Neighbors: []int32{3, 3, 3, 0, 1, 2}, Weights: []float32{2, 1, 5, 2, 1, 5},
	})
	s, walk := NewSource(1, 0), make([]int32, 3)
	for _, back := range []float64{0.25, 1, 4} {
		total := 2*back + 6
		expectShares(t, []float64{2 * back / total, 1 / total, 5 / total, 0}, func() int32 {
			walker.Walk(s, walk, 0, float32(back))
			return walk[2]
		})
	}
}
