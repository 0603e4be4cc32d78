package classic

import (
	"math"
	"slices"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
)

// sumOfPaths is RP3β from its definition.
func sumOfPaths(g *bigraph.Graph, top int, alpha, beta float64) []float64 {
	view, scores := g.Transpose(), make([]float64, g.NumBottom())
	for _, i := range g.Neighbors(top) {
		for _, v := range view.Neighbors(int(i)) {
			for _, j := range g.Neighbors(int(v)) {
				degrees := float64(g.Degree(top) * view.Degree(int(i)) * g.Degree(int(v)))
				scores[j] += math.Pow(degrees, -alpha) * math.Pow(float64(view.Degree(int(j))), -beta)
			}
		}
	}
	return scores
}

func TestWalkIsTheSumOfPaths(t *testing.T) {
	g := fixture.Skewed(60, 40, 300, 1)
	for walk, exponents := range map[Walk][2]float64{{Plain: true}: {1, 0}, {Alpha: 0.7, Beta: 0.4}: {0.7, 0.4}} {
		scorer, row := fixture.Must(walk.Fit(t.Context(), g)), make([]float32, g.NumBottom())
		for top := range g.NumTop() {
			scorer.ScoreRows(row, []int32{int32(top)})
			for bottom, want := range sumOfPaths(g, top, exponents[0], exponents[1]) {
				if !walk.Plain && g.HasEdge(top, bottom) {
					continue // a node is not its own neighbor
				}
				if got := row[bottom]; math.Abs(float64(got)-want) > 1e-6 || scorer.Score(top, bottom) != got {
					t.Fatalf("%+v scores (%d, %d) as %v, want %v", walk, top, bottom, got, want)
				}
			}
		}
	}
}

func TestWalkListsAreThoseOfWholeRows(t *testing.T) {
	g := fixture.Skewed(200, 300, 500, 1)
	scorer, row := fixture.Must(Walk{}.Fit(t.Context(), g)), make([]float32, g.NumBottom())
	allowed := make([]bool, g.NumBottom())
	for bottom := range allowed {
		allowed[bottom] = bottom%3 > 0
	}
	options := embedding.TopNOptions{N: 30, Allowed: allowed}
	for top, list := range fixture.Must(embedding.TopN(t.Context(), scorer, g, g.TopNodes(), options)) {
		scorer.ScoreRows(row, []int32{int32(top)})
		want := ranking.NodesOf(ranking.Best(row, options.N, g.Neighbors(top), allowed))
		if got := ranking.NodesOf(list); !slices.Equal(got, want) {
			t.Fatalf("top node %d gets %v, want %v", top, got, want)
		}
	}
}
