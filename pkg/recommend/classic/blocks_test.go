package classic_test

import (
	"math"
	"testing"

	"github.com/twomode-go/twomode/pkg/community"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/recommend/classic"
)

func TestBlocksScoresAreTheExpectedEdges(t *testing.T) {
	g := fixture.Blocks(90, 60, 3, 6, 1)
	scorer := fixture.Must(classic.Blocks{K: 3}.Fit(t.Context(), g))
	m := fixture.Must(community.FitBlocks(t.Context(), g, community.BlockOptions{K: 3}))
	scores := make([]float32, g.NumTop()*g.NumBottom())
	scorer.ScoreRows(scores, g.TopNodes())
	for pair, score := range scores {
		if want := m.Expected(pair/g.NumBottom(), pair%g.NumBottom()); math.Abs(float64(score)-want) > 1e-4*want {
			t.Fatalf("pair %d scores %v, want %v", pair, score, want)
		}
	}
}
