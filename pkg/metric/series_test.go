package metric_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/metric"
)

func TestLogBinsKeepAFlatDistributionFlat(t *testing.T) {
	values := make([]int, 100_000)
	for i := range values {
		values[i] = i
	}
	bins, count := metric.Tally(values).LogBinned(), 0.0
	for _, bin := range bins {
		if count += bin.Count; !near(bin.Y*1e5, 1) {
			t.Errorf("the bin at %v has height %v", bin.X, bin.Y)
		}
	}
	if len(bins) != 25 || count != 99_999 {
		t.Errorf("%d bins hold %v values", len(bins), count)
	}
}

func TestCurve(t *testing.T) {
	c := metric.Curve{{X: 0, Y: 7, Count: 1}, {X: 1, Y: 100, Count: 1}, {X: 10, Y: 1, Count: 3}, {X: 14, Y: 5, Count: 1}}
	if got, want := c.LogBinned(), (metric.Curve{c[1], {X: 11, Y: 2, Count: 4}}); !slices.Equal(got, want) {
		t.Errorf("binned: got %v, want %v", got, want)
	}
	if slope, middle := c.Between(0, 10).Slope(), c.At(math.Sqrt(10)); !near(slope, -2) || !near(middle, 10) || !math.IsNaN(c.At(15)) {
		t.Errorf("the slope is %v, the middle %v, and beyond the end %v", slope, middle, c.At(15))
	}
}

func TestDistribution(t *testing.T) {
	d := metric.Pool(metric.Tally([]int{0, 4, 1}), nil, metric.Tally([]int{1, 4}))
	if want := metric.Tally([]int{0, 1, 1, 4, 4}); !slices.Equal(d, want) {
		t.Fatalf("got %v, want %v", d, want)
	}
	got := []float64{d.Mean(), d.Dispersion(), float64(d.Quantile(0.5)), float64(d.Quantile(0.7)), d.AtLeast(1).At(4).Share, d.At(2).Share}
	if want := []float64{2, 1.4, 1, 4, 0.5, 0}; !slices.EqualFunc(got, want, near) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCurvesByDegreeMatchBruteForce(t *testing.T) {
	ctx := t.Context()
	forAllGraphs(t, func(t rapid.TB, g *bigraph.Graph) {
		ends, sums := map[float64]float64{}, map[float64]float64{}
		for _, edge := range g.Edges() {
			ends[float64(g.Degree(edge.Top))]++
			sums[float64(g.Degree(edge.Top))] += float64(g.Transpose().Degree(edge.Bottom))
		}
		curve := metric.NeighborDegree(g)
		if len(curve) != len(ends) || slices.ContainsFunc(curve, func(p metric.Point) bool { return !near(p.Y, sums[p.X]/ends[p.X]) }) {
			t.Errorf("got %v, want %v over %v", curve, sums, ends)
		}

		counts := map[[2]int]int64{}
		for _, p := range allPairs(g) {
			if a, b := g.Degree(p.A), g.Degree(p.B); p.Common >= 2 {
				counts[[2]int{min(a, b), max(a, b)}]++
			}
		}
		pairs := fixture.Must(metric.PairsByDegree(ctx, g, 2))
		if len(pairs) != len(counts) || slices.ContainsFunc(pairs, func(p metric.DegreePair) bool { return p.Count != counts[[2]int{p.Smaller, p.Larger}] }) {
			t.Errorf("got %v, want %v", pairs, counts)
		}
	})
}

func TestANegativeBudgetIsRefused(t *testing.T) {
	_, err := metric.Summarize(t.Context(), fixture.Parse("a x"), metric.Options{Budget: -1})
	if err == nil || !strings.Contains(err.Error(), "Budget is -1") {
		t.Errorf("got error %v", err)
	}
}
