package structure_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"reflect"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/structure"
)

var law = model.ScaleFree(2.5, 16)

func ExampleCompare() {
	ctx := context.Background()
	planted := model.Spherical{N: 500, M: 500, Top: law, Bottom: law, Dim: 2, Beta: 5, MeanDegree: 16}
	g, _, err := planted.Sample(ctx, model.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	result, err := structure.Compare(ctx, g, structure.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s in %d dimensions, beta %.0f\n", result.Structure, result.Dim, result.Beta)
	fmt.Println("twins reproduce it:", result.Twins.Reproduced)
	// Output:
	// geometry in 2 dimensions, beta 5
	// twins reproduce it: true
}

func blockNetwork(t *testing.T, nodes, blocks int) *bigraph.Graph {
	t.Helper()
	planted := model.BlockModel{N: nodes, M: nodes, Top: law, Bottom: law, Blocks: blocks, Mixing: 0.2, MeanDegree: 16}
	return fixture.Must(planted.Sample(t.Context(), model.Options{Seed: 1})).Graph
}

// nested has a filled corner, and a stray edge for each node.
func nested(nodes int) *bigraph.Graph {
	var b bigraph.Builder
	for top := range nodes {
		b.AddEdge(fmt.Sprint(top), fmt.Sprint(top*top*31%nodes), 1)
		for bottom := 0; (top+1)*(bottom+1) < 3*nodes && bottom < nodes; bottom++ {
			b.AddEdge(fmt.Sprint(top), fmt.Sprint(bottom), 1)
		}
	}
	return fixture.Must(b.Graph())
}

func TestNetworksWithoutGeometryGetTheirOwnVerdict(t *testing.T) {
	for name, c := range map[string]struct {
		graph  *bigraph.Graph
		want   structure.Kind
		blocks int
	}{
		"blocks":        {blockNetwork(t, 500, 6), structure.Blocks, 6},
		"configuration": {blockNetwork(t, 500, 1), structure.Degrees, 0},
		"nested":        {nested(500), structure.Degrees, 0},
	} {
		r := fixture.Must(structure.Compare(t.Context(), c.graph, structure.Options{}))
		if r.Structure != c.want || r.Blocks != c.blocks || r.Dim != 0 || r.Map != nil {
			t.Errorf("%s: %v\n%+v", name, r, r.Models)
		} else if name != "nested" && !r.Twins.Reproduced {
			t.Errorf("%s: %+v", name, r.Twins)
		}
	}
}

func TestTinyAndFragmentedNetworksAreUndecided(t *testing.T) {
	graphs := fixture.Awkward()
	delete(graphs, "complete") // large enough for a verdict
	graphs["no edge"] = fixture.Parse("a; - x")
	graphs["tiny"] = fixture.Blocks(18, 28, 2, 6, 1)
	var b bigraph.Builder
	for number := range 100 {
		for _, edge := range fixture.Skewed(8, 8, 25, 1).Edges() {
			b.AddEdge(fmt.Sprint(number, "/", edge.Top), fmt.Sprint(number, "/", edge.Bottom), 1)
		}
	}
	graphs["copies"] = fixture.Must(b.Graph())
	for name, g := range graphs {
		r := fixture.Must(structure.Compare(t.Context(), g, structure.Options{}))
		if r.Structure != structure.Undecided || !strings.HasPrefix(r.Verdict, "Undecided") || r.Twins != nil {
			t.Errorf("%s: %v", name, r)
		}
	}
}

func TestRigidNetworksAreNotGeometric(t *testing.T) {
	for name, shape := range map[string][2]int{"complete": {26, 26}, "star": {1, 700}} {
		var b bigraph.Builder
		for pair := range shape[0] * shape[1] {
			b.AddEdge(fmt.Sprint(pair%shape[0]), fmt.Sprint(pair/shape[0]), 1)
		}
		r := fixture.Must(structure.Compare(t.Context(), fixture.Must(b.Graph()), structure.Options{}))
		if r.Structure == structure.Geometry || r.Structure == structure.Blocks || strings.Contains(r.Verdict, "NaN") {
			t.Errorf("%s: %v", name, r)
		}
	}
}

func TestTheResultIsTheSameOnAnyNumberOfThreads(t *testing.T) {
	g := blockNetwork(t, 60, 2)
	run := func() *structure.Result { return fixture.Must(structure.Compare(t.Context(), g, structure.Options{})) }
	if one := fixture.WithThreads(1, run); len(one.Models) == 0 || !reflect.DeepEqual(one, fixture.WithThreads(3, run)) {
		t.Error("the result depends on the number of threads")
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options := structure.Options{Progress: func(stage string, _, _ int) {
		if strings.Contains(stage, "geometry") {
			cancel()
		}
	}}
	if _, err := structure.Compare(ctx, blockNetwork(t, 100, 2), options); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
