package model_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/model"
)

func TestRandomizeKeepsEveryDegree(t *testing.T) {
	graphs := fixture.Awkward()
	graphs["no edges"], graphs["no nodes"] = fixture.Parse("a; - x"), fixture.Parse("")
	graphs["hubs"] = fixture.Must(scaleFree(2000, 2.05, 2).Sample(t.Context(), model.Options{})).Graph
	for name, g := range graphs {
		// FromRows, which makes the result, refuses a repeated pair.
		null := fixture.Must(model.Randomize(t.Context(), g, model.RandomizeOptions{Seed: 1}))
		if null.Weighted() || null.TopNames() != g.TopNames() || null.BottomNames() != g.BottomNames() {
			t.Errorf("%s: want the same names and no weights", name)
		}
		for _, side := range []bigraph.Side{bigraph.Top, bigraph.Bottom} {
			for node := range g.From(side).NumTop() {
				if got, want := null.From(side).Degree(node), g.From(side).Degree(node); got != want {
					t.Fatalf("%s: %v node %d has degree %d, want %d", name, side, node, got, want)
				}
			}
		}
	}
}

// enumerate lists every graph with the degrees of g, each as its neighbors in print.
func enumerate(g *bigraph.Graph) (all []string) {
	open := make([]int, g.NumBottom())
	for bottom := range open {
		open[bottom] = g.Transpose().Degree(bottom)
	}
	var fill func(neighbors []int32, top, from int)
	fill = func(neighbors []int32, top, from int) {
		switch {
		case top == g.NumTop():
			all = append(all, fmt.Sprint(neighbors))
		case len(neighbors) == int(g.Rows().Offsets[top+1]):
			fill(neighbors, top+1, 0)
		default:
			for bottom := from; bottom < len(open); bottom++ {
				if open[bottom]--; open[bottom] >= 0 {
					fill(append(neighbors, int32(bottom)), top, bottom+1)
				}
				open[bottom]++
			}
		}
	}
	fill(nil, 0, 0)
	return all
}

func TestRandomizeIsUniformOverAllGraphs(t *testing.T) {
	for name, edges := range map[string]string{
		"two hubs": "a v; a w; a x; a y; b v; b w; c v; c z; d v; e x",
		"regular":  "a w; a x; b w; b x; c y; c z; d y; d z",
		"nested":   "a u; a v; a w; a x; a y; b u; b v; b w; b z; c u; c v; c w; d u; d x; e v",
	} {
		g := fixture.Parse(edges)
		all, counts := enumerate(g), map[string]float64{}
		const each = 60
		for seed := range uint64(each * len(all)) {
			counts[fmt.Sprint(fixture.Must(model.Randomize(t.Context(), g, model.RandomizeOptions{Seed: seed})).Rows().Neighbors)]++
		}
		var tallies []tally
		for _, graph := range all {
			tallies = append(tallies, tally{counts[graph], each, each})
		}
		checkTallies(t, name, tallies)
	}
}

// With hubs that reach nearly every node, the default must give what a chain
// five times as long does: in 4-cycles, degree correlations and edges left in place.
func TestRandomizeMixesAroundGiantHubs(t *testing.T) {
	m := scaleFree(2000, 2.05, 10)
	m.MeanDegree = 4
	ring := fixture.Must(m.Place(t.Context(), model.Options{Seed: 1}))
	for i, kappa := range []float64{100_000, 3000, 500} {
		ring.Top.Kappa[i], ring.Bottom.Kappa[i] = kappa, kappa
	}
	g := fixture.Must(ring.Connect(t.Context(), model.Options{}))
	var statistics [3][2][]float64
	for seed := range uint64(40) {
		for i, sweeps := range []int{0, 40} {
			null := fixture.Must(model.Randomize(t.Context(), g, model.RandomizeOptions{Seed: 2*seed + uint64(i), Sweeps: sweeps}))
			var correlation, unmoved float64
			for _, edge := range null.Edges() {
				correlation += math.Log(float64(g.Degree(edge.Top))) * math.Log(float64(g.Transpose().Degree(edge.Bottom)))
				if g.HasEdge(edge.Top, edge.Bottom) {
					unmoved++
				}
			}
			for s, value := range []float64{fourCycles(null), correlation, unmoved} {
				statistics[s][i] = append(statistics[s][i], value)
			}
		}
	}
	for s, name := range []string{"4-cycles", "degree correlation", "unmoved edges"} {
		checkSameLaw(t, name, statistics[s][0], statistics[s][1])
	}
}
