package bigraph_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

// spell writes edges as fixture.Parse reads them.
func spell(g *bigraph.Graph) string {
	var edges []string
	for _, e := range g.Edges() {
		edges = append(edges, fmt.Sprint(g.TopNames().Name(e.Top), " ", g.BottomNames().Name(e.Bottom), " ", e.Weight))
	}
	return strings.Join(edges, "; ")
}

// weightsAsTimes makes each edge's weight its time too.
func weightsAsTimes(t *testing.T, edges string) *bigraph.Graph {
	t.Helper()
	g := fixture.Parse(edges)
	rows := g.Rows()
	for _, e := range g.Edges() {
		rows.Times = append(rows.Times, float64(e.Weight))
	}
	g, err := bigraph.FromRows(g.TopNames(), g.BottomNames(), rows)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestSplitPutsARepeatedPairInOnePart(t *testing.T) {
	g := fixture.Parse(strings.Repeat("a x;", 10) + "a y; b x")
	for seed := range uint64(20) {
		kept, held := g.Split(0.5, seed)
		whole, err := bigraph.Union(kept, held)
		if err != nil || spell(whole) != "a x 10; a y 1; b x 1" || kept.NumEdges() != 1 || held.NumEdges() != 2 {
			t.Fatalf("seed %d: kept %q and held %q (%v)", seed, spell(kept), spell(held), err)
		}
	}
}

func TestSplitIsUniformAndSeeded(t *testing.T) {
	const seeds, share = 4000, 0.4
	g := fixture.Parse("a x; a y; a z; b x; c y")
	counts := map[bigraph.Edge]float64{}
	for seed := range uint64(seeds) {
		_, held := g.Split(share, seed)
		if _, again := g.Split(share, seed); spell(again) != spell(held) {
			t.Fatalf("seed %d gave two splits", seed)
		}
		for _, e := range held.Edges() {
			counts[e]++
		}
	}
	fourSigma := 4 * math.Sqrt(share*(1-share)/seeds)
	for _, e := range g.Edges() {
		if got := counts[e] / seeds; math.Abs(got-share) > fourSigma {
			t.Errorf("%v was held out with frequency %.3f, want %v", e, got, share)
		}
	}
}

func TestAlignMatchesNodesByName(t *testing.T) {
	second := fixture.Parse("c z 3; a y 2")
	kind := bigraph.Attribute{Name: "kind", Values: []string{"p", "q"}}
	labeled, _ := second.BottomNames().WithLabels([]string{"Zed", "Wye"}, kind)
	second, _ = second.Renamed(second.TopNames(), labeled)
	parts, err := bigraph.Align(fixture.Parse("a x; b y"), second)
	if err != nil {
		t.Fatal(err)
	}
	if got := spell(parts[1]); got != "a y 2; c z 3" || parts[0].NumTop() != 3 || parts[0].NumBottom() != 3 {
		t.Errorf("got %v and %q", parts[0], got)
	}
	names := parts[0].BottomNames()
	if names.Label(0) != "x" || names.Label(1) != "Wye" ||
		!slices.Equal(names.Attributes()[0].Values, []string{"", "q", "p"}) {
		t.Errorf("labels %q, %q and attributes %v", names.Label(0), names.Label(1), names.Attributes())
	}
}

func TestUnionInventsNoTimes(t *testing.T) {
	whole, err := bigraph.Union(weightsAsTimes(t, "a x 5"), fixture.Parse("b x"))
	if err != nil || whole.Rows().Times != nil {
		t.Errorf("times %v (%v), want none", whole.Rows().Times, err)
	}
}
