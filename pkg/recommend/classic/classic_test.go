package classic

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

func allScores(s embedding.Scorer, g *bigraph.Graph) linalg.Matrix {
	scores := linalg.NewMatrix(g.NumTop(), g.NumBottom())
	s.ScoreRows(scores.Data, g.TopNodes())
	return scores
}

func TestEASEIsItsFormulaFromEitherSide(t *testing.T) {
	const lambda = 5
	tall := fixture.Skewed(260, 150, 2000, 1).Unweighted() // more than one pivot block
	for _, g := range []*bigraph.Graph{tall, tall.Transpose()} {
		x := mat.NewDense(g.NumTop(), g.NumBottom(), nil)
		for _, edge := range g.Edges() {
			x.Set(edge.Top, edge.Bottom, 1)
		}
		var p, want mat.Dense
		p.Mul(x.T(), x)
		for i := range g.NumBottom() {
			p.Set(i, i, p.At(i, i)+lambda)
		}
		if err := p.Inverse(&p); err != nil {
			t.Fatal(err)
		}
		want.Mul(x, &p)
		want.Apply(func(i, j int, v float64) float64 { return x.At(i, j) - v/p.At(j, j) }, &want)
		if !mat.EqualApprox(allScores(fixture.Must(EASE{Lambda: lambda}.Fit(t.Context(), g)), g), &want, 1e-3) {
			t.Errorf("on %v, the scores differ from the formula", g)
		}
	}
}

func TestTrendingHalvesWithAge(t *testing.T) {
	names := fixture.Parse("a x; b y")
	g := fixture.Must(bigraph.FromEdges(names.TopNames(), names.BottomNames(), bigraph.EdgeList{
		Top: []int32{0, 1, 0, 0}, Bottom: []int32{0, 0, 1, 1}, Times: []float64{10, 20, 0, 30},
	}))
	got := allScores(fixture.Must(Trending{HalfLife: 10}.Fit(t.Context(), g)), g).Row(0)
	if want := []float32{0.25 + 0.5, 1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEachIsTheSameFromItsFileAndFiniteOnAwkwardGraphs(t *testing.T) {
	graphs := fixture.Awkward()
	graphs["large enough to tune on"] = fixture.Blocks(300, 100, 4, 10, 1)
	for name, g := range graphs {
		for _, method := range []embedding.Method{Walk{}, EASE{}, EASE{Nodes: 1}, Trending{}} {
			fitted := fixture.Must(embedding.Fit(t.Context(), g, method))
			var file bytes.Buffer
			if err := fitted.Encode(&file); err != nil {
				t.Fatal(err)
			}
			loaded := fixture.Must(embedding.Decode(bytes.NewReader(file.Bytes()), int64(file.Len())))
			scores := allScores(fitted.Scorer, g).Data
			if !linalg.Finite(scores) || !slices.Equal(scores, allScores(loaded.Scorer, g).Data) {
				t.Errorf("%s, %s: the scores are not finite, or differ after loading", name, method.Name())
			}
		}
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for _, method := range []embedding.Method{
		Walk{Alpha: -1}, Walk{Beta: math.NaN()}, Walk{Neighbors: -1}, EASE{Lambda: 0.1}, EASE{Nodes: -1},
		Trending{HalfLife: -1},
	} {
		if _, err := method.Fit(t.Context(), fixture.Parse("a x")); err == nil {
			t.Errorf("%+v was taken", method)
		}
	}
}
