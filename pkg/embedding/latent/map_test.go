package latent_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/twomode-go/twomode/notebooks/geometry/recovery"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding/latent"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/model"
)

var (
	scaleFree = model.ScaleFree(2.5, 10)
	poisson   = model.Constant(10)
)

func plant(t *testing.T, n int, top, bottom model.Law, beta float64) *model.Network {
	t.Helper()
	return fixture.Must(model.Model{N: n, M: n, Top: top, Bottom: bottom, Beta: beta}.Sample(t.Context(), model.Options{Seed: 7}))
}

func infer(t *testing.T, g *bigraph.Graph) *latent.Map {
	t.Helper()
	return fixture.Must(latent.Infer(t.Context(), g, latent.Options{}))
}

func TestPlantedCoordinatesAreRecovered(t *testing.T) {
	for name, c := range map[string]struct {
		model.Model
		mostError float64
	}{
		"sf/sf":         {model.Model{N: 1000, M: 1000, Top: scaleFree, Bottom: scaleFree, Beta: 2}, 0.07},
		"sf/sf, hot":    {model.Model{N: 1000, M: 1000, Top: scaleFree, Bottom: scaleFree, Beta: 1.5}, 0.12},
		"sf/ps":         {model.Model{N: 1000, M: 1000, Top: model.ScaleFree(2.1, 10), Bottom: poisson, Beta: 2}, 0.1},
		"ps/ps, cold":   {model.Model{N: 3000, M: 3000, Top: poisson, Bottom: poisson, Beta: 3}, 0.02},
		"unequal sides": {model.Model{N: 300, M: 3000, Top: model.ScaleFree(2.7, 40), Bottom: model.Constant(4), Beta: 2.5}, 0.06},
	} {
		network := fixture.Must(c.Sample(t.Context(), model.Options{Seed: 7}))
		m := infer(t, network.Graph)
		if e := recovery.TopAngles(m, network.Ring).Error; e > c.mostError || math.Abs(m.Beta/c.Beta-1) > 0.05 || !m.Clustering.Excess {
			t.Errorf("%s: angle error %.3f, beta %.3f. %v", name, e, m.Beta, m.Clustering)
		}
	}
}

// With nodes that only move alone, β comes out as 5.5.
func TestASteepNetworkKeepsItsBeta(t *testing.T) {
	hubs := model.ScaleFree(2.1, 10) // which hide most of the excess of clustering
	for seed, planted := range map[uint64]model.Model{
		7:   {N: 1200, M: 800, Top: model.ScaleFree(2.2, 8), Bottom: model.ScaleFree(2.2, 12), Beta: 6, MeanDegree: 8},
		303: {N: 1500, M: 1500, Top: hubs, Bottom: hubs, Beta: 8, MeanDegree: 10},
	} {
		g := fixture.Must(planted.Sample(t.Context(), model.Options{Seed: seed})).Graph
		if m := infer(t, g); math.Abs(m.Beta/planted.Beta-1) > 0.05 {
			t.Errorf("got beta %.2f, want %v", m.Beta, planted.Beta)
		}
	}
}

func TestKappaFollowsEachSidesLaw(t *testing.T) {
	network := plant(t, 1000, scaleFree, poisson, 2)
	m := infer(t, network.Graph)
	var byMap, byDegree float64
	for top, kappa := range network.Top.Kappa {
		byMap += math.Abs(m.Top.Kappa[top]/kappa - 1)
		byDegree += math.Abs(float64(network.Graph.Degree(top))/kappa - 1)
	}
	if byMap > byDegree {
		t.Errorf("κ is off by %.2f on average, and degrees by only %.2f", byMap/1000, byDegree/1000)
	}
	if mean, deviation := stat.MeanStdDev(m.Bottom.Kappa, nil); math.Abs(mean-10) > 1.5 || deviation > 1 {
		t.Errorf("λ is %.2f ± %.2f on a side where all have 10", mean, deviation)
	}
	if hub := slices.Index(m.Top.Kappa, slices.Max(m.Top.Kappa)); m.Top.Radius[hub] != slices.Min(m.Top.Radius) || slices.Max(m.Top.Radius) != m.Rim {
		t.Errorf("radii run from %v to %v, the rim is at %v and the largest hub at %v", slices.Min(m.Top.Radius), slices.Max(m.Top.Radius), m.Rim, m.Top.Radius[hub])
	}
}

func TestLogLikelihoodIsTheSumOverAllPairs(t *testing.T) {
	for _, beta := range []float64{1.2, 3} {
		network := plant(t, 600, model.ScaleFree(2.2, 6), scaleFree, beta)
		m := infer(t, network.Graph)
		if want := recovery.LogLikelihood(m.Graph, m.Probability); math.Abs(m.LogLikelihood/want-1) > 1e-3 {
			t.Errorf("beta %v: got %v, want %v", beta, m.LogLikelihood, want)
		}
		if truth := recovery.LogLikelihood(m.Graph, network.Probability); m.LogLikelihood < truth {
			t.Errorf("beta %v: the fit has %v, under the truth's %v", beta, m.LogLikelihood, truth)
		}
	}
}

func TestEachComponentHasItsOwnCircle(t *testing.T) {
	large, small := plant(t, 600, poisson, poisson, 2), plant(t, 300, poisson, poisson, 2)
	var edges bigraph.EdgeList
	for i, network := range []*model.Network{large, small} {
		for _, edge := range network.Graph.Edges() {
			edges.Top, edges.Bottom = append(edges.Top, int32(600*i+edge.Top)), append(edges.Bottom, int32(600*i+edge.Bottom))
		}
	}
	m := infer(t, fixture.Must(bigraph.FromEdges(bigraph.Numbered("t", 900), bigraph.Numbered("b", 900), edges)))
	first, second := recovery.Align(m.Top.Theta[:600], large.Top.Theta), recovery.Align(m.Top.Theta[600:], small.Top.Theta)
	if first.Error > 0.06 || second.Error > 0.08 || m.Top.Component[899] != 1 || m.Probability(0, 899) != 0 {
		t.Errorf("errors of %.3f and %.3f, and circles of %v", first.Error, second.Error, m.Circumference)
	}
}

// No one of these has enough edges to measure β.
func TestManySmallComponentsShareTheFitOfBeta(t *testing.T) {
	const components, size, beta = 60, 20, 2.5
	planted := model.Model{N: size, M: size, Top: model.Constant(5), Bottom: model.Constant(5), Beta: beta}
	for seed := range uint64(4) {
		var edges bigraph.EdgeList
		for i := range components {
			for _, edge := range fixture.Must(planted.Sample(t.Context(), model.Options{Seed: seed*components + uint64(i)})).Graph.Edges() {
				edges.Top, edges.Bottom = append(edges.Top, int32(size*i+edge.Top)), append(edges.Bottom, int32(size*i+edge.Bottom))
			}
		}
		names := bigraph.Numbered("n", components*size)
		if m := infer(t, fixture.Must(bigraph.FromEdges(names, names, edges))); math.Abs(m.Beta/beta-1) > 0.12 {
			t.Errorf("seed %d: got beta %.2f, want %v", seed, m.Beta, beta)
		}
	}
}

func TestATreeIsNotUntangled(t *testing.T) {
	m := fixture.Must(latent.Infer(t.Context(), fixture.Awkward()["path"], latent.Options{Beta: 5, Progress: func(stage string, _, _ int) {
		if stage == "untangling the map" {
			t.Error(stage)
		}
	}}))
	if m.Clustering.Excess {
		t.Error(m.Clustering)
	}
}

func TestRandomizedNetworksHaveNoGeometry(t *testing.T) {
	for name, g := range map[string]*bigraph.Graph{
		"hubs":   plant(t, 400, model.ScaleFree(2.1, 10), model.ScaleFree(2.1, 10), 2).Graph,
		"sparse": plant(t, 400, model.Constant(2), model.Constant(2), 2).Graph,
		"dense":  plant(t, 100, model.Constant(30), model.Constant(30), 2).Graph,
	} {
		for seed := range uint64(3) {
			if m := infer(t, fixture.Must(model.Randomize(t.Context(), g, model.RandomizeOptions{Seed: seed}))); m.Clustering.Excess {
				t.Errorf("%s, seed %d: %v", name, seed, m.Clustering)
			}
		}
	}
}

func TestAwkwardGraphsGetFiniteCoordinates(t *testing.T) {
	for name, g := range fixture.Awkward() {
		for _, beta := range []float64{0, 0.25, 1, 1.0000000001, 20} {
			m := fixture.Must(latent.Infer(t.Context(), g, latent.Options{Beta: beta}))
			values := slices.Concat(m.Top.Kappa, m.Top.Theta, m.Top.Radius, m.Bottom.Kappa, m.Bottom.Theta, m.Bottom.Radius)
			for _, value := range append(values, m.Beta, m.Mu, m.Rim, -m.LogLikelihood) {
				if !(value >= 0 && value < 1e9) || len(values) != 3*(g.NumTop()+g.NumBottom()) || m.Clustering.Excess || beta != 0 && m.Beta != beta {
					t.Fatalf("%s, beta %v: %+v", name, beta, m)
				}
			}
			fixture.Must(m.Validate(t.Context(), latent.ValidateOptions{Twins: 1}))
		}
	}
}

func TestTheSeedAloneFixesTheMap(t *testing.T) {
	g := plant(t, 700, model.ScaleFree(2.2, 5), model.ScaleFree(2.2, 5), 2).Graph
	run := func() *latent.Map { return infer(t, g) }
	one := fixture.WithThreads(1, run)
	if !reflect.DeepEqual(one, fixture.WithThreads(3, run)) {
		t.Error("the map depends on the number of threads")
	}
	if other := fixture.Must(latent.Infer(t.Context(), g, latent.Options{Seed: 1})); slices.Equal(one.Top.Theta, other.Top.Theta) {
		t.Error("the seed changes nothing")
	}
	g = plant(t, 300, scaleFree, scaleFree, 4).Graph
	if one = fixture.WithThreads(1, run); one.Beta <= 3 || !reflect.DeepEqual(one, fixture.WithThreads(3, run)) {
		t.Errorf("at beta %v, want a steep map that is the same on any number of threads", one.Beta)
	}
}

func TestRefusals(t *testing.T) {
	g := fixture.Awkward()["path"]
	for _, beta := range []float64{-1, 0.1, 21, math.NaN()} {
		if _, err := latent.Infer(t.Context(), g, latent.Options{Beta: beta}); err == nil {
			t.Errorf("beta %v was accepted", beta)
		}
	}
	if _, err := latent.Infer(t.Context(), fixture.Parse("a; - x"), latent.Options{}); err == nil {
		t.Error("a graph with no edges was accepted")
	}
	g = plant(t, 200, poisson, poisson, 5).Graph
	for _, stage := range []string{"ordering nodes", "fitting the map", "untangling the map", "finishing the map"} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := latent.Infer(ctx, g, latent.Options{Beta: 5, Progress: func(now string, _, _ int) {
			if now == stage {
				cancel()
			}
		}})
		if cancel(); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v after cancelling while %s", err, stage)
		}
	}
}
