package similar_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/similar"
)

func listsOf(t *testing.T, g *bigraph.Graph, nodes []int32, n int) [][]embedding.Scored {
	t.Helper()
	return fixture.Must(similar.NewIndex(g, bigraph.Top).Lists(t.Context(), nodes, similar.Options{N: n}))
}

// namesLike lists the n top nodes that are most like one.
func namesLike(t *testing.T, g *bigraph.Graph, name string, n int) string {
	t.Helper()
	node := []int32{int32(fixture.Must(g.TopNames().Find(name)))}
	var names []string
	for _, other := range listsOf(t, g, node, n)[0] {
		names = append(names, g.TopNames().Name(other.Node))
	}
	return strings.Join(names, " ")
}

func TestANodeOnALongTailGetsItsOwnNeighbors(t *testing.T) {
	if got := namesLike(t, fixture.Awkward()["path"], "t40", 10); got != "t39 t41 t38 t42" {
		t.Errorf("got %s", got)
	}
}

// Each of the small items has its one user in common with the hit, and the sequel has three of its twelve.
func TestAHitsNeighborsHaveEvidence(t *testing.T) {
	var edges []string
	for user := range 30 {
		edges = append(edges, fmt.Sprint("hit u", user), fmt.Sprintf("small%d u%[1]d", user))
	}
	for user := 27; user < 39; user++ {
		edges = append(edges, fmt.Sprint("sequel u", user))
	}
	if got := namesLike(t, fixture.Parse(strings.Join(edges, ";")), "hit", 1); got != "sequel" {
		t.Errorf("got %s", got)
	}
}

func TestACompleteMatrixGoesByItsWeights(t *testing.T) {
	g := fixture.Parse("a x 9; a y 1; a z 1; b x 1; b y 9; b z 2;" +
		"large x 30; large y 30; large z 30; c x 4; c y 0.5; c z 0.5")
	if got := namesLike(t, g, "a", 3); got != "c large b" {
		t.Errorf("got %s", got)
	}
}

func TestOneHugeWeightChangesLittle(t *testing.T) {
	clean := fixture.Must(dataset.Load(t.Context(), "languages"))
	austria := fixture.Must(clean.TopNames().Find("Austria"))
	german := fixture.Must(clean.BottomNames().Find("de"))
	spoiled := clean.Reweighted(func(e bigraph.Edge) float32 {
		if e.Top == austria && e.Bottom == german {
			return 99999999
		}
		return e.Weight
	})
	for _, g := range []*bigraph.Graph{clean, spoiled} {
		if got := namesLike(t, g, "Austria", 1) + " " + namesLike(t, g, "Peru", 1); got != "DE BO" {
			t.Errorf("got %s", got)
		}
	}
}

func TestAListDependsOnNothingElse(t *testing.T) {
	g := fixture.Blocks(500, 400, 5, 6, 1)
	all := fixture.WithThreads(3, func() [][]embedding.Scored { return listsOf(t, g, g.TopNodes(), 30) })
	for top := int32(0); top < 500; top += 50 {
		alone := fixture.WithThreads(1, func() []embedding.Scored { return listsOf(t, g, []int32{top}, 5)[0] })
		if !reflect.DeepEqual(alone, all[top][:5]) {
			t.Errorf("node %d has %v alone, and %v among all", top, alone, all[top][:5])
		}
	}
}

func TestALongListHoldsEveryMatch(t *testing.T) {
	if list := listsOf(t, fixture.Blocks(100, 1, 1, 1, 1), []int32{0}, 1000)[0]; len(list) != 99 {
		t.Errorf("got %d of the 99 others", len(list))
	}
}

func TestAwkwardGraphs(t *testing.T) {
	for name, g := range fixture.Awkward() {
		for top, list := range listsOf(t, g, g.TopNodes(), 0) {
			wrong := func(other embedding.Scored) bool {
				return other.Node == top || g.Degree(other.Node) == 0 || !(other.Score > 0 && other.Score <= 1)
			}
			shared := func(bottom int32) bool { return g.Transpose().Degree(int(bottom)) > 1 }
			shares := slices.ContainsFunc(g.Neighbors(top), shared)
			if slices.ContainsFunc(list, wrong) || shares != (len(list) > 0) {
				t.Errorf("%s: node %d has the list %v", name, top, list)
			}
		}
	}
}

func TestBadRequests(t *testing.T) {
	g := fixture.Parse("a x; b x")
	lists := func(ctx context.Context, side bigraph.Side, node int32, n int) error {
		_, err := similar.NewIndex(g, side).Lists(ctx, []int32{node}, similar.Options{N: n})
		return err
	}
	ctx, cancel := context.WithCancel(t.Context())
	if lists(ctx, 7, 0, 0) == nil || lists(ctx, bigraph.Bottom, 1, 0) == nil || lists(ctx, bigraph.Top, 0, -1) == nil {
		t.Error("a bad side, node or length was accepted")
	}
	cancel()
	if err := lists(ctx, bigraph.Top, 0, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestCosinesMatchThePlainLoop(t *testing.T) {
	const nodes = 300
	g, angle := fixture.Blocks(nodes, 2, 1, 1, 1), func(node int) float64 { return float64(node*node) / 3e4 }
	vectors := embedding.Matrix{Rows: nodes, Cols: 2}
	for node := range nodes { // the first has length 0
		sin, cos := math.Sincos(angle(node))
		vectors.Data = append(vectors.Data, float32(float64(node)*cos), float32(float64(node)*sin))
	}
	model := &embedding.Model{Graph: g, Scorer: &embedding.Embedding{
		Top: vectors, Bottom: embedding.Matrix{Rows: 2, Cols: 2, Data: make([]float32, 4)},
	}}
	lists := fixture.Must(similar.ByCosine(t.Context(), model, bigraph.Top, g.TopNodes(), similar.Options{N: nodes}))
	for node, list := range lists {
		if want := min(node, 1) * (nodes - 2); len(list) != want {
			t.Fatalf("node %d has %d others, want %d", node, len(list), want)
		}
		for _, other := range list {
			if want := math.Cos(angle(node) - angle(other.Node)); math.Abs(float64(other.Score)-want) > 1e-5 {
				t.Fatalf("nodes %d and %d have the cosine %v, want %v", node, other.Node, other.Score, want)
			}
		}
	}
}

func Example() {
	ctx := context.Background()
	g := fixture.Must(dataset.Load(ctx, "languages"))
	peru := fixture.Must(g.TopNames().Find("Peru"))
	lists, err := similar.NewIndex(g, bigraph.Top).Lists(ctx, []int32{int32(peru)}, similar.Options{N: 2})
	if err != nil {
		panic(err)
	}
	for _, other := range lists[0] {
		fmt.Println(g.TopNames().Label(other.Node))
	}
	// Output:
	// Bolivia
	// Ecuador
}
