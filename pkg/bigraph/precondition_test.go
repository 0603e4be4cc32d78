package bigraph_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

func TestAppendingToAViewLeavesTheGraphAlone(t *testing.T) {
	// The repeated edge and the spare capacity leave room behind every array.
	g := fixture.Parse("a x 2; a x 1; b y 5; c z 7")
	kinds := append(make([]string, 0, 8), "p", "q", "r")
	names := fixture.Must(g.TopNames().WithLabels(kinds, bigraph.Attribute{Name: "kind", Values: kinds}))
	kinds[0] = "changed"
	components := g.Components()
	tops, bottoms := components.Members(0)
	rows, swapped, values := g.Rows(), g.Transpose(), names.Attributes()[0].Values

	_, _ = append(g.Neighbors(0), 2), append(g.Weights(0), 9)
	if got := spell(g); got != "a x 3; b y 5; c z 7" || names.Label(0) != "p" || values[0] != "p" {
		t.Errorf("the graph became %q, with label %q and attribute %q", got, names.Label(0), values[0])
	}
	for view, spare := range map[string]int{
		"transposed row": spareOf(swapped.Neighbors(0)), "all neighbors": spareOf(rows.Neighbors),
		"all weights": spareOf(rows.Weights), "offsets": spareOf(rows.Offsets), "values": spareOf(values),
		"top members": spareOf(tops), "bottom members": spareOf(bottoms), "top components": spareOf(components.Top),
	} {
		if spare > 0 {
			t.Errorf("%s: an append would write into shared memory", view)
		}
	}
}

func spareOf[T any](view []T) int { return cap(view) - len(view) }

func TestSubgraphTakesNodesInAnyOrder(t *testing.T) {
	const edges = "a x 1; a y 2; a z 3; b x 4; c y 5; c z 6"
	g := fixture.Parse(edges)
	for want, nodes := range map[string][2][]int32{
		"c z 6; a z 3; a x 1":                      {{2, 0}, {2, 0}},
		"a z 3; a y 2; a x 1; b x 4; c z 6; c y 5": {{0, 1, 2}, {2, 1, 0}},
		"c y 5; c z 6; b x 4; a x 1; a y 2; a z 3": {{2, 1, 0}, {0, 1, 2}},
	} {
		sub := g.Subgraph(nodes[0], nodes[1])
		if spell(sub) != want || spell(g) != edges {
			t.Errorf("got %q of %q, want %q", spell(sub), spell(g), want)
		}
		for _, edge := range sub.Edges() {
			if !sub.HasEdge(edge.Top, edge.Bottom) {
				t.Errorf("%q denies its edge %v", want, edge)
			}
		}
	}
}

func TestMistakesPanicWithTheirCause(t *testing.T) {
	g := fixture.Parse("a x; a y; b x")
	reweigh := func(weight float64) func() {
		return func() { g.Reweighted(func(bigraph.Edge) float32 { return float32(weight) }) }
	}
	for want, mistake := range map[string]func(){
		`"a" and "x" comes to -1`:       reweigh(-1),
		"comes to +Inf":                 reweigh(math.Inf(1)),
		"comes to NaN":                  reweigh(math.NaN()),
		"top node 0 is listed twice":    func() { g.Subgraph([]int32{0, 0}, []int32{0, 1}) },
		"bottom node 1 is listed twice": func() { g.Subgraph(nil, []int32{1, 0, 1}) },
		"no bottom node 2":              func() { g.Subgraph([]int32{0, 1}, []int32{0, 2}) },
		"no top node -1":                func() { g.Subgraph([]int32{-1}, nil) },
		"hold out is 20":                func() { g.Split(20, 1) },
		"hold out is NaN":               func() { g.Split(math.NaN(), 1) },
		"cannot have -1 nodes":          func() { bigraph.Numbered("", -1) },
		"row index out of range":        func() { g.Matrix().At(2, 0) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %s, want a panic with %s", got, want)
				}
			}()
			mistake()
		}()
	}
}

func TestNewNamesRefusesDuplicates(t *testing.T) {
	_, err := bigraph.NewNames([]string{"a", "b", "", "b"})
	if want := `nodes 1 and 3 are both named "b"`; !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestFromRowsRefusesBadRows(t *testing.T) {
	offsets, neighbors := []int64{0, 2}, []int32{0, 1}
	for name, rows := range map[string]bigraph.Rows{
		"no offsets":  {},
		"unsorted":    {Offsets: offsets, Neighbors: []int32{1, 0}},
		"negative":    {Offsets: offsets, Neighbors: []int32{-1, 0}},
		"outside":     {Offsets: offsets, Neighbors: []int32{0, 2}},
		"few weights": {Offsets: offsets, Neighbors: neighbors, Weights: []float32{1}},
		"bad weight":  {Offsets: offsets, Neighbors: neighbors, Weights: []float32{1, -1}},
		"bad time":    {Offsets: offsets, Neighbors: neighbors, Times: []float64{1, math.NaN()}},
	} {
		if _, err := bigraph.FromRows(bigraph.Numbered("", 1), bigraph.Numbered("", 2), rows); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
