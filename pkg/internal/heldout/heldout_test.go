package heldout

import (
	"context"
	"math"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

// groupScorer favors a top node's own group of fixture.Blocks by a factor.
type groupScorer struct {
	bottoms, groups int
	factor          float32
}

func (s groupScorer) ScoreRows(dst []float32, tops []int32) {
	for at := range dst {
		dst[at] = 1
		if int(tops[at/s.bottoms])%s.groups == at%s.bottoms%s.groups {
			dst[at] = s.factor
		}
	}
}

func TestFoldsHoldOutEachEdgeOnce(t *testing.T) {
	g, held := fixture.Blocks(50, 50, 1, 30, 1), 0
	for number := range Folds {
		f := newFold(g, number, 1)
		held += f.test.NumEdges()
		for _, edge := range f.test.Edges() {
			if f.Train.HasEdge(edge.Top, edge.Bottom) {
				t.Fatalf("fold %d trains on %v", number, edge)
			}
		}
	}
	if held != g.NumEdges() {
		t.Errorf("%d of %d edges were held out", held, g.NumEdges())
	}
}

// A share of 0.925 of the edges lies within one of four groups. The best factor is 37, and the nearest 3³.
func TestSearchFindsTheBestSize(t *testing.T) {
	family := NewContest(fixture.Blocks(600, 600, 4, 20, 1), 1).Family(
		func(_ context.Context, train *bigraph.Graph, size int) (Scorer, error) {
			return groupScorer{train.NumBottom(), 4, float32(math.Pow(3, float64(size)))}, nil
		})
	if err := family.Search(t.Context(), 1, 16); err != nil {
		t.Fatal(err)
	}
	if err := family.Settle(t.Context()); err != nil || family.Best().Size != 3 {
		t.Errorf("got size %d, and error %v", family.Best().Size, err)
	}
	gain, stdErr := family.Best().Scores.Over(fixture.Must(family.Try(t.Context(), 0)).Scores)
	if want := 0.925*math.Log2(0.9/0.25) + 0.075*math.Log2(0.1/0.75); math.Abs(gain-want) > 0.2 || stdErr < 0.01 || stdErr > 0.08 {
		t.Errorf("the gain is %.3f ± %.3f, want about %.3f", gain, stdErr, want)
	}
}
