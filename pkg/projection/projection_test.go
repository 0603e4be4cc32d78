package projection_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/projection"
)

var weights = []projection.Weight{
	projection.Count, projection.Jaccard, projection.Cosine, projection.Proximity, projection.Newman,
	projection.ResourceAllocation,
}

type edge struct {
	Source, Target int32
	Weight         float64
}

func project(g *bigraph.Graph, options projection.Options) (links []edge) {
	fixture.Must(fixture.Must(projection.New(context.Background(), g, options)).Each(context.Background(), func(source, target int, weight float64) error {
		links = append(links, edge{int32(source), int32(target), weight})
		return nil
	}))
	return links
}

func drawGraph(t *rapid.T) *bigraph.Graph {
	size := rapid.IntRange(1, 70)
	return fixture.Skewed(size.Draw(t, "tops"), size.Draw(t, "bottoms"), rapid.IntRange(0, 600).Draw(t, "edges"), rapid.Uint64().Draw(t, "seed"))
}

// bruteForce applies the definitions to every pair.
func bruteForce(g *bigraph.Graph, weight projection.Weight, minCommon int) (links []edge) {
	for a := range g.NumTop() {
		for b := a + 1; b < g.NumTop(); b++ {
			var m, newman, resource float64
			for _, neighbor := range g.Neighbors(a) {
				if l := float64(g.Transpose().Degree(int(neighbor))); g.HasEdge(b, int(neighbor)) {
					m, newman, resource = m+1, newman+1/(l-1), resource+1/l
				}
			}
			if k1, k2 := float64(g.Degree(a)), float64(g.Degree(b)); m >= float64(max(minCommon, 1)) {
				values := []float64{m, m / (k1 + k2 - m), m / math.Sqrt(k1*k2), m / max(k1, k2), newman, resource}
				links = append(links, edge{Source: int32(a), Target: int32(b), Weight: values[slices.Index(weights, weight)]})
			}
		}
	}
	return links
}

func same(a, b edge) bool {
	return a.Source == b.Source && a.Target == b.Target && math.Abs(a.Weight-b.Weight) <= 1e-14*b.Weight
}

func TestWeightsMatchBruteForce(t *testing.T) {
	check := func(t rapid.TB, g *bigraph.Graph, minCommon int) {
		for _, weight := range weights {
			got, want := project(g, projection.Options{Weight: weight, MinCommon: minCommon}), bruteForce(g, weight, minCommon)
			if !slices.EqualFunc(got, want, same) {
				t.Fatalf("%s: got %v, want %v", weight, got, want)
			}
		}
	}
	for _, g := range fixture.Awkward() {
		check(t, g, 1)
		check(t, g, 2)
	}
	rapid.Check(t, func(t *rapid.T) { check(t, drawGraph(t), rapid.IntRange(0, 4).Draw(t, "minCommon")) })
}

// choose lets each node in turn pick its k heaviest links.
func choose(links []edge, nodes, k int) (chosen []edge) {
	seen := map[edge]bool{}
	for node := range int32(nodes) {
		var own []edge
		for _, link := range links {
			if link.Source == node || link.Target == node {
				own = append(own, edge{Source: node, Target: link.Source + link.Target - node, Weight: link.Weight})
			}
		}
		slices.SortStableFunc(own, func(a, b edge) int { return cmp.Compare(b.Weight, a.Weight) })
		for _, link := range own[:min(k, len(own))] {
			if seen[link] = true; !seen[edge{Source: link.Target, Target: node, Weight: link.Weight}] {
				chosen = append(chosen, link)
			}
		}
	}
	return chosen
}

func TestTopKMatchesChoosingFromAllLinks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, k := drawGraph(t), rapid.IntRange(1, 80).Draw(t, "k")
		options := projection.Options{MinCommon: rapid.IntRange(0, 3).Draw(t, "minCommon")}
		if rapid.IntRange(0, 3).Draw(t, "validated") == 3 {
			g, options.Backbone = fixture.Blocks(60, 80, 4, 12, uint64(k)), projection.Hypergeometric
		}
		for _, options.Weight = range weights {
			options.TopK = 0
			want := choose(project(g, options), g.NumTop(), k)
			options.TopK = k
			if got := project(g, options); !slices.Equal(got, want) {
				t.Fatalf("%s: got %v, want %v", options.Weight, got, want)
			}
		}
	})
}

// Groups give nodes many common neighbors, so that their rows can skip the hubs.
func TestTopKAmongHubsMatchesChoosingFromAllLinks(t *testing.T) {
	var edges bigraph.EdgeList
	for _, e := range fixture.Blocks(2500, 3000, 250, 9, 1).Edges() {
		edges.Top, edges.Bottom = append(edges.Top, int32(e.Top)), append(edges.Bottom, int32(e.Bottom))
		if e.Bottom%3 == 0 {
			hub := 3000 + (e.Top*7+e.Bottom*e.Bottom)%127
			edges.Top, edges.Bottom = append(edges.Top, int32(e.Top)), append(edges.Bottom, int32(hub))
		}
	}
	g := fixture.Must(bigraph.FromEdges(bigraph.Numbered("t", 2500), bigraph.Numbered("b", 3127), edges))
	for _, weight := range weights[:4] { // those that are not sums of shares
		want := choose(project(g, projection.Options{Weight: weight}), g.NumTop(), 4)
		if got := project(g, projection.Options{Weight: weight, TopK: 4}); !slices.Equal(got, want) {
			t.Errorf("%s: got %d links, which differ from the %d wanted", weight, len(got), len(want))
		}
	}
}

func TestCollectHoldsWhatEachStreams(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		g, options := drawGraph(t), projection.Options{TopK: rapid.IntRange(0, 3).Draw(t, "k")}
		rows := fixture.Must(fixture.Must(projection.New(ctx, g, options)).Collect(ctx))
		var got []edge
		for node := range g.NumTop() {
			for at := rows.Offsets[node]; at < rows.Offsets[node+1]; at++ {
				got = append(got, edge{int32(node), rows.Targets[at], float64(rows.Weights[at])})
			}
		}
		if want := project(g, options); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestLinksDoNotDependOnThreads(t *testing.T) {
	g := fixture.Skewed(3000, 3000, 15_000, 1)
	for _, options := range []projection.Options{{Weight: projection.Newman}, {TopK: 3}, {Backbone: projection.Hypergeometric}} {
		links := func() []edge { return project(g, options) }
		if one := fixture.WithThreads(1, links); len(one) == 0 || !slices.Equal(one, fixture.WithThreads(4, links)) {
			t.Errorf("%+v: %d links on one thread, and not the same on four", options, len(one))
		}
	}
}

// hubAndCouples joins n nodes to one hub, and nodes 2i and 2i + 1 to a neighbor of their own.
func hubAndCouples(n int) *bigraph.Graph {
	var edges bigraph.EdgeList
	for node := range int32(n) {
		edges.Top, edges.Bottom = append(edges.Top, node, node), append(edges.Bottom, 0, 1+node/2)
	}
	return fixture.Must(bigraph.FromEdges(bigraph.Numbered("t", n), bigraph.Numbered("b", 1+n/2), edges))
}

func TestHubIsRefusedAndTheRemediesWork(t *testing.T) {
	const n = 400_000 // walking the hub's wedges would take minutes
	g := hubAndCouples(n)
	_, err := projection.New(t.Context(), g, projection.Options{})
	if large, ok := errors.AsType[*fault.TooLargeError](err); !ok || large.Size != n*(n-1)/2 || !strings.Contains(err.Error(), "80 billion links") {
		t.Errorf("got %v", err)
	}
	if _, err = projection.New(t.Context(), g, projection.Options{Backbone: projection.Hypergeometric}); !strings.Contains(fmt.Sprint(err), `Backbone: "bicm"`) {
		t.Errorf("with the backbone that a hub fools, got %v", err)
	}
	for _, options := range []projection.Options{{MinCommon: 2}, {TopK: 1, Weight: projection.Jaccard}, {Backbone: projection.Hypergeometric, MinCommon: 2}} {
		if links := project(g, options); len(links) != n/2 || links[7].Source != 14 || links[7].Target != 15 {
			t.Errorf("%+v: got %d links, want the %d couples", options, len(links), n/2)
		}
	}
}

func TestEndlessWorkIsRefused(t *testing.T) {
	const n = 1_000_000 // nodes, which all share three neighbors
	var edges bigraph.EdgeList
	for i := range int32(3 * n) {
		edges.Top, edges.Bottom = append(edges.Top, i/3), append(edges.Bottom, i%3)
	}
	g := fixture.Must(bigraph.FromEdges(bigraph.Numbered("t", n), bigraph.Numbered("b", 3), edges))
	for _, options := range []projection.Options{{TopK: 1}, {Backbone: projection.Configuration}} {
		if _, err := projection.New(t.Context(), g, options); err == nil || !strings.Contains(err.Error(), "too long") {
			t.Errorf("%+v: got %v", options, err)
		}
	}
}

func TestSizeIsEstimatedAfterFiltering(t *testing.T) {
	g := fixture.Skewed(10_000, 1000, 200_000, 2)
	options := projection.Options{MinCommon: 3}
	links := float64(fixture.Must(fixture.Must(projection.New(t.Context(), g, options)).Each(t.Context(), func(_, _ int, _ float64) error { return nil })))
	options.MaxLinks = int64(links * 0.8)
	_, err := projection.New(t.Context(), g, options)
	if large, ok := errors.AsType[*fault.TooLargeError](err); !ok || math.Abs(large.Size/links-1) > 0.1 {
		t.Errorf("got %v for %v links", err, links)
	}
	options.MaxLinks = int64(links * 1.2)
	if _, err = projection.New(t.Context(), g, options); err != nil {
		t.Errorf("got %v for %v links", err, links)
	}
}

func TestEachStops(t *testing.T) {
	p := fixture.Must(projection.New(t.Context(), hubAndCouples(4000), projection.Options{}))
	full, calls := errors.New("the disk is full"), 0
	if _, err := p.Each(t.Context(), func(_, _ int, _ float64) error { calls++; return full }); !errors.Is(err, full) || calls != 1 {
		t.Errorf("got %v after %d calls", err, calls)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := p.Each(ctx, func(_, _ int, _ float64) error { calls++; cancel(); return nil }); !errors.Is(err, context.Canceled) || calls > 1e6 {
		t.Errorf("got %v after %d calls", err, calls)
	}
}

func TestBadOptionsAreNamed(t *testing.T) {
	for want, options := range map[string]projection.Options{
		"no weight":         {Weight: "dice"},
		"no backbone":       {Backbone: "disparity"},
		"negative":          {TopK: -1},
		"needs a Backbone":  {FalseDiscovery: 0.01},
		"between 0 and 0.5": {Backbone: projection.Configuration, FalseDiscovery: math.NaN()},
	} {
		if _, err := projection.New(t.Context(), fixture.Parse("a x"), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", options, err, want)
		}
	}
}
