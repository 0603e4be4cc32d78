package projection_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/projection"
)

type pValue func(a, b, m int) float64

func hypergeometricP(g *bigraph.Graph) pValue {
	choose := func(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }
	return func(a, b, m int) (p float64) {
		n, k1, k2 := g.NumBottom(), g.Degree(a), g.Degree(b)
		for ; m <= min(k1, k2); m++ {
			p += math.Exp(choose(k1, m) + choose(n-k1, k2-m) - choose(n, k2))
		}
		return p
	}
}

// configurationP fits node by node with the plain fixed point, and adds one bottom node at a time.
func configurationP(g *bigraph.Graph) pValue {
	x, y := slices.Repeat([]float64{1}, g.NumTop()), slices.Repeat([]float64{1}, g.NumBottom())
	update := func(view *bigraph.Graph, x, y []float64) {
		for i := range x {
			sum := 0.0
			for _, yj := range y {
				sum += yj / (1 + x[i]*yj)
			}
			x[i] = float64(view.Degree(i)) / sum
		}
	}
	for range 300 {
		update(g, x, y)
		update(g.Transpose(), y, x)
	}
	return func(a, b, m int) float64 {
		law := append([]float64{1}, make([]float64, len(y))...)
		for j, yj := range y {
			q := x[a] * yj / (1 + x[a]*yj) * x[b] * yj / (1 + x[b]*yj)
			for n := j + 1; n > 0; n-- {
				law[n] = law[n]*(1-q) + law[n-1]*q
			}
			law[0] *= 1 - q
		}
		return floats.Sum(law[m:])
	}
}

// stepUp is Benjamini and Hochberg's rule as textbooks give it.
func stepUp(g *bigraph.Graph, test pValue, rate float64, minCommon int) (kept []edge) {
	links := bruteForce(g, projection.Count, minCommon)
	ps := make([]float64, len(links))
	for i, link := range links {
		ps[i] = test(int(link.Source), int(link.Target), int(link.Weight))
	}
	threshold := -1.0
	for rank, p := range slices.Sorted(slices.Values(ps)) {
		if p <= rate*float64(rank+1)/float64(g.NumTop()*(g.NumTop()-1)/2) {
			threshold = p
		}
	}
	for i, link := range links {
		if ps[i] <= threshold {
			kept = append(kept, link)
		}
	}
	return kept
}

// withHubs is a graph of planted groups with skewed noise laid over it.
func withHubs(seed uint64) *bigraph.Graph {
	var edges bigraph.EdgeList
	for _, part := range []*bigraph.Graph{fixture.Blocks(60, 160, 8, 20, seed), fixture.Skewed(60, 160, 500, seed)} {
		for _, edge := range part.Edges() {
			edges.Top, edges.Bottom = append(edges.Top, int32(edge.Top)), append(edges.Bottom, int32(edge.Bottom))
		}
	}
	return fixture.Must(bigraph.FromEdges(bigraph.Numbered("t", 60), bigraph.Numbered("b", 160), edges)).Threshold(1, 1)
}

func TestBackbonesMatchBruteForce(t *testing.T) {
	for seed, rate := range []float64{0.01, 0.05, 0.2, 0.45} {
		g := withHubs(uint64(seed))
		for backbone, test := range map[projection.Backbone]pValue{projection.Hypergeometric: hypergeometricP(g), projection.Configuration: configurationP(g)} {
			for _, minCommon := range []int{1, 11} {
				want := stepUp(g, test, rate, minCommon)
				got := project(g, projection.Options{Backbone: backbone, FalseDiscovery: rate, MinCommon: minCommon})
				if len(want) == 0 || !slices.Equal(got, want) {
					t.Errorf("%s at %v with m ≥ %d: got %d links, want %d", backbone, rate, minCommon, len(got), len(want))
				}
			}
		}
	}
}

func TestOneCommonNeighborCanBeSignificant(t *testing.T) {
	var b bigraph.Builder
	for node := range 16 { // ten small nodes around one neighbor, and six large ones with nothing in common
		if node < 10 {
			b.AddEdge(fmt.Sprint(node), "shared", 1)
		}
		for own := range node + node/10*200 {
			b.AddEdge(fmt.Sprint(node), fmt.Sprint(node, "/", own), 1)
		}
	}
	g := fixture.Must(b.Graph())
	for _, rate := range []float64{0.1, 0.3, 0.45} {
		got, want := project(g, projection.Options{Backbone: projection.Hypergeometric, FalseDiscovery: rate}), stepUp(g, hypergeometricP(g), rate, 1)
		if !slices.Equal(got, want) || rate > 0.4 && len(want) == 0 {
			t.Errorf("at %v: got %v, want %v", rate, got, want)
		}
	}
}

func TestConfigurationModelIsNotFooledByHubs(t *testing.T) {
	g := fixture.Skewed(200, 2000, 12_000, 3)
	if links := project(g, projection.Options{Backbone: projection.Configuration}); len(links) > 0 {
		t.Errorf("%d links were found in a random graph", len(links))
	}
	if links := project(g, projection.Options{Backbone: projection.Hypergeometric}); len(links) < 100 {
		t.Errorf("the hubs fool the hypergeometric test only %d times, so they prove nothing", len(links))
	}
}

func TestForcedEdgesAreNotSignificant(t *testing.T) {
	graphs := fixture.Awkward()
	graphs["empty"] = fixture.Parse("lone; - unused")
	graphs["nested"] = graphs["complete"].FilterEdges(func(_ int, e bigraph.Edge) bool { return e.Bottom <= e.Top })
	for name, g := range graphs {
		if links := project(g, projection.Options{Backbone: projection.Configuration}); len(links) > 0 {
			t.Errorf("%s: got %v", name, links)
		}
	}
}

func TestNodesWithoutEdgesChangeNothing(t *testing.T) {
	padded := fixture.Blocks(120, 300, 6, 20, 1).FilterEdges(func(_ int, e bigraph.Edge) bool { return e.Top < 60 && e.Bottom < 150 })
	for _, backbone := range []projection.Backbone{projection.Hypergeometric, projection.Configuration} {
		options := projection.Options{Backbone: backbone, FalseDiscovery: 0.3}
		if got, want := project(padded, options), project(padded.Threshold(1, 1), options); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s: got %d links, want %d", backbone, len(got), len(want))
		}
	}
}
