package latent_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/twomode-go/twomode/notebooks/geometry/recovery"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding/latent"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/model"
)

func plantSphere(t *testing.T, n, dim int, beta, degree float64) (*bigraph.Graph, *model.Sphere) {
	t.Helper()
	law := model.ScaleFree(2.7, degree)
	planted := model.Spherical{N: n, M: n, Top: law, Bottom: law, Dim: dim, Beta: beta, MeanDegree: degree}
	g, truth, err := planted.Sample(t.Context(), model.Options{Seed: 7})
	if err != nil {
		t.Fatal(err)
	}
	return g, truth
}

// alignToTruth also returns the share of the top nodes that lie within their spread.
func alignToTruth(m *latent.Map, truth *model.Sphere) (alignment latent.Alignment, covered float64) {
	reference := &latent.Map{Graph: m.Graph, Dim: m.Dim}
	reference.Top = latent.Coordinates{Direction: truth.Top.Direction, Component: m.Top.Component}
	reference.Bottom = latent.Coordinates{Direction: truth.Bottom.Direction, Component: m.Bottom.Component}
	alignment = fixture.Must(m.AlignTo(reference))
	for node, direction := range m.Top.Direction {
		if model.AngleBetween(direction, truth.Top.Direction[node]) <= m.Top.Spread[node] {
			covered += 1 / float64(len(m.Top.Direction))
		}
	}
	return alignment, covered
}

func TestPlantedSpheresAndWeakCirclesAreRecovered(t *testing.T) {
	for _, c := range []struct {
		nodes, dim              int
		beta, degree, mostError float64
	}{
		{600, 2, 4, 10, 0.13},
		{500, 3, 7, 12, 0.18},
		{500, 2, 1.7, 25, 0.3},   // the weak regime
		{1000, 1, 0.85, 25, 0.2}, // the same
		{2600, 2, 5, 8, 0.09},    // large enough to be coarsened
	} {
		g, truth := plantSphere(t, c.nodes, c.dim, c.beta, c.degree)
		m := fixture.Must(latent.Infer(t.Context(), g, latent.Options{Dim: c.dim}))
		alignment, covered := alignToTruth(m, truth)
		if alignment.Mean > c.mostError || math.Abs(m.Beta/c.beta-1) > 0.06 || covered < 0.7 || covered > 0.99 {
			t.Errorf("%+v: error %.3f, beta %.3f, and the spreads cover %.2f", c, alignment.Mean, m.Beta, covered)
		}
		if low, high := m.BetaInterval[0], m.BetaInterval[1]; low >= m.Beta || high <= m.Beta || high > 1.2*low {
			t.Errorf("%+v: the interval of beta is %v", c, m.BetaInterval)
		}
		if c.nodes > 1000 {
			continue
		}
		if want := recovery.LogLikelihood(g, m.Probability); math.Abs(m.LogLikelihood/want-1) > 5e-3 {
			t.Errorf("%+v: the log-likelihood is %v, and %v over all pairs", c, m.LogLikelihood, want)
		}
		for _, measure := range fixture.Must(m.Validate(t.Context(), latent.ValidateOptions{Twins: 2})).Measures {
			if math.Abs(measure.Twins/measure.Observed-1) > 0.2 {
				t.Errorf("%+v: %+v", c, measure)
			}
		}
	}
}

func TestAutoDimFindsThePlantedDimension(t *testing.T) {
	g, _ := plantSphere(t, 500, 3, 7.5, 15)
	if m := fixture.Must(latent.Infer(t.Context(), g, latent.Options{Dim: latent.AutoDim})); m.Dim != 3 {
		t.Errorf("got %d dimensions", m.Dim)
	}
}

func TestASphereIsTheSameOnAnyNumberOfThreads(t *testing.T) {
	g, _ := plantSphere(t, 300, 2, 4, 6)
	run := func() *latent.Map { return fixture.Must(latent.Infer(t.Context(), g, latent.Options{Dim: 2})) }
	if !reflect.DeepEqual(fixture.WithThreads(1, run), fixture.WithThreads(3, run)) {
		t.Error("the map depends on the number of threads")
	}
}

func TestAwkwardGraphsGetUnitVectors(t *testing.T) {
	for name, g := range fixture.Awkward() {
		for _, options := range []latent.Options{{Dim: 2, Restarts: 1}, {Dim: 16}, {Dim: 3, Beta: 60}, {Dim: latent.AutoDim}} {
			m := fixture.Must(latent.Infer(t.Context(), g, options))
			values := slices.Concat(m.Top.Kappa, m.Top.Radius, m.Top.Spread, m.Bottom.Kappa, m.Bottom.Radius, m.BetaInterval[:])
			for _, value := range append(values, m.Beta, m.Mu, m.Rim, m.RestartGap, -m.LogLikelihood) {
				if !(value >= 0 && value < 1e30) {
					t.Fatalf("%s, %+v: %+v", name, options, m)
				}
			}
			// A twin is refused unless every direction is a unit vector.
			fixture.Must(m.Validate(t.Context(), latent.ValidateOptions{Twins: 1}))
		}
	}
}

// Blocks have no order around a circle, so maps of them must disagree.
func TestSeedsDifferAsMuchAsRowOrders(t *testing.T) {
	g := fixture.Blocks(400, 400, 10, 8, 1)
	m := fixture.Must(latent.Infer(t.Context(), g, latent.Options{Restarts: 4}))
	reordered := 0.0
	for shift := 1; shift <= 4; shift++ {
		order := slices.Concat(g.TopNodes()[37*shift:], g.TopNodes()[:37*shift])
		other := infer(t, g.Subgraph(order, g.Transpose().TopNodes()))
		reordered += fixture.Must(other.AlignTo(m)).Median / 4
	}
	if m.RestartGap < reordered/2 || m.RestartGap > 2*reordered {
		t.Errorf("restarts are %.2f apart, and row orders %.2f", m.RestartGap, reordered)
	}
	if plain := infer(t, g); slices.Min(m.Top.Spread) < slices.Min(plain.Top.Spread) || slices.Equal(m.Top.Spread, plain.Top.Spread) {
		t.Error("the restarts did not widen the spreads")
	}
	circle := plant(t, 500, scaleFree, scaleFree, 2).Graph
	if gap := fixture.Must(latent.Infer(t.Context(), circle, latent.Options{Restarts: 1})).RestartGap; gap > 0.1 {
		t.Errorf("restarts on a true circle are %.2f apart", gap)
	}
}

func TestAlignUndoesARotationAndAReflection(t *testing.T) {
	g, _ := plantSphere(t, 60, 2, 4, 6)
	fit := func(dim int) *latent.Map { return fixture.Must(latent.Infer(t.Context(), g, latent.Options{Dim: dim})) }
	m, turned := fit(2), fit(2)
	for _, x := range slices.Concat(turned.Top.Direction, turned.Bottom.Direction) {
		x[0], x[1], x[2] = 0.6*x[1]+0.8*x[2], 0.8*x[1]-0.6*x[2], x[0]
	}
	if alignment := fixture.Must(turned.AlignTo(m)); alignment.Mean > 1e-9 || alignment.Nodes < 100 {
		t.Errorf("got %+v", alignment)
	}
	if _, err := m.AlignTo(fit(1)); err == nil {
		t.Error("a sphere was aligned with a circle")
	}
}

func TestManyCopiesOfOneGraphShowNothing(t *testing.T) {
	var edges bigraph.EdgeList
	for copyAt := int32(0); copyAt < 800; copyAt += 8 {
		for _, edge := range fixture.Skewed(8, 8, 25, 1).Edges() {
			edges.Top, edges.Bottom = append(edges.Top, copyAt+int32(edge.Top)), append(edges.Bottom, copyAt+int32(edge.Bottom))
		}
	}
	names := bigraph.Numbered("n", 800)
	if e := infer(t, fixture.Must(bigraph.FromEdges(names, names, edges))).Clustering; e.Excess || !e.Fragmented {
		t.Error(e)
	}
}

func TestSphereRefusals(t *testing.T) {
	g := fixture.Awkward()["path"]
	for _, options := range []latent.Options{{Dim: 17}, {Dim: -2}, {Dim: latent.AutoDim, Beta: 2}, {Dim: 2, Beta: 41}, {Restarts: -1}} {
		if _, err := latent.Infer(t.Context(), g, options); err == nil {
			t.Errorf("%+v was accepted", options)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := latent.Infer(ctx, g, latent.Options{Dim: 2, Progress: func(_ string, done, _ int) {
		if done == 5 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

// The degrees alone tell these edges from the non-edges, so the likelihood has no maximum.
func TestTwinOfPerfectlyNestedNetwork(t *testing.T) {
	const nodes, hubs = 200, 3
	var edges bigraph.EdgeList
	for top := range int32(nodes) {
		for bottom := range int32(nodes) {
			if top < hubs || bottom < hubs {
				edges.Top, edges.Bottom = append(edges.Top, top), append(edges.Bottom, bottom)
			}
		}
	}
	g := fixture.Must(bigraph.FromEdges(bigraph.Numbered("t", nodes), bigraph.Numbered("b", nodes), edges))
	for _, dim := range []int{2, 3, 4, 8} {
		for seed := range uint64(4) {
			m := fixture.Must(latent.Infer(t.Context(), g, latent.Options{Dim: dim, Seed: seed}))
			twin, err := m.Twin(t.Context(), model.Options{})
			if err != nil {
				t.Errorf("dimension %d, seed %d: %v", dim, seed, err)
			} else if math.Abs(float64(twin.NumEdges())/float64(g.NumEdges())-1) > 0.05 {
				t.Errorf("dimension %d, seed %d: the twin has %d edges, want about %d",
					dim, seed, twin.NumEdges(), g.NumEdges())
			}
		}
	}
}
