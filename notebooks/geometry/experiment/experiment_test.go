package experiment_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/notebooks/geometry/experiment"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/metric"
	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/model/theory"
)

var sfps = model.Model{N: 6000, M: 3000, Top: model.ScaleFree(2.5, 10), Bottom: model.Constant(20), Beta: 2}

func ExampleSharedNeighbors() {
	pair := theory.Pair{Kappa1: 30, Kappa2: 15}
	shared, err := experiment.SharedNeighbors(context.Background(), sfps, pair, 0.03, experiment.Options{Samples: 5000})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d pairs share %.0f neighbors, and Eq. 51 gives %.0f\n", shared.Total(), shared.Mean(), theory.PoissonCommonNeighbors(sfps.M, pair, 0.03))
	// Output: 5000 pairs share 5 neighbors, and Eq. 51 gives 5
}

func TestProbesHaveTheDegreesOfEquation6(t *testing.T) {
	curve, err := experiment.DegreeByKappa(t.Context(), sfps, []float64{30, 1e3, 1e6}, experiment.Options{})
	if gap := experiment.Gap(curve, func(kappa float64) float64 { return theory.Degree(sfps, kappa) }); err != nil || !(gap < 0.05) {
		t.Errorf("degrees %v are off by %v, error %v", curve, gap, err)
	}
}

func TestFarLinkShareIsTheMeanOfEquation39(t *testing.T) {
	got, err := experiment.FarLinkShare(t.Context(), sfps, 10, experiment.Options{Samples: 9})
	want := 0.0
	for _, eighths := range []float64{4.5, 5.5, 6.5, 7.5} {
		want += theory.MeanLinkProbability(sfps, theory.Pair{Kappa1: 10, Kappa2: 10}, eighths*math.Pi/8) / 4
	}
	if err != nil || math.Abs(got/want-1) > 0.15 {
		t.Errorf("got %v and error %v, want %v", got, err, want)
	}
}

func graphOf(t *testing.T, edges ...string) *bigraph.Graph {
	var b bigraph.Builder
	for _, edge := range edges {
		top, bottom, _ := strings.Cut(edge, " ")
		b.AddEdge(top, bottom, 1)
	}
	g, err := b.Graph()
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// grouped has 1000 nodes on each side, in groups with no edge between them.
func grouped(t *testing.T, groups int) *bigraph.Graph {
	rng := rand.New(rand.NewPCG(1, 0))
	var edges []string
	for node := range 1000 {
		edges = append(edges, fmt.Sprintf("t%d b%[1]d", node))
		for range 7 {
			edges = append(edges, fmt.Sprintf("t%d b%d", node, rng.IntN(1000/groups)*groups+node%groups))
		}
	}
	return graphOf(t, edges...)
}

func TestAccuracyOfAKnownNetwork(t *testing.T) {
	network := &model.Network{
		Graph: graphOf(t, "a x", "a y", "a z", "b x", "b y", "c x", "light x"),
		Ring:  &model.Ring{Top: model.Nodes{Kappa: []float64{5, 5, 5, 1}, Theta: []float64{0, 1, 2, 3}}, Bottom: model.Nodes{Theta: []float64{0, 0, 0}}},
	}
	all, err := experiment.InferAngles(t.Context(), network, 5, 1, func(pair theory.Pair, common float64) theory.Estimate {
		return theory.Estimate{Angle: pair.Kappa1 / common, Clamped: pair.Kappa1 == 2}
	})
	// The pairs ab, ac and bc are 1, 2 and 1 apart, and are put at 1.5, 3 and 2.
	got := all.Accuracy(1)
	if err != nil || got.Pairs != 3 || got.Clamped != 1.0/3 || got.MedianError != 0.5 || math.Abs(got.Correlation-1) > 1e-12 {
		t.Errorf("got %+v and error %v", got, err)
	}
	if kappa, angle := experiment.KappaError(network, 5), experiment.MedianEdgeAngle(network); kappa != 0.6 || angle != 1 {
		t.Errorf("median error of κ %v and median angle %v, want 0.6 and 1", kappa, angle)
	}
	if all.Accuracy(2).Pairs != 1 || all.Unclamped().Len() != 2 {
		t.Errorf("got %+v", all)
	}
}

func TestOnlyAPlantedNetworkOutclustersItsTwin(t *testing.T) {
	for groups, planted := range map[int]bool{1: false, 50: true} {
		c, err := experiment.CompareClustering(t.Context(), "", grouped(t, groups), model.RandomizeOptions{})
		own, random := experiment.BySize([]experiment.Clustering{c}, bigraph.Bottom)
		if own[0].Y != c.Bottom || random[0].Y != c.RandomBottom || own[0].X != 1000 {
			t.Errorf("curves %v and %v for %+v", own, random, c)
		}
		if err != nil || planted && c.Ratio < 10 || !planted && math.Abs(c.Ratio-1) > 0.2 {
			t.Errorf("%d groups: got %+v and error %v", groups, c, err)
		}
	}
}

func TestGapAndMisplaced(t *testing.T) {
	square := experiment.Trace([]float64{0.5, 1, 3, 9}, func(x float64) float64 { return x * x })
	if gap := experiment.Gap(square, metric.Curve{{X: 1, Y: 1}, {X: 3, Y: 3}}.At); math.Abs(gap-2) > 1e-12 {
		t.Errorf("gap %v, want 2", gap)
	}
	if got := experiment.Misplaced(metric.Tally([]int{0, 0, 0, 1}), func(int) float64 { return 0.25 }); got != 0.5 {
		t.Errorf("misplaced %v, want 0.5", got)
	}
}

func TestTailFollowsEquation33(t *testing.T) {
	m := sfps
	m.Top = model.ScaleFreeUpTo(2.5, 10, 100)
	tail, err := experiment.CommonNeighborTail(t.Context(), "", m, 1000, experiment.Options{Samples: 3})
	if err != nil || !math.IsNaN(tail.Exponent) {
		t.Fatalf("exponent %v and error %v, want no fit beyond the largest m", tail.Exponent, err)
	}
	table, err := theory.NewTable(m)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := tail.Curve.At(1), table.Distribution()(1); math.Abs(got/want-1) > 0.05 {
		t.Errorf("P(1) is %v, want %v", got, want)
	}
}

func TestMeasureASquare(t *testing.T) {
	p, err := experiment.Measure(t.Context(), "", graphOf(t, "a x", "a y", "b x", "b y"))
	if err != nil || p.Edges != 4 || p.Clustering != 1 || p.Largest != 2 {
		t.Errorf("got %+v and error %v", p, err)
	}
}
