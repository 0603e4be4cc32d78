package geometry_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/metric"
	"github.com/twomode-go/twomode/pkg/metric/geometry"
	"github.com/twomode-go/twomode/pkg/model"
)

func ring(ctx context.Context, nodes int) *bigraph.Graph {
	law := model.ScaleFree(2.5, 6)
	return fixture.Must(model.Model{N: nodes, M: nodes, Top: law, Bottom: law, Beta: 2}.Sample(ctx, model.Options{Seed: 1})).Graph
}

func TestGeometricNetworkIsFoundOnAnyNumberOfThreads(t *testing.T) {
	g := ring(t.Context(), 2000)
	test := func() *geometry.Result {
		return fixture.Must(geometry.Test(t.Context(), g, geometry.Options{Samples: 19}))
	}
	result := fixture.WithThreads(1, test)
	if !result.Clustered || result.PValue != 0.05 || result.ManyCommon.PValue != 0.05 {
		t.Errorf("%v %+v", result, result.ManyCommon)
	}
	if !reflect.DeepEqual(result, fixture.WithThreads(3, test)) {
		t.Error("the result depends on the number of threads")
	}
}

func TestPValuesAreUniformWithoutGeometry(t *testing.T) {
	const trials = 60
	var mean float64
	for seed := range uint64(trials) {
		result := fixture.Must(geometry.Test(t.Context(), fixture.Skewed(100, 150, 500, seed), geometry.Options{Samples: 19, Seed: seed}))
		if result.Clustered {
			t.Errorf("seed %d: %v", seed, result)
		}
		mean += result.ClusteringTop.PValue / trials
	}
	if want, tolerance := 0.525, 3/math.Sqrt(12*trials); math.Abs(mean-want) > tolerance {
		t.Errorf("the mean p-value is %.3f, want %.3f ± %.3f", mean, want, tolerance)
	}
}

func TestSeparateRandomBlocksAreNotGeometric(t *testing.T) {
	var b bigraph.Builder
	for block := range uint64(40) {
		for _, edge := range fixture.Blocks(12, 10, 1, 4, block).Edges() {
			b.AddEdge(fmt.Sprint(block, "/", edge.Top), fmt.Sprint(block, "/", edge.Bottom), 1)
		}
	}
	result := fixture.Must(geometry.Test(t.Context(), fixture.Must(b.Graph()), geometry.Options{Samples: 19}))
	if result.Ratio < 2 || result.Clustered || !strings.HasPrefix(result.String(), "Too fragmented") {
		t.Error(result)
	}
}

func TestRigidNetworksAreNotGeometric(t *testing.T) {
	for _, name := range []string{"one edge", "complete", "bottom star", "disjoint edges"} {
		result := fixture.Must(geometry.Test(t.Context(), fixture.Awkward()[name], geometry.Options{}))
		if result.Samples != 99 || result.PValue != 1 || result.Ratio != 1 {
			t.Errorf("%s: %v", name, result)
		}
	}
}

func TestRefusals(t *testing.T) {
	g := fixture.Parse("a x; b x")
	if _, err := geometry.Test(t.Context(), g, geometry.Options{Samples: -1}); err == nil {
		t.Error("a negative number of samples was accepted")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := geometry.Test(ctx, g, geometry.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancellation", err)
	}
}

func TestOnlyTheGeometricNetworkIsSelfSimilar(t *testing.T) {
	g, thresholds := ring(t.Context(), 30_000), []int{2, 4, 8, 16, 1 << 20}
	levels := fixture.Must(geometry.Renormalize(t.Context(), g, thresholds, metric.Options{}))
	null := fixture.Must(model.Randomize(t.Context(), g, model.RandomizeOptions{}))
	random := fixture.Must(geometry.Renormalize(t.Context(), null, thresholds, metric.Options{}))
	if len(levels) != 4 || levels.Drift() > 1.5 || levels.Spread() > 1.5 || !(random.Drift() > 3 && random.Spread() > 3) {
		t.Errorf("%d levels with drift %.2f and spread %.2f; randomized, %.2f and %.2f",
			len(levels), levels.Drift(), levels.Spread(), random.Drift(), random.Spread())
	}
}

func TestAnEstimateSaysSo(t *testing.T) {
	g := ring(t.Context(), 2000)
	for budget, want := range map[float64]bool{0: false, 1e4: true} {
		result := fixture.Must(geometry.Test(t.Context(), g, geometry.Options{Samples: 19, Budget: budget}))
		if result.Estimated != want || strings.Contains(result.String(), "estimated") != want || !result.Clustered {
			t.Errorf("budget %v: %v", budget, result)
		}
	}
}
