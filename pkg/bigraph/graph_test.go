package bigraph_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

func anyGraph(t *rapid.T) *bigraph.Graph {
	m := mat.NewDense(rapid.IntRange(1, 14).Draw(t, "tops"), rapid.IntRange(1, 14).Draw(t, "bottoms"), nil)
	m.Apply(func(_, _ int, _ float64) float64 { return float64(max(0, rapid.IntRange(-9, 3).Draw(t, "weight"))) }, m)
	g, err := bigraph.FromMatrix(m)
	if err != nil || !mat.Equal(g.Matrix(), m) || !mat.Equal(g.Matrix().T(), m.T()) {
		t.Fatalf("the graph or its transpose differs from its matrix (%v)", err)
	}
	return g
}

func text(g *bigraph.Graph) string {
	var edges []string
	for _, edge := range g.Edges() {
		edges = append(edges, fmt.Sprint(g.TopNames().Name(edge.Top), " ", g.BottomNames().Name(edge.Bottom), " ", edge.Weight))
	}
	return strings.Join(edges, "; ")
}

func TestComponentsAreGonums(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := anyGraph(t)
		got, want := g.Components(), topo.ConnectedComponents(g.Undirected())
		if got.Len() != len(want) {
			t.Fatalf("%d components, want %d", got.Len(), len(want))
		}
		of, size := slices.Concat(got.Top, got.Bottom), func(component int32) int {
			tops, bottoms := got.Members(int(component))
			return len(tops) + len(bottoms)
		}
		for _, nodes := range want {
			component := of[nodes[0].ID()]
			for _, node := range nodes {
				if of[node.ID()] != component || size(component) != len(nodes) || component > 0 && size(component-1) < len(nodes) {
					t.Fatalf("the components are %v, want %v with the largest first", of, want)
				}
			}
		}
	})
}

func TestCoreIsRepeatedThresholding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, k := anyGraph(t), rapid.IntRange(0, 4).Draw(t, "k")
		want := g
		for range g.NumTop() + g.NumBottom() {
			want = want.Threshold(k, k)
		}
		if got := g.Core(k); text(got) != text(want) || got.String() != want.String() {
			t.Fatalf("got %s, want %s", text(got), text(want))
		}
	})
}

func TestSteps(t *testing.T) {
	g := fixture.Parse("a x 0; a y 4; b x 2; c z")
	for want, got := range map[string]*bigraph.Graph{
		"a x 1; a y 4; b x 2; c z 1": g.Positive(),
		"a x 1; a y 1; b x 1; c z 1": g.Unweighted(),
		"a x 0; a y 4":               g.Threshold(2, 1),
		"a y 4; b x 2":               g.FilterEdges(func(_ int, edge bigraph.Edge) bool { return edge.Weight > 1 }),
		"x a 0; x b 2; y a 4; z c 1": g.From(bigraph.Bottom),
	} {
		if text(got) != want {
			t.Errorf("got %s, want %s", text(got), want)
		}
	}
	if got := fmt.Sprint(g.Degrees(bigraph.Top), g.Threshold(2, 1).Degrees(bigraph.Bottom)); got != "[2 1 1] [1 1 0]" {
		t.Errorf("the degrees are %s", got)
	}
	if _, length := path.DijkstraFrom(simple.Node(1), g.Undirected()).To(3 + 1); length != 6 {
		t.Errorf("the path from b to y has length %v, want 6", length)
	}
}

func TestTheSidesHaveTheirOwnNames(t *testing.T) {
	if g := fixture.Parse("1 2; 2 3; 3 1"); g.String() != "3 top nodes, 3 bottom nodes, 3 edges" || g.Components().Len() != 3 {
		t.Errorf("got %v in %d components", g, g.Components().Len())
	}
}

func TestFind(t *testing.T) {
	names, err := bigraph.NewNames([]string{"1", "2", "3", "Up", "Up "}).WithLabels([]string{"Up", "Heat (1995)", "Emma", "Emma", ""})
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"Up":            "3 <nil>",
		"Up ":           "4 <nil>",
		"Ema":           `0 no node is named "Ema": the nearest names are "Emma", "Up", "1"`,
		"\tHeat (1995)": "1 <nil>",
		"Emma":          `0 "Emma" labels several nodes: use one of the names "3", "Up"`,
		"heat":          `0 no node is named "heat": the nearest names are "Heat (1995)"`,
	} {
		if node, err := names.Find(name); !strings.HasPrefix(fmt.Sprint(node, err), want) {
			t.Errorf("%q: got %d, %v; want %s", name, node, err, want)
		}
	}
}
