package ecology_test

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/metric/ecology"
	"github.com/twomode-go/twomode/pkg/model"
)

func checkNear(t *testing.T, name string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) && (!math.IsNaN(got) || !math.IsNaN(want)) {
		t.Errorf("%s: got %v, want %v", name, got, want)
	}
}

// withCounts gives each edge a weight from 0 to 4.
func withCounts(g *bigraph.Graph) *bigraph.Graph {
	return g.Reweighted(func(e bigraph.Edge) float32 {
		return float32(rand.NewPCG(uint64(e.Top), uint64(e.Bottom)).Uint64() % 5)
	})
}

// nodfByPairs follows the definition, where counts says whether a common neighbor counts.
func nodfByPairs(g *bigraph.Graph, counts func(larger, smaller float32) bool) float64 {
	g = g.FilterEdges(func(_ int, e bigraph.Edge) bool { return e.Weight > 0 })
	var sum, pairs float64
	for _, side := range []*bigraph.Graph{g, g.Transpose()} {
		pairs += float64(side.NumTop() * (side.NumTop() - 1) / 2)
		for larger := range side.NumTop() {
			for _, e := range side.Edges() {
				weight, linked := side.Weight(larger, e.Bottom)
				if linked && side.Degree(larger) > side.Degree(e.Top) && counts(weight, e.Weight) {
					sum += 100 / float64(side.Degree(e.Top))
				}
			}
		}
	}
	return sum / pairs
}

func TestNestednessFollowsItsDefinition(t *testing.T) {
	graphs := fixture.Awkward()
	graphs["counts"] = withCounts(fixture.Skewed(150, 40, 2500, 1))
	for name, g := range graphs {
		checkNear(t, name, ecology.NODF(g), nodfByPairs(g, func(_, _ float32) bool { return true }), 1e-9)
		want := nodfByPairs(g, func(larger, smaller float32) bool { return larger > smaller })
		checkNear(t, name+", weighted", ecology.WeightedNODF(g), want, 1e-9)
	}
	checkNear(t, "a triangle", ecology.NODF(fixture.Parse("a x; a y; a z; b x; b y; c x")), 100, 1e-9)
}

func TestRobustnessIsTheMeanOverAllOrders(t *testing.T) {
	g := fixture.Parse("a v; a w; a x; b v; b w; c v; c z; d x; d y; e y; e z; f v; lone")
	var random, targeted, targetedOrders float64
	orders := combin.Permutations(g.NumBottom(), g.NumBottom())
	for _, order := range orders {
		alive := func(removed int) (share float64) {
			for top := range g.NumTop() {
				if slices.ContainsFunc(order[removed:], func(bottom int) bool { return g.HasEdge(top, bottom) }) {
					share += 1 / float64(g.NumTop())
				}
			}
			return share
		}
		area := 0.0
		for removed := range order {
			area += (alive(removed) + alive(removed+1)) / 2 / float64(len(order))
		}
		random += area / float64(len(orders))
		if slices.IsSortedFunc(order, func(a, b int) int { return g.Transpose().Degree(b) - g.Transpose().Degree(a) }) {
			targeted, targetedOrders = targeted+area, targetedOrders+1
		}
	}
	checkNear(t, "random", ecology.Robustness(g), random, 1e-12)
	checkNear(t, "targeted", ecology.TargetedRobustness(g), targeted/targetedOrders, 1e-12)
}

func TestSpecializationAtItsEnds(t *testing.T) {
	for edges, want := range map[string]float64{
		"a x 5; b y 3; c z 9; lone":              1,
		"a x 0.5; b y 0.3; c z 0.9":              1,
		"a x 8; a y 4; b x 4; b y 2":             0,
		"a x 0.5; a y 0.25; b x 0.25; b y 0.125": 0,
	} {
		g := fixture.Parse(edges)
		checkNear(t, edges, fixture.Must(ecology.H2(g)), want, 1e-9)
		checkNear(t, edges+", d′", fixture.Must(ecology.Species(t.Context(), g))[0].DPrime, want, 1e-9)
	}
}

// reference reads a table of R's results, as a map of columns for each row's name.
func reference(t *testing.T, name string) map[string]map[string]float64 {
	text := fixture.Must(os.ReadFile(filepath.Join(fixture.DataDir(t), "pollination-webs", "reference", name)))
	reader := csv.NewReader(strings.NewReader(strings.ReplaceAll(string(text), "\t", ",")))
	rows, table := fixture.Must(reader.ReadAll()), map[string]map[string]float64{}
	for _, row := range rows[1:] {
		table[row[0]] = map[string]float64{}
		for i, column := range rows[0] {
			table[row[0]][column], _ = strconv.ParseFloat(row[i], 64)
		}
	}
	return table
}

func pollinationWeb(t *testing.T, name string) *bigraph.Graph {
	path := filepath.Join(fixture.DataDir(t), "pollination-webs", name+".csv")
	g, _, err := graphio.Read(t.Context(), path, graphio.Options{Format: graphio.Matrix})
	return fixture.Must(g, err)
}

func TestIndicesEqualThoseOfR(t *testing.T) {
	for name, want := range reference(t, "indices.tsv") {
		g := pollinationWeb(t, name)
		checkNear(t, name+", connectance", ecology.Connectance(g), want["links"]/want["rows"]/want["cols"], 1e-12)
		checkNear(t, name+", NODF", ecology.NODF(g), want["NODF"], 1e-9)
		checkNear(t, name+", weighted NODF", ecology.WeightedNODF(g), want["WNODF"], 1e-8)
		checkNear(t, name+", H2′", fixture.Must(ecology.H2(g)), want["H2prime"], 0.01)
	}
	for _, name := range []string{"Safariland", "memmott1999"} {
		for side, level := range []string{"lower", "higher"} {
			want := reference(t, fmt.Sprintf("specieslevel_%s_%s.csv", level, name))
			g := pollinationWeb(t, name).From(bigraph.Side(side))
			for _, s := range fixture.Must(ecology.Species(t.Context(), g)) {
				checkNear(t, s.Name+", strength", s.Strength, want[s.Name]["species.strength"], 1e-9)
				checkNear(t, s.Name+", d′", s.DPrime, want[s.Name]["d"], 1e-9)
			}
		}
	}
}

func TestEachIndexMeetsANullThatSuitsIt(t *testing.T) {
	counts := "a x 9; a y 1; a z 0; b y 7; b z 1; c z 8; c x 1; d x 2; lone"
	for want, c := range map[string]struct {
		edges string
		ecology.Options
	}{
		"curveball patefield": {counts, ecology.Options{}},
		"bicm patefield":      {counts, ecology.Options{Null: model.Configuration{}}},
		"patefield patefield": {counts, ecology.Options{Null: model.Patefield{}}},
		" ":                   {counts, ecology.Options{NoNull: true}},
		"curveball Patefield's null model needs weights that are counts, with a sum below 2³¹": {edges: counts + "; d y 0.5"},
		"curveball the web has no weights": {edges: "a x; a y; b x"},
	} {
		c.Index, c.Samples = []string{"h2", "nodf"}, 19
		indices := fixture.Must(ecology.Indices(t.Context(), fixture.Parse(c.edges), c.Options))
		if got := indices[0].Null + " " + indices[1].Null + indices[1].Note; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		for _, index := range indices {
			if math.IsNaN(index.P) != (index.Null == "") {
				t.Errorf("%s: got %+v", want, index)
			}
		}
	}
	connectance := fixture.Must(ecology.Indices(t.Context(), fixture.Parse(counts), ecology.Options{Samples: 19}))[0]
	if connectance.Observed != 7.0/12 || connectance.SD != 0 || connectance.P != 1 {
		t.Errorf("got %+v, want 7 of 12 cells in every randomized web", connectance)
	}
}

func TestIndicesRefuseBadInput(t *testing.T) {
	for want, options := range map[string]ecology.Options{
		`no index "h3"`: {Index: []string{"h3"}}, "Samples is -1": {Samples: -1}, "no link": {},
	} {
		_, err := ecology.Indices(t.Context(), fixture.Parse("a x 0"), options)
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got error %v, want one that says %q", err, want)
		}
	}
}

func TestOnlyPlantedModulesAreSignificant(t *testing.T) {
	options := ecology.Options{Index: []string{"modularity"}, Samples: 99}
	planted := fixture.Must(ecology.Indices(t.Context(), fixture.Blocks(30, 60, 3, 6, 1), options))[0]
	plain := fixture.Must(ecology.Indices(t.Context(), fixture.Blocks(30, 60, 1, 6, 1), options))[0]
	if planted.Z < 5 || planted.Observed < 0.5 || math.Abs(plain.Z) > 3 || plain.Observed < 0.3 {
		t.Errorf("got %+v with modules and %+v without", planted, plain)
	}
}
