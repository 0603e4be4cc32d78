package centrality_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/graph/network"
	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/mat"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/metric/centrality"
)

func graphs() map[string]*bigraph.Graph {
	all := fixture.Awkward()
	all["skewed"] = fixture.Skewed(70, 50, 250, 1)
	all["weighted"] = fixture.Parse("a x 3; a y 0.5; b y 2; b z 7; c z 1; d w 4; e")
	return all
}

func both(s centrality.Scores) []float64 { return slices.Concat(s.Top, s.Bottom) }

func checkClose(t *testing.T, name string, got, want []float64) {
	t.Helper()
	if !floats.EqualApprox(got, want, 1e-9) {
		t.Errorf("%s: got %.4g, want %.4g", name, got, want)
	}
}

// denseSolve solves x = d·A·x + (1 − d)·prior, where A scales each weight by the degrees at its ends.
func denseSolve(g *bigraph.Graph, d float64, prior []float64, scale func(to, from float64) float64) []float64 {
	n, degrees := len(prior), make([]float64, len(prior))
	for _, e := range g.Edges() {
		degrees[e.Top] += float64(e.Weight)
		degrees[g.NumTop()+e.Bottom] += float64(e.Weight)
	}
	system := mat.NewDense(n, n, nil)
	for i := range n {
		system.Set(i, i, 1)
	}
	for _, e := range g.Edges() {
		if i, j := e.Top, g.NumTop()+e.Bottom; e.Weight > 0 {
			system.Set(i, j, -d*float64(e.Weight)*scale(degrees[i], degrees[j]))
			system.Set(j, i, -d*float64(e.Weight)*scale(degrees[j], degrees[i]))
		}
	}
	var x mat.VecDense
	if err := x.SolveVec(system, mat.NewVecDense(n, prior)); err != nil {
		panic(err)
	}
	x.ScaleVec(1-d, &x)
	return x.RawVector().Data
}

func TestRanksEqualADenseSolve(t *testing.T) {
	for name, g := range graphs() {
		n, m := g.NumTop(), g.NumBottom()
		uniform := func(nodes, sharers int) []float64 { return slices.Repeat([]float64{1 / float64(sharers)}, nodes) }
		seeded := make([]float64, n+m)
		seeded[n-1], seeded[n] = 0.5, 0.5
		for _, c := range []struct {
			options          centrality.RankOptions
			damping          float64
			biRank, pageRank []float64
		}{
			{centrality.RankOptions{}, 0.85, slices.Concat(uniform(n, n), uniform(m, m)), uniform(n+m, n+m)},
			{centrality.RankOptions{Damping: 0.99, TopSeeds: []int{n - 1}, BottomSeeds: []int{0}},
				0.99, seeded, seeded},
		} {
			want := denseSolve(g, c.damping, c.biRank, func(to, from float64) float64 { return 1 / math.Sqrt(to*from) })
			checkClose(t, name+", BiRank", both(fixture.Must(centrality.BiRank(t.Context(), g, c.options))), want)

			want = denseSolve(g, c.damping, c.pageRank, func(_, from float64) float64 { return 1 / from })
			floats.Scale(1/floats.Sum(want), want)
			checkClose(t, name+", PageRank", both(fixture.Must(centrality.PageRank(t.Context(), g, c.options))), want)
		}
	}
}

func TestHITSIsTheLeadingSingularPair(t *testing.T) {
	for _, name := range []string{"skewed", "weighted", "complete", "top star", "lone nodes", "one edge"} {
		g := graphs()[name]
		var svd mat.SVD
		var left, right mat.Dense
		svd.Factorize(mat.DenseCopyOf(g.Matrix()), mat.SVDThin)
		svd.UTo(&left)
		svd.VTo(&right)
		top, bottom := mat.Col(nil, 0, &left), mat.Col(nil, 0, &right)
		floats.Scale(1/floats.Sum(top), top)
		floats.Scale(1/floats.Sum(bottom), bottom)
		checkClose(t, name, both(fixture.Must(centrality.HITS(t.Context(), g))), slices.Concat(top, bottom))
	}
	equals := fixture.Must(centrality.HITS(t.Context(), graphs()["disjoint edges"]))
	checkClose(t, "equal components", both(equals), slices.Repeat([]float64{0.1}, 20))
}

func TestPathMeasuresEqualAllPairs(t *testing.T) {
	all := graphs()
	all["more than a batch"] = fixture.Skewed(200, 150, 500, 2)
	for name, g := range all {
		u, n := g.Unweighted().Undirected(), g.NumTop()+g.NumBottom()
		isTop := func(node int) bool { return node < g.NumTop() }
		shortest, want := path.DijkstraAllPaths(u), make([]float64, n)
		for node := range n {
			var reached, least, total float64
			for other := range n {
				if d := shortest.Weight(int64(node), int64(other)); d > 0 && !math.IsInf(d, 1) {
					reached, least, total = reached+1, least+1, total+d
					if isTop(other) == isTop(node) {
						least++
					}
					want[node] = least / total * reached / float64(n-1)
				}
			}
		}
		got := fixture.Must(centrality.Closeness(t.Context(), g, centrality.PathOptions{}))
		checkClose(t, name+", closeness", both(got), want)

		// gonum's is not normalized, so it must be a constant multiple within each side.
		raw := network.Betweenness(u)
		for node := range n {
			want[node] = raw[int64(node)]
		}
		got = fixture.Must(centrality.Betweenness(t.Context(), g, centrality.PathOptions{}))
		for side, want := range [][]float64{want[:g.NumTop()], want[g.NumTop():]} {
			scores := got.Of(bigraph.Side(side))
			if most := floats.Max(scores); most > 0 {
				floats.Scale(floats.Max(want)/most, scores)
			}
			checkClose(t, name+", betweenness", scores, want)
		}
	}
}

func TestTheMostCentralNodePossibleScoresOne(t *testing.T) {
	g := fixture.Parse("hub x; hub y; hub z; a x; b x; c y; d z")
	closeness := fixture.Must(centrality.Closeness(t.Context(), g, centrality.PathOptions{}))
	betweenness := fixture.Must(centrality.Betweenness(t.Context(), g, centrality.PathOptions{}))
	checkClose(t, "hub", []float64{closeness.Top[0], betweenness.Top[0]}, []float64{1, 1})
}

type pathMeasure func(context.Context, *bigraph.Graph, centrality.PathOptions) (centrality.Scores, error)

var pathMeasures = map[string]pathMeasure{"closeness": centrality.Closeness, "betweenness": centrality.Betweenness}

func TestEstimatesLieWithinTheirErrors(t *testing.T) {
	g := fixture.Skewed(900, 600, 5000, 3)
	for name, measure := range pathMeasures {
		exact := fixture.Must(measure(t.Context(), g, centrality.PathOptions{}))
		if exact.TopStdErr != nil {
			t.Errorf("%s: an exact result has errors", name)
		}
		var squares, count float64
		for seed := range uint64(20) {
			s := fixture.Must(measure(t.Context(), g, centrality.PathOptions{Sources: 300, Seed: seed}))
			for _, r := range exact.Ranking(g, bigraph.Top)[:20] {
				z := (s.Top[r.Node] - r.Score) / s.TopStdErr[r.Node]
				squares, count = squares+z*z, count+1
			}
		}
		if spread := math.Sqrt(squares / count); !(spread > 0.6 && spread < 1.5) {
			t.Errorf("%s: the misses are %.2f standard errors, want about 1", name, spread)
		}
	}
}

func TestScoresDoNotDependOnThreads(t *testing.T) {
	g := fixture.Skewed(3000, 2000, 150_000, 4)
	all := func() []centrality.Scores {
		options := centrality.PathOptions{Sources: 300}
		return []centrality.Scores{
			fixture.Must(centrality.BiRank(t.Context(), g, centrality.RankOptions{})),
			fixture.Must(centrality.HITS(t.Context(), g)),
			fixture.Must(centrality.Closeness(t.Context(), g, options)),
			fixture.Must(centrality.Betweenness(t.Context(), g, options)),
		}
	}
	if !reflect.DeepEqual(fixture.WithThreads(1, all), fixture.WithThreads(3, all)) {
		t.Error("the scores differ between one thread and three")
	}
}

func TestCoreNumbersMatchTheCores(t *testing.T) {
	for name, g := range graphs() {
		numbers := centrality.CoreNumber(g)
		for k := range 22 {
			core := g.Core(k)
			for _, side := range []bigraph.Side{bigraph.Top, bigraph.Bottom} {
				for node, number := range numbers.Of(side) {
					if _, in := core.Names(side).Index(g.Names(side).Name(node)); in != (number >= float64(k)) {
						t.Fatalf("%s: %v node %d has core number %v, but in the %d-core is %v",
							name, side, node, number, k, in)
					}
				}
			}
		}
	}
}

func TestRankingBreaksTiesByNodeAndPutsNaNLast(t *testing.T) {
	scores := centrality.Scores{Top: []float64{math.NaN(), 0.3, math.Nextafter(0.3, 1), -1, 2}}
	var names []string
	for _, r := range scores.Ranking(fixture.Parse("a; b; c; d; e"), bigraph.Top) {
		names = append(names, r.Name)
	}
	if strings.Join(names, "") != "ebcda" {
		t.Errorf("got %s", names)
	}
}

func TestErrors(t *testing.T) {
	g := fixture.Parse("a x")
	for want, options := range map[string]centrality.RankOptions{
		"Damping is 1": {Damping: 1}, "Damping is NaN": {Damping: math.NaN()}, "seed 1 is not": {BottomSeeds: []int{1}},
	} {
		if _, err := centrality.BiRank(t.Context(), g, options); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got error %v, want one that says %q", err, want)
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for name, measure := range pathMeasures {
		if _, err := measure(t.Context(), g, centrality.PathOptions{Sources: 1}); err == nil {
			t.Errorf("%s takes one source", name)
		}
		if _, err := measure(cancelled, g, centrality.PathOptions{}); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v after cancelling", name, err)
		}
	}
	var chain []string // of 4-cycles, each of which doubles the shortest paths
	for i := range 1100 {
		chain = append(chain, fmt.Sprintf("t%d x%[1]d; t%[1]d y%[1]d; t%d x%[1]d; t%[2]d y%[1]d", i, i+1))
	}
	_, err := centrality.Betweenness(t.Context(), fixture.Parse(strings.Join(chain, ";")), centrality.PathOptions{})
	if _, ok := errors.AsType[*fault.TooLargeError](err); !ok {
		t.Errorf("got %v for 2¹¹⁰⁰ paths", err)
	}
}
