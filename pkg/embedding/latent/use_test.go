package latent_test

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/latent"
	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/model/theory"
	"github.com/twomode-go/twomode/pkg/recommend/classic"
)

func TestTwinsResembleAPlantedNetwork(t *testing.T) {
	m := infer(t, plant(t, 1000, scaleFree, poisson, 2).Graph)
	v := fixture.Must(m.Validate(t.Context(), latent.ValidateOptions{}))
	for _, measure := range v.Measures {
		if !(math.Abs(measure.Twins/measure.Observed-1) < 0.2 && measure.StdDev > 0) {
			t.Errorf("%+v", measure)
		}
	}
	checked := 0
	for i, point := range v.Connection.Observed {
		if want := v.Connection.Model[i].Y; want*point.Count > 100 {
			if checked++; math.Abs(point.Y/want-1) > 0.3 {
				t.Errorf("at x = %.3g, a share of %.3g is joined, and the model has %.3g", point.X, point.Y, want)
			}
		}
	}
	if checked < 10 {
		t.Errorf("only %d bins are well filled", checked)
	}
	for _, curves := range []latent.Curves{v.Top.Degrees, v.Top.CommonNeighbors, v.Top.Clustering, v.Bottom.CommonNeighbors} {
		if ratio := curves.Model.At(4) / curves.Observed.At(4); !(math.Abs(ratio-1) < 0.25) {
			t.Errorf("the twins have %v, and the network %v", curves.Model, curves.Observed)
		}
	}
}

func TestATwinKeepsNamesAndComponents(t *testing.T) {
	g := fixture.Parse("lone; a x; a y; b x; b z; c y; d w; e w")
	m := infer(t, g)
	twin := fixture.Must(m.Twin(t.Context(), model.Options{}))
	if twin.TopNames() != g.TopNames() || twin.Degree(0) != 0 || !slices.Equal(twin.Transpose().Neighbors(3), []int32{4, 5}) {
		t.Errorf("got %+v", twin.Rows())
	}
}

func TestTwinsOfASmallComponentFollowTheMap(t *testing.T) {
	const twins = 1000
	m := infer(t, plant(t, 12, model.Constant(4), model.Constant(4), 2).Graph)
	var counts [12][12]float64
	for seed := range uint64(twins) {
		for _, edge := range fixture.Must(m.Twin(t.Context(), model.Options{Seed: seed})).Edges() {
			counts[edge.Top][edge.Bottom]++
		}
	}
	for top, row := range counts {
		for bottom, count := range row {
			if want := m.Probability(top, bottom); math.Abs(count/twins-want) > 0.07 {
				t.Errorf("pair %d, %d is joined in %v of %d twins, with a chance of %.3f", top, bottom, count, twins, want)
			}
		}
	}
}

func TestMethodRanksHeldOutEdges(t *testing.T) {
	g, _ := plantSphere(t, 500, 3, 7.5, 15)
	v := eval.NewValidation(g, eval.ValidationOptions{})
	ndcg := func(scorer embedding.Scorer) float64 {
		return fixture.Must(eval.Rank(t.Context(), scorer, v.Split, eval.RankOptions{})).NDCG
	}
	walk := ndcg(fixture.Must(classic.Walk{Plain: true}.Fit(t.Context(), v.Train)))
	if ours := ndcg(fixture.Must(latent.Method{Chains: 1}.Fit(t.Context(), v.Train))); ours <= walk {
		t.Errorf("NDCG is %.3f, and %.3f by a walk", ours, walk)
	}
	popularity := ndcg(fixture.Must(eval.Popularity.Fit(t.Context(), v.Train)))
	for _, dim := range []int{1, 3} {
		if ours := ndcg(fixture.Must(latent.Infer(t.Context(), v.Train, latent.Options{Dim: dim})).Scorer()); ours < 1.5*popularity {
			t.Errorf("NDCG is %.3f by a map of dimension %d, and %.3f by popularity", ours, dim, popularity)
		}
	}
}

// circleMethod stores a circle's own scorer, as release 0.1.0 did.
type circleMethod struct{ latent.Method }

func (circleMethod) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	m, err := latent.Infer(ctx, g, latent.Options{})
	if err != nil {
		return nil, err
	}
	return m.Scorer(), nil
}

func TestScoresSurviveTheModelFile(t *testing.T) {
	graphs := fixture.Awkward()
	for seed := range 60 { // so small that the likelihood may have no peak
		graphs[fmt.Sprint("tiny ", seed)] = fixture.Skewed(2+seed%5, 2+seed%7, 3+seed/2, uint64(seed))
	}
	methods := []embedding.Method{latent.Method{Chains: 2}, latent.Method{Dim: 2, Posterior: true, Chains: 1}, circleMethod{}}
	for i, name := range slices.Sorted(maps.Keys(graphs)) {
		g := graphs[name]
		fitted := fixture.Must(embedding.Fit(t.Context(), g, methods[i%len(methods)]))
		var file bytes.Buffer
		if err := fitted.Encode(&file); err != nil {
			t.Fatal(err)
		}
		loaded := fixture.Must(embedding.Decode(bytes.NewReader(file.Bytes()), int64(file.Len())))
		row := make([]float32, g.NumBottom())
		for top := range g.NumTop() {
			loaded.Scorer.ScoreRows(row, []int32{int32(top)})
			for bottom, got := range row {
				if want := fitted.Scorer.Score(top, bottom); got != want || !(got > 0 && got < 1e30) {
					t.Fatalf("%s: pair %d, %d scores %v, and scored %v", name, top, bottom, got, want)
				}
			}
		}
	}
}

func TestDistancesRefuseANegativeCount(t *testing.T) {
	options := latent.DistanceOptions{MinCommon: -1}
	if latent.Distances(t.Context(), fixture.Parse("a x; b x"), options, func(latent.Distance) {}) == nil {
		t.Error("it was accepted")
	}
}

func TestDistancesAreEquation52OnAPoissonSide(t *testing.T) {
	g := plant(t, 2000, scaleFree, poisson, 2).Graph
	compared := 0
	err := latent.Distances(t.Context(), g, latent.DistanceOptions{}, func(d latent.Distance) {
		want := theory.ClosedFormDistance(2000, theory.Pair{Kappa1: float64(g.Degree(d.A)), Kappa2: float64(g.Degree(d.B))}, float64(d.Common))
		if want.Angle > 0.02 && want.Angle < 1 {
			if compared++; math.Abs(d.Angle/want.Angle-1) > 0.05 && math.Abs(d.Angle-want.Angle) > 0.01 || d.Common < 5 {
				t.Fatalf("got %+v, want %+v", d, want)
			}
		}
	})
	if err != nil || compared < 100 {
		t.Errorf("%d pairs, and error %v", compared, err)
	}
}
