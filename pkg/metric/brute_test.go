package metric_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/metric"
)

// forAllGraphs checks a property on the awkward graphs and on random ones with hubs.
func forAllGraphs(t *testing.T, property func(t rapid.TB, g *bigraph.Graph)) {
	t.Helper()
	for name, g := range fixture.Awkward() {
		t.Run(name, func(t *testing.T) { property(t, g) })
	}
	t.Run("empty", func(t *testing.T) { property(t, fixture.Parse("")) })
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(1, 70)
		property(t, fixture.Skewed(size.Draw(t, "tops"), size.Draw(t, "bottoms"),
			rapid.IntRange(0, 600).Draw(t, "edges"), rapid.Uint64().Draw(t, "seed")))
	})
}

func common(g *bigraph.Graph, a, b int) (m int) {
	for _, neighbor := range g.Neighbors(a) {
		if g.HasEdge(b, int(neighbor)) {
			m++
		}
	}
	return m
}

func allPairs(g *bigraph.Graph) (pairs []metric.Pair) {
	for a := range g.NumTop() {
		for b := a + 1; b < g.NumTop(); b++ {
			pairs = append(pairs, metric.Pair{A: a, B: b, Common: common(g, a, b)})
		}
	}
	return pairs
}

func TestCommonNeighborsMatchBruteForce(t *testing.T) {
	ctx := t.Context()
	forAllGraphs(t, func(t rapid.TB, g *bigraph.Graph) {
		var values []int
		for _, pair := range allPairs(g) {
			values = append(values, pair.Common)
		}
		if got, want := fixture.Must(metric.CommonNeighbors(ctx, g, metric.Options{})), metric.Tally(values); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestPairsMatchBruteForce(t *testing.T) {
	ctx := t.Context()
	forAllGraphs(t, func(t rapid.TB, g *bigraph.Graph) {
		want := allPairs(g)
		for _, least := range []int{0, 1, 2, 3, 6} {
			want = slices.DeleteFunc(want, func(p metric.Pair) bool { return p.Common < max(least, 1) })
			var got []metric.Pair
			err := metric.Pairs(ctx, g, least, func(p metric.Pair) { got = append(got, p) })
			if err != nil || !slices.Equal(got, want) {
				t.Errorf("m ≥ %d: got %v and %v, want %v", least, got, err, want)
			}
		}
	})
}

// equation35 follows the paper to the letter.
func equation35(g *bigraph.Graph, node int) (shared, possible float64) {
	back, neighbors := g.Transpose(), g.Neighbors(node)
	for at, j := range neighbors {
		for _, l := range neighbors[:at] {
			m := common(back, int(j), int(l))
			shared += float64(m - 1)
			possible += float64(back.Degree(int(j)) + back.Degree(int(l)) - m - 1)
		}
	}
	return shared, possible
}

func TestClusteringMatchesBruteForce(t *testing.T) {
	ctx := t.Context()
	forAllGraphs(t, func(t rapid.TB, g *bigraph.Graph) {
		// On so few nodes, the sample that a budget of 1 asks for takes them all.
		for _, budget := range []float64{0, 1} {
			cycles := fixture.Must(metric.Clustering(ctx, g, metric.Options{Budget: budget}))
			for view, got := range map[*bigraph.Graph]metric.Coefficients{g: cycles.Top, g.Transpose(): cycles.Bottom} {
				var sum, defined, count float64
				for node := range view.NumTop() {
					shared, possible := equation35(view, node)
					want := shared / max(possible, 1)
					if got.ByNode[node] != want {
						t.Fatalf("node %d has clustering %v, want %v", node, got.ByNode[node], want)
					}
					sum, defined, count = sum+want, defined+min(possible, 1), count+shared/2
				}
				if !near(got.Mean, sum/float64(max(view.NumTop(), 1))) || !near(got.MeanDefined, sum/max(defined, 1)) || cycles.Count != count {
					t.Errorf("got %+v, want a sum of %v over %v defined nodes, and %v cycles", cycles, sum, defined, count)
				}
			}
		}
	})
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(1, math.Abs(b)) }
