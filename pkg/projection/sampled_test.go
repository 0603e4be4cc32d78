package projection_test

import (
	"math"
	"strings"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/projection"
)

func commonNeighbors(g *bigraph.Graph, a, b int) (common int) {
	for _, neighbor := range g.Neighbors(a) {
		if g.HasEdge(b, int(neighbor)) {
			common++
		}
	}
	return common
}

func TestHypergeometricPValuesAreTheTailSums(t *testing.T) {
	g := fixture.Blocks(60, 600, 6, 60, 1).Threshold(1, 1)
	options := projection.Options{Backbone: projection.Hypergeometric, PValues: true}
	p, links := fixture.Must(projection.New(t.Context(), g, options)), project(g, options)
	for _, l := range links {
		a, b, n := float64(g.Degree(int(l.Source))), float64(g.Degree(int(l.Target))), float64(g.NumBottom())
		want, choose := 0.0, combin.LogGeneralizedBinomial
		for m := l.Weight; m <= min(a, b); m++ {
			want += math.Exp(choose(a, m) + choose(n-a, b-m) - choose(n, b))
		}
		if got := p.PValue(int(l.Target), int(l.Source)); !(math.Abs(got/max(want, 1e-30)-1) < 1e-6) {
			t.Fatalf("link %v has p = %v, want %v", l, got, want)
		}
	}
	if len(links) < 200 || !math.IsNaN(p.PValue(0, 1)) {
		t.Errorf("got %d links, and p = %v across groups", len(links), p.PValue(0, 1))
	}
}

// Pooling the pairs of two degrees must give what each pair's own samples give.
func TestSampledPValuesMatchEachPairsOwn(t *testing.T) {
	g := fixture.Blocks(20, 40, 2, 14, 2)
	options := projection.Options{Backbone: projection.Curveball, FalseDiscovery: 0.2, PValues: true}
	p, links := fixture.Must(projection.New(t.Context(), g, options)), project(g, options)
	const samples = 4000
	reached := make([]atomic.Int64, len(links))
	err := model.Ensemble{Samples: samples, Seed: 7}.Each(t.Context(), g, func(_ int, sample *bigraph.Graph) error {
		for i, l := range links {
			if commonNeighbors(sample, int(l.Source), int(l.Target)) >= int(l.Weight) {
				reached[i].Add(1)
			}
		}
		return nil
	})
	if err != nil || len(links) == 0 {
		t.Fatalf("got %d links and error %v", len(links), err)
	}
	for i, l := range links {
		got, want := p.PValue(int(l.Source), int(l.Target)), float64(reached[i].Load())/samples
		if !(math.Abs(got-want) < 5*math.Sqrt(got/800)) { // the variance of 999 samples and of 4000
			t.Errorf("link %v has p = %v, want about %v", l, got, want)
		}
	}
}

func TestSampledBackboneOfARandomNetworkIsNearlyAlwaysEmpty(t *testing.T) {
	const networks = 40
	g, withLinks := fixture.Skewed(80, 60, 900, 1), 0
	for seed := range uint64(networks) {
		random := fixture.Must(model.Randomize(t.Context(), g, model.RandomizeOptions{Seed: 1000 + seed}))
		if len(project(random, projection.Options{Backbone: projection.Curveball, Samples: 99, Seed: seed})) > 0 {
			withLinks++
		}
	}
	if withLinks > 6 { // at a rate of 0.05, more has a probability of 0.003
		t.Errorf("%d of %d random networks have a link", withLinks, networks)
	}
}

func TestTooFewSamplesAreReported(t *testing.T) {
	var edges []string // two twins among nodes that pair up at random
	for _, bottom := range "abcdefgh" {
		edges = append(edges, "twin1 "+string(bottom), "twin2 "+string(bottom))
	}
	g := fixture.Must(bigraph.Union(fixture.Parse(strings.Join(edges, ";")), fixture.Blocks(12, 30, 1, 3, 1))).Unweighted()
	for samples, want := range map[int][2]int{99: {0, 1}, 3999: {1, 0}} {
		options := projection.Options{Backbone: projection.Curveball, Samples: samples, MinCommon: 4}
		unresolved := fixture.Must(projection.New(t.Context(), g, options)).Unresolved()
		if got := [2]int{len(project(g, options)), unresolved}; got != want {
			t.Errorf("%d samples: got %v links and unresolved pairs, want %v", samples, got, want)
		}
	}
}
