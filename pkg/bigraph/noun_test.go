package bigraph_test

import (
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

func TestNounsLastThroughGraphSteps(t *testing.T) {
	plain := fixture.Parse("a x; a y; b x; b y; c z 2")
	g := fixture.Must(plain.Renamed(plain.TopNames().WithNoun("users"), plain.BottomNames().WithNoun("films")))
	kept, _ := g.Split(0.5, 1)
	labeled := fixture.Must(g.TopNames().WithLabels([]string{"A", "B", "C"}))
	for step, got := range map[string]*bigraph.Graph{
		"core":       g.Core(2),
		"split":      kept,
		"unweighted": g.Unweighted(),
		"union":      fixture.Must(bigraph.Union(plain, g)),
		"align":      fixture.Must(bigraph.Align(plain, g))[0],
		"labels":     fixture.Must(g.Renamed(labeled, g.BottomNames())),
	} {
		if got.TopNames().Noun() != "users" || got.Transpose().TopNames().Noun() != "films" {
			t.Errorf("%s: the sides are %q and %q", step, got.TopNames().Noun(), got.BottomNames().Noun())
		}
	}
}
