package metric_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/metric"
)

// An error in units of the stated standard error has mean 0 and deviation 1.
func TestEstimatesAreUnbiasedAndTheirErrorsHonest(t *testing.T) {
	const seeds = 60
	g := fixture.Skewed(4000, 3000, 30_000, 1)
	measure := func(options metric.Options) map[string][2]float64 {
		d, c := fixture.Must(metric.CommonNeighbors(t.Context(), g, options)), fixture.Must(metric.Clustering(t.Context(), g, options))
		pairs := func(m int) [2]float64 { return [2]float64{float64(d.At(m).Count), d.At(m).StdErr} }
		return map[string][2]float64{
			"m = 0": pairs(0), "m = 1": pairs(1), "m = 3": pairs(3), "4-cycles": {c.Count, c.StdErr},
			"top": {c.Top.Mean, c.Top.StdErr}, "bottom": {c.Bottom.Mean, c.Bottom.StdErr},
		}
	}
	exact, scores := measure(metric.Options{}), map[string][]float64{}
	for seed := range uint64(seeds) {
		for name, got := range measure(metric.Options{Budget: 100_000, Seed: seed}) {
			scores[name] = append(scores[name], (got[0]-exact[name][0])/got[1])
		}
	}
	for name, z := range scores {
		if mean, deviation := stat.MeanStdDev(z, nil); exact[name][1] != 0 || !(math.Abs(mean) < 0.5 && math.Abs(deviation-1) < 0.3) {
			t.Errorf("%s: errors have mean %.2f and deviation %.2f", name, mean, deviation)
		}
	}
}

func TestHubsAloneDoNotForceAnEstimate(t *testing.T) {
	const n = 300_000
	var edges bigraph.EdgeList
	for node := range int32(n) {
		edges.Top, edges.Bottom = append(edges.Top, node, node), append(edges.Bottom, 0, 1+node/3)
	}
	g := fixture.Must(bigraph.FromEdges(bigraph.Numbered("t", n), bigraph.Numbered("b", 1+n/3), edges))
	s := fixture.Must(metric.Summarize(t.Context(), g, metric.Options{Budget: 1e7}))
	if d := s.Top.CommonNeighbors; s.Estimated || s.FourCycles != n || d.At(2).Count != n || d.At(1).Count != n*(n-1)/2-n {
		t.Errorf("got %v 4-cycles and %v", s.FourCycles, d)
	}
}

func TestSummaryDoesNotDependOnThreads(t *testing.T) {
	g := fixture.Skewed(4000, 3000, 30_000, 2)
	for _, budget := range []float64{0, 100_000} {
		measure := func() []metric.Measure {
			s := fixture.Must(metric.Summarize(t.Context(), g, metric.Options{Budget: budget}))
			if s.Estimated != (budget > 0) {
				t.Errorf("with a budget of %v, Estimated is %v", budget, s.Estimated)
			}
			return s.Measures()
		}
		if one, three := fixture.WithThreads(1, measure), fixture.WithThreads(3, measure); !reflect.DeepEqual(one, three) {
			t.Errorf("one thread gives %v, and three %v", one, three)
		}
	}
}

func TestCountingStopsWhenCanceled(t *testing.T) {
	g := fixture.Skewed(4000, 3000, 30_000, 3)
	ctx, cancel := context.WithCancel(t.Context())
	options := metric.Options{Progress: func(string, int, int) { cancel() }}
	_, common := metric.CommonNeighbors(ctx, g, options)
	_, clustering := metric.Clustering(ctx, g, options)
	if !errors.Is(common, context.Canceled) || !errors.Is(clustering, context.Canceled) {
		t.Errorf("got %v and %v", common, clustering)
	}
}
