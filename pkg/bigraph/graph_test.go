package bigraph_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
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
				if of[node.ID()] != component || size(component) != len(nodes) ||
					component > 0 && size(component-1) < len(nodes) {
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
		if got := g.Core(k); spell(got) != spell(want) || got.String() != want.String() {
			t.Fatalf("got %s, want %s", spell(got), spell(want))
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
		if spell(got) != want {
			t.Errorf("got %s, want %s", spell(got), want)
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
	g := fixture.Parse("1 2; 2 3; 3 1")
	if g.String() != "3 top nodes, 3 bottom nodes, 3 edges" || g.Components().Len() != 3 {
		t.Errorf("got %v in %d components", g, g.Components().Len())
	}
}

func TestIndexFindsEveryNameAndNoOther(t *testing.T) {
	for _, n := range []int{0, 1, 50_000} {
		names := bigraph.Numbered("n", n)
		for i := range n + 20 {
			if node, found := names.Index(fmt.Sprint("n", i)); found != (i < n) || found && node != i {
				t.Fatalf("name %d of %d: got %d, %v", i, n, node, found)
			}
		}
	}
}

func TestFind(t *testing.T) {
	names, err := fixture.Must(bigraph.NewNames([]string{"1", "2", "3", "Up", "Up "})).
		WithLabels([]string{"Up", "Heat (1995)", "Emma", "Emma", ""})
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
	_, err = names.Find(" Ema")
	unknown, ok := errors.AsType[*bigraph.UnknownNameError](err)
	if !ok || unknown.Name != "Ema" || !slices.Equal(unknown.Nearest, []string{"Emma", "Up", "1"}) {
		t.Errorf("got %#v", err)
	}
}

// listed is the edges that pass a test, each with its time, by the names of their ends.
func listed(g *bigraph.Graph, keep func(index int, edge bigraph.Edge) bool) (edges []string) {
	for index, edge := range g.Edges() {
		if keep == nil || keep(index, edge) {
			top, bottom := g.TopNames().Name(edge.Top), g.BottomNames().Name(edge.Bottom)
			edges = append(edges, fmt.Sprint(top, bottom, edge.Weight, g.Rows().Times[index]))
		}
	}
	return edges
}

func TestStepsOnManyEdgesKeepWeightsAndTimes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var list bigraph.EdgeList
	for i := range 100_000 { // one row is longer than a worker's share, and many are empty
		list.Top = append(list.Top, int32(7+i%2*rng.IntN(30_000)))
		list.Bottom = append(list.Bottom, rng.Int32N(200_000))
		list.Weights, list.Times = append(list.Weights, rng.Float32()), append(list.Times, float64(i))
	}
	g := fixture.Must(bigraph.FromEdges(bigraph.Numbered("t", 31_000), bigraph.Numbered("b", 200_000), list))
	check := func(step string, got *bigraph.Graph, keep func(int, bigraph.Edge) bool) {
		t.Helper()
		fixture.Must(bigraph.FromRows(got.TopNames(), got.BottomNames(), got.Rows()))
		if want := listed(g, keep); len(want) == 0 || !slices.Equal(listed(got, nil), want) {
			t.Errorf("%s: got %v, want %d edges", step, got, len(want))
		}
	}
	some := func(index int, edge bigraph.Edge) bool { return index < 1000 || edge.Top%3 > 0 && edge.Weight < 0.5 }
	check("filter", g.FilterEdges(some), some)

	thirds := func(n int) (nodes []int32) {
		for node := 1; node < n; node += 3 {
			nodes = append(nodes, int32(node))
		}
		return nodes
	}
	check("subgraph", g.Subgraph(thirds(g.NumTop()), thirds(g.NumBottom())),
		func(_ int, e bigraph.Edge) bool { return e.Top%3 == 1 && e.Bottom%3 == 1 })
	check("small subgraph", g.Subgraph(g.TopNodes()[100:200], thirds(g.NumBottom())),
		func(_ int, e bigraph.Edge) bool { return e.Top/100 == 1 && e.Bottom%3 == 1 })

	kept, held := g.Split(0.3, 1)
	check("kept", kept, func(_ int, e bigraph.Edge) bool { return !held.HasEdge(e.Top, e.Bottom) })
	check("held", held, func(_ int, e bigraph.Edge) bool { return !kept.HasEdge(e.Top, e.Bottom) })

	order, bottoms := g.TopNodes(), g.Transpose().TopNodes()
	slices.Reverse(order)
	slices.Reverse(bottoms)
	check("reversed twice", g.Subgraph(order, bottoms).Subgraph(order, bottoms), nil)
	swapped := g.Transpose()
	check("transposed twice", fixture.Must(swapped.Renamed(g.BottomNames(), g.TopNames())).Transpose(), nil)
}
