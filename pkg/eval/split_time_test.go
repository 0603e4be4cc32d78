package eval

import (
	"errors"
	"fmt"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

// timed makes each edge's weight its time too.
func timed(edges string) *bigraph.Graph {
	g := fixture.Parse(edges)
	rows := g.Rows()
	for _, edge := range g.Edges() {
		rows.Times = append(rows.Times, float64(edge.Weight))
	}
	return fixture.Must(bigraph.FromRows(g.TopNames(), g.BottomNames(), rows))
}

func weightsOf(g *bigraph.Graph) string { return fmt.Sprint(g.Rows().Weights) }

func TestSplitByTimeKeepsEqualTimesTogether(t *testing.T) {
	g := timed("a x 5; a y 2; b x 3; b y 3; c x 3")
	for share, want := range map[float64]string{
		0.01: "[5]", 0.4: "[5]", 0.6: "[5 3 3 3]", 0.99: "[5 3 3 3]",
	} {
		if _, held, err := splitByTime(g, share); err != nil || weightsOf(held) != want {
			t.Errorf("share %v: held %q (%v), want %q", share, weightsOf(held), err, want)
		}
	}
	if _, _, err := splitByTime(timed("a x 2; b x 2"), 0.5); err == nil {
		t.Error("edges of one time were split")
	}
}

func TestSplitLastLeavesEveryNodeAnEdge(t *testing.T) {
	_, held, err := splitLast(timed("a x 5; a y 2; lone; b x 3; b y 3; c x 9"))
	if want := "[5 3]"; err != nil || !held.HasEdge(2, 1) || weightsOf(held) != want {
		t.Errorf("held %q (%v), want %q", weightsOf(held), err, want)
	}
}

func TestSplitsByTimeNeedTimes(t *testing.T) {
	g := fixture.Parse("a x; a y")
	_, _, byTime := splitByTime(g, 0.5)
	_, _, last := splitLast(g)
	if !errors.Is(byTime, bigraph.ErrNoTimes) || !errors.Is(last, bigraph.ErrNoTimes) {
		t.Errorf("got %v and %v", byTime, last)
	}
}

func TestASplitByTimeDividesTheEventsOfAPair(t *testing.T) {
	names := fixture.Parse("a x; a y")
	g := fixture.Must(bigraph.FromEdges(names.TopNames(), names.BottomNames(), bigraph.EdgeList{
		Top: []int32{0, 0, 0, 0}, Bottom: []int32{0, 0, 1, 0}, Weights: []float32{2, 3, 4, 50}, Times: []float64{1, 2, 3, 4},
	}))
	split := fixture.Must(Splits(g, SplitOptions{Holdout: ByTime, Share: 0.5}))[0]
	if got := weightsOf(split.Train) + weightsOf(split.Test) + weightsOf(split.WithRepeats); got != "[5][4][50 4]" {
		t.Errorf("the weights of Train, Test and WithRepeats are %s", got)
	}
	scorer := fixture.Must(Popularity.Fit(t.Context(), split.Train))
	if got := fixture.Must(Rank(t.Context(), scorer, split, RankOptions{N: 1, ShowSeen: true})); got.Recall != 0.5 {
		t.Errorf("listing the repeat has recall %v, want 0.5", got.Recall)
	}
}
