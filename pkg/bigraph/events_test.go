package bigraph_test

import (
	"fmt"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

func TestAGraphKeepsItsEvents(t *testing.T) {
	names := fixture.Parse("a x; b y")
	g := fixture.Must(bigraph.FromEdges(names.TopNames(), names.BottomNames(), bigraph.EdgeList{
		Top: []int32{0, 1, 0, 0}, Bottom: []int32{1, 1, 0, 1}, Weights: []float32{2, 3, 4, 5}, Times: []float64{9, 2, 3, 4},
	}))
	early := func(g *bigraph.Graph) *bigraph.Graph {
		return g.FilterEvents(func(index int) bool { return g.Events().Times[index] < 9 })
	}
	heavy := func(_ int, e bigraph.Edge) bool { return e.Weight > 5 }
	for _, c := range []struct {
		name string
		g    *bigraph.Graph
		want string // the edges' weights and times, and the events' times
	}{
		{"whole", g, "[4 7 3] [3 4 2] [3 9 4 2]"},
		{"early", early(g), "[4 5 3] [3 4 2] [3 4 2]"},
		{"unweighted", g.Unweighted(), "[] [3 4 2] [3 9 4 2]"},
		{"unweighted and early", early(g.Unweighted()), "[] [3 4 2] [3 4 2]"},
		{"reweighted", g.Reweighted(func(e bigraph.Edge) float32 { return e.Weight + 1 }), "[5 8 4] [3 4 2] [3 9 4 2]"},
		{"filtered", g.FilterEdges(heavy), "[7] [4] [9 4]"},
		{"subgraph", g.Subgraph([]int32{1, 0}, []int32{1}), "[3 7] [2 4] [2 9 4]"},
		{"transposed", g.Transpose(), "[4 7 3] [3 4 2] [3 9 4 2]"},
		{"aligned", fixture.Must(bigraph.Align(g.Unweighted(), names))[0], "[] [3 4 2] [3 9 4 2]"},
		{"united", fixture.Must(bigraph.Union(g.Unweighted(), early(g))), "[5 6 4] [3 4 2] [3 3 9 4 4 2 2]"},
	} {
		if got := fmt.Sprint(c.g.Rows().Weights, c.g.Rows().Times, c.g.Events().Times); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
