package trade_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/metric/trade"
)

func TestAdvantageKeepsAnRCAOfExactlyOne(t *testing.T) {
	g := fixture.Parse("a x 1; a y 2; a z 0; b x 3; b y 3; b z 3; c x 0")
	if got, want := trade.RCA(g).Rows().Weights, []float32{1, 1.6, 0, 1, 0.8, 4.0 / 3, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	kept := fixture.Must(trade.Advantage(g, 1))
	if kept.Weighted() || kept.NumTop() != 3 || !slices.Equal(kept.Rows().Neighbors, []int32{0, 1, 0, 2}) {
		t.Errorf("got %+v", kept.Rows())
	}
}

// The method of reflections, which averages over neighbors and back, tends to the complexity index.
func TestComplexityIsTheLimitOfReflections(t *testing.T) {
	g := fixture.Blocks(60, 90, 2, 12, 1).Threshold(1, 1)
	reflect := func(g *bigraph.Graph, other []float64) []float64 {
		means := make([]float64, g.NumTop())
		for _, e := range g.Edges() {
			means[e.Top] += other[e.Bottom] / float64(g.Degree(e.Top))
		}
		mean, deviation := stat.MeanStdDev(means, nil)
		floats.AddConst(-mean, means)
		floats.Scale(1/deviation, means)
		return means
	}
	var top, bottom, degrees []float64
	for _, degree := range g.Degrees(bigraph.Top) {
		degrees = append(degrees, float64(degree))
	}
	top = degrees
	for range 200 {
		bottom = reflect(g.Transpose(), top)
		top = reflect(g, bottom)
	}
	if stat.Covariance(top, degrees, nil) < 0 {
		floats.Scale(-1, top)
		floats.Scale(-1, bottom)
	}
	got := fixture.Must(trade.Complexity(t.Context(), g))
	if !floats.EqualApprox(got.Top, top, 1e-8) || !floats.EqualApprox(got.Bottom, bottom, 1e-8) {
		t.Errorf("got %.3f, want %.3f", got.Top, top)
	}
}

func TestOtherComponentsDoNotDecideComplexity(t *testing.T) {
	got := fixture.Must(trade.Complexity(t.Context(), fixture.Parse("a x; a y; a z; b x; b y; c x; d w; lone"))).Top
	if !(got[0] > got[1] && got[1] > got[2]) || !math.IsNaN(got[3]) || !math.IsNaN(got[4]) {
		t.Errorf("got %v", got)
	}
}

func TestFitness(t *testing.T) {
	// One round gives F ∝ (2, 1) and Q ∝ (1/2, 1), and the next F ∝ (2, 2/3) and Q ∝ (4/9, 4/3).
	got := fixture.Must(trade.Fitness(t.Context(), fixture.Parse("a x; a y; b x; lone"), trade.FitnessOptions{Rounds: 2}))
	if !floats.EqualApprox(slices.Concat(got.Top, got.Bottom), []float64{1.5, 0.5, 0, 0.5, 1.5}, 1e-12) {
		t.Errorf("got %+v", got)
	}
	for name, g := range fixture.Awkward() {
		got := fixture.Must(trade.Fitness(t.Context(), g.Unweighted(), trade.FitnessOptions{Rounds: 3000}))
		if sum := floats.Sum(got.Top) + floats.Sum(got.Bottom); math.IsNaN(sum) || math.IsInf(sum, 0) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestErrorsSayWhatToDo(t *testing.T) {
	_, threshold := trade.Advantage(fixture.Parse("a x"), 0)
	_, weighted := trade.Complexity(t.Context(), fixture.Parse("a x 2; b x; b y"))
	_, alike := trade.Complexity(t.Context(), fixture.Parse("a x; b x"))
	_, empty := trade.Fitness(t.Context(), fixture.Parse("a"), trade.FitnessOptions{})
	for want, err := range map[string]error{"RCA is 0": threshold, "RCA: 1": weighted, "same neighbors": alike, "no edge": empty} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got error %v, want one that says %q", err, want)
		}
	}
}

func TestWorldTradeEqualsR(t *testing.T) {
	dir := filepath.Join(fixture.DataDir(t), "world-trade")
	exports, _, err := graphio.Read(t.Context(), filepath.Join(dir, "trade.csv.gz"), graphio.Options{})
	g := fixture.Must(trade.Advantage(fixture.Must(exports, err), 1))
	if g.NumEdges() != 31_951 {
		t.Errorf("%d pairs have an advantage, want 31951", g.NumEdges())
	}
	fitness := fixture.Must(trade.Fitness(t.Context(), g, trade.FitnessOptions{Rounds: 19})).Top
	reference := strings.TrimSpace(string(fixture.Must(os.ReadFile(filepath.Join(dir, "reference.tsv")))))
	for _, line := range strings.Split(reference, "\n")[1:] {
		fields := strings.Fields(line)
		got := fitness[fixture.Must(g.TopNames().Find(fields[0]))]
		if want := fixture.Must(strconv.ParseFloat(fields[2], 64)); math.Abs(got/want-1) > 1e-9 {
			t.Errorf("%s has fitness %v, want %v", fields[0], got, want)
		}
	}
}
