// Command structure measures the verdicts of package structure on networks whose model is known.
// It also measures the maps of the geometric ones: the error of β, and how often the interval of β
// and the nodes' spreads hold the truth.
//
//	go run ./bench/structure
//
// The seeds played no part in tuning. It takes about six CPU minutes.
package main

import (
	"context"
	"flag"
	"fmt"
	"math"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/embedding/latent"
	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/structure"
)

var (
	firstSeed = flag.Uint64("seed", 9000, "that of network 0")
	from      = flag.Int("from", 0, "the number of the first network to run, so that a study can be split")
	to        = flag.Int("to", math.MaxInt, "the number past the last")
)

// A tally keeps the mean of each figure, in the order that they first came.
type tally struct {
	names        []string
	sums, counts map[string]float64
}

func (t *tally) add(name string, value float64) {
	if t.counts[name] == 0 {
		t.names = append(t.names, name)
	}
	t.sums[name] += value
	t.counts[name]++
}

func (t *tally) count(name string, holds bool) {
	if holds {
		t.add(name, 1)
	} else {
		t.add(name, 0)
	}
}

func main() {
	flag.Parse()
	t := &tally{sums: map[string]float64{}, counts: map[string]float64{}}
	harness.Header("Network", "Verdict", "Dimension", "β", "Blocks", "Twins reproduce it", "Spreads cover")
	for i, planted := range networks() {
		if i < *from || i >= *to {
			continue
		}
		g, truth := planted.draw(*firstSeed + uint64(i))
		r := harness.Must(structure.Compare(context.Background(), g, structure.Options{}))
		right := r.Structure == planted.kind && (truth == nil || r.Dim == truth.Dim)
		covered := math.NaN()
		switch {
		case planted.family == tiny:
			t.count("tiny: undecided", r.Structure == structure.Undecided)
			t.count("tiny: wrong", !right && r.Structure != structure.Undecided)
		case truth == nil:
			t.count("no geometry: called geometric", r.Structure == structure.Geometry)
			t.count(planted.family+": called "+string(planted.kind), right)
		default:
			t.count("geometric: true dimension", right)
			if right {
				covered = t.addMap(r.Map, truth)
			}
		}
		if right && planted.exact {
			t.count("true model won: twins reproduce it", r.Twins.Reproduced)
		}
		harness.Row(planted.name, r.Structure, r.Dim, r.Beta, r.Blocks, r.Twins != nil && r.Twins.Reproduced, covered)
	}
	harness.Header("Figure", "Mean", "Networks")
	for _, name := range t.names {
		harness.Row(name, t.sums[name]/t.counts[name], int(t.counts[name]))
	}
}

// addMap sets a map against the truth, and returns the share of the top nodes that lie within their spread.
func (t *tally) addMap(m *latent.Map, truth *model.Sphere) float64 {
	reference := &latent.Map{Graph: m.Graph, Dim: m.Dim}
	reference.Top = latent.Coordinates{Direction: truth.Top.Direction, Component: m.Top.Component}
	reference.Bottom = latent.Coordinates{Direction: truth.Bottom.Direction, Component: m.Bottom.Component}
	harness.Must(m.AlignTo(reference))
	var within, nodes float64
	for node, direction := range m.Top.Direction {
		if m.Top.Component[node] == 0 {
			nodes++
			if model.AngleBetween(direction, truth.Top.Direction[node]) <= m.Top.Spread[node] {
				within++
			}
		}
	}
	t.add(fmt.Sprintf("D = %d: spreads cover", m.Dim), within/nodes)
	t.add(fmt.Sprintf("D = %d: relative error of β", m.Dim), math.Abs(m.Beta/truth.Beta-1))
	t.count("β within 5%", math.Abs(m.Beta/truth.Beta-1) <= 0.05)
	t.count("β within its interval", m.BetaInterval[0] <= truth.Beta && truth.Beta <= m.BetaInterval[1])
	return within / nodes
}
