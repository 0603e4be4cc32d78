package community_test

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/community"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

func leiden(t *testing.T, g *bigraph.Graph, options community.LeidenOptions) *community.Partition {
	t.Helper()
	return fixture.Must(community.Leiden(t.Context(), g, options))
}

// barber is the definition of Q, summed pair by pair.
func barber(g *bigraph.Graph, top, bottom []int32) (q float64) {
	k, d, m := make([]float64, g.NumTop()), make([]float64, g.NumBottom()), g.TotalWeight()
	for _, edge := range g.Edges() {
		k[edge.Top] += float64(edge.Weight)
		d[edge.Bottom] += float64(edge.Weight)
	}
	for i := range top {
		for j := range bottom {
			if weight, _ := g.Weight(i, j); top[i] == bottom[j] && m > 0 {
				q += (float64(weight) - k[i]*d[j]/m) / m
			}
		}
	}
	return q
}

// checkPartition checks the numbering and the modularity.
func checkPartition(t *testing.T, name string, g *bigraph.Graph, p *community.Partition) {
	t.Helper()
	sizes := make([]int, p.Count)
	for _, c := range slices.Concat(p.Top, p.Bottom) {
		sizes[c]++
	}
	if slices.Contains(sizes, 0) || !slices.IsSortedFunc(sizes, func(a, b int) int { return b - a }) {
		t.Errorf("%s: the sizes are %v", name, sizes)
	}
	if want := barber(g, p.Top, p.Bottom); !(math.Abs(p.Modularity-want) < 1e-9) {
		t.Errorf("%s: Q is %v, want %v", name, p.Modularity, want)
	}
}

func checkConnected(t *testing.T, name string, g *bigraph.Graph, p *community.Partition) {
	t.Helper()
	inner := g.FilterEdges(func(_ int, e bigraph.Edge) bool { return p.Top[e.Top] == p.Bottom[e.Bottom] })
	if pieces := inner.Components().Len(); pieces != p.Count {
		t.Errorf("%s: %d communities lie in %d pieces", name, p.Count, pieces)
	}
}

func TestLeidenOnAwkwardGraphs(t *testing.T) {
	graphs := fixture.Awkward()
	graphs["empty"], graphs["no edge"] = fixture.Parse(""), fixture.Parse("a; - x")
	for name, g := range graphs {
		p := leiden(t, g, community.LeidenOptions{Restarts: 5})
		checkPartition(t, name, g, p)
		checkConnected(t, name, g, p)
		if slices.Contains([]string{"one edge", "top star", "complete"}, name) && p.Count != 1 {
			t.Errorf("%s: %d communities", name, p.Count)
		}
	}
}

func TestLeidenFindsTheOptimumOfTinyGraphs(t *testing.T) {
	const tops, bottoms, labels = 4, 5, 4 // more communities than top nodes cannot raise Q
	for seed := range uint64(4) {
		g := fixture.Skewed(tops, bottoms, 25, seed).Reweighted(func(e bigraph.Edge) float32 {
			return float32(1 + (e.Top+2*e.Bottom)%3)
		})
		best, all := 0.0, make([]int32, tops+bottoms)
		for code := range 1 << (2 * (len(all) - 1)) {
			for node := range all {
				all[node] = int32(code >> (2 * node) % labels)
			}
			best = max(best, barber(g, all[:tops], all[tops:]))
		}
		if got := leiden(t, g, community.LeidenOptions{}).Modularity; got < best-1e-9 {
			t.Errorf("seed %d: Q is %v, and the best is %v", seed, got, best)
		}
	}
}

func TestLeidenIsConnectedAndTheSameOnAnyThreads(t *testing.T) {
	for name, g := range map[string]*bigraph.Graph{
		"in batches": fixture.Skewed(30_000, 20_000, 90_000, 1), "with restarts": fixture.Skewed(5000, 5000, 12_000, 1),
	} {
		find := func() *community.Partition { return leiden(t, g, community.LeidenOptions{Seed: 3}) }
		one, four := fixture.WithThreads(1, find), fixture.WithThreads(4, find)
		if !slices.Equal(one.Top, four.Top) || !slices.Equal(one.Bottom, four.Bottom) {
			t.Errorf("%s: Q is %v on one thread and %v on four", name, one.Modularity, four.Modularity)
		}
		checkConnected(t, name, g, one)
	}
}

func TestLeidenFollowsWeightsAndResolution(t *testing.T) {
	square := leiden(t, fixture.Parse("a x; a y 9; b x 9; b y"), community.LeidenOptions{})
	if square.Top[0] != square.Bottom[1] || math.Abs(square.Modularity-0.4) > 1e-9 {
		t.Errorf("got %+v", square)
	}
	g := fixture.Blocks(600, 600, 6, 10, 1)
	var counts []int
	for _, resolution := range []float64{0.01, 1, 20} {
		counts = append(counts, leiden(t, g, community.LeidenOptions{Resolution: resolution, Restarts: 1}).Count)
	}
	if counts[0] != 1 || counts[1] != 6 || counts[2] < 12 {
		t.Errorf("the numbers of communities are %v", counts)
	}
}

func TestAnnotateReplacesTheAttribute(t *testing.T) {
	g := fixture.Parse("c z; a x; a y; b x; b y")
	p := leiden(t, g, community.LeidenOptions{})
	twice := fixture.Must(p.Annotate(fixture.Must(p.Annotate(g))))
	if got := fmt.Sprint(twice.TopNames().Attributes()); got != "[{community [1 0 0]}]" {
		t.Errorf("got %s", got)
	}
	if _, err := p.Annotate(fixture.Parse("a x")); err == nil {
		t.Error("another graph was annotated")
	}
}

func TestLeidenReachesTheBestKnownModularity(t *testing.T) {
	webs := fixture.DataDir(t) + "/pollination-webs/"
	table := string(fixture.Must(os.ReadFile(webs + "reference/modularity.tsv")))
	for _, row := range strings.Split(strings.TrimSpace(table), "\n")[1:] {
		fields := strings.Fields(row)
		g, _, err := graphio.Read(t.Context(), webs+fields[0]+".csv", graphio.Options{Format: "matrix"})
		if err != nil {
			t.Fatal(err)
		}
		if fields[1] == "Bin" {
			g = g.Unweighted()
		}
		best := max(fixture.Must(strconv.ParseFloat(fields[2], 64)), fixture.Must(strconv.ParseFloat(fields[4], 64)))
		if got := leiden(t, g, community.LeidenOptions{}).Modularity; got < best-1e-6 {
			t.Errorf("%s, %s: Q is %.6f, and the best known is %v", fields[0], fields[1], got, best)
		}
	}
}
