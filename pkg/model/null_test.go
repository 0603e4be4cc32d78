package model_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/model"
)

var nulls = []model.Null{model.Curveball{}, model.Configuration{}, model.Patefield{}}

// eachSample visits an ensemble's networks one at a time.
func eachSample(t *testing.T, g *bigraph.Graph, null model.Null, samples int, visit func(*bigraph.Graph)) {
	t.Helper()
	var turn sync.Mutex
	err := model.Ensemble{Null: null, Samples: samples}.Each(t.Context(), g, func(_ int, sample *bigraph.Graph) error {
		turn.Lock()
		defer turn.Unlock()
		visit(sample)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func totals(g *bigraph.Graph) []float64 {
	sums := make([]float64, g.NumTop()+g.NumBottom())
	for _, edge := range g.Edges() {
		sums[edge.Top] += float64(edge.Weight)
		sums[g.NumTop()+edge.Bottom] += float64(edge.Weight)
	}
	return sums
}

func TestEveryNullKeepsTotalsOnAverage(t *testing.T) {
	graphs := fixture.Awkward()
	graphs["no edges"], graphs["no nodes"] = fixture.Parse("a; - x"), fixture.Parse("")
	graphs["skewed"] = fixture.Skewed(40, 70, 500, 1)
	const samples = 400
	for name, g := range graphs {
		g = g.Unweighted()
		for _, null := range nulls {
			want := totals(g)
			got := make([]float64, len(want))
			eachSample(t, g, null, samples, func(sample *bigraph.Graph) {
				for node, total := range totals(sample) {
					got[node] += total
				}
			})
			for node, total := range want {
				allowed := 0.0
				if null == (model.Configuration{}) { // a degree's variance is at most its mean
					allowed = 5 * math.Sqrt(total/samples)
				}
				if mean := got[node] / samples; math.Abs(mean-total) > allowed {
					t.Errorf("%s, %v: node %d has a mean total of %v, want %v", name, null, node, mean, total)
				}
			}
		}
	}
}

// Each cell of a table with fixed totals is hypergeometric, by either way of drawing it.
func TestPatefieldCellsAreHypergeometric(t *testing.T) {
	for _, edges := range []string{
		"a x 3; a y 1; b y 4; b z 2; c x 1; c z 5",
		"a x 300; a y 100; b y 400; b z 200; c x 100; c z 500",
		"a x 2000; a y 1; b y 2; b z 1; c x 1; c z 1",
	} {
		const samples = 20_000
		g := fixture.Parse(edges)
		seen := map[[3]int]float64{}
		eachSample(t, g, model.Patefield{}, samples, func(sample *bigraph.Graph) {
			for cell := range 9 {
				weight, _ := sample.Weight(cell/3, cell%3)
				seen[[3]int{cell / 3, cell % 3, int(weight)}]++
			}
		})
		all, sums, choose := g.TotalWeight(), totals(g), combin.LogGeneralizedBinomial
		for cell := range 9 {
			row, column := sums[cell/3], sums[3+cell%3]
			for count := max(0, row+column-all); count <= min(row, column); count++ {
				want := samples * math.Exp(choose(column, count)+choose(all-column, row-count)-choose(all, row))
				if got := seen[[3]int{cell / 3, cell % 3, int(count)}]; math.Abs(got-want) > 5*math.Sqrt(want)+3 {
					t.Errorf("%s: cell %d was %v in %v samples, want %.1f", edges, cell, count, got, want)
				}
			}
		}
	}
}

func TestOnlyPlantedGroupsAreSignificant(t *testing.T) {
	index := func(g *bigraph.Graph) (float64, error) { return fourCycles(g), t.Context().Err() }
	for _, null := range nulls {
		test := func(groups, threads int) model.Significance {
			return fixture.WithThreads(threads, func() model.Significance {
				g := fixture.Blocks(100, 100, groups, 5, 1)
				return fixture.Must(model.Ensemble{Null: null, Samples: 99}.Test(t.Context(), g, index))
			})
		}
		planted, plain := test(10, 1), test(1, 1)
		if planted.Z < 4 || planted.PHigh != 0.01 || planted.P != 0.02 || math.Abs(plain.Z) > 3 {
			t.Errorf("%v: got %+v with groups and %+v without", null, planted, plain)
		}
		if again := test(10, 3); again != planted {
			t.Errorf("%v: got %+v on three threads and %+v on one", null, again, planted)
		}
	}
}

func TestCompare(t *testing.T) {
	for want, got := range map[string]model.Significance{
		"{4 2 1 2 0.5 0.25 1}":        model.Compare(4, []float64{1, 2, 3, math.NaN()}),
		"{0.3 0.3 0 NaN 1 1 1}":       model.Compare(0.3, []float64{0.3, math.Nextafter(0.3, 1)}),
		"{1 NaN NaN NaN NaN NaN NaN}": model.Compare(1, nil),
	} {
		if fmt.Sprint(got) != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestEnsembleErrors(t *testing.T) {
	visit := func(int, *bigraph.Graph) error { return errors.New("from visit") }
	for want, c := range map[string]struct {
		model.Ensemble
		edges string
	}{
		"Samples is 0":    {model.Ensemble{}, "a x"},
		"weighs 0.5":      {model.Ensemble{Null: model.Patefield{}, Samples: 1}, "a x 0.5"},
		"too many events": {model.Ensemble{Null: model.Patefield{}, Samples: 1}, "a x 1e12"},
		"from visit":      {model.Ensemble{Samples: 5}, "a x"},
	} {
		if err := c.Each(t.Context(), fixture.Parse(c.edges), visit); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got error %v, want one that says %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := (model.Ensemble{Samples: 5}).Each(ctx, fixture.Parse("a x"), visit); !errors.Is(err, context.Canceled) {
		t.Errorf("got error %v after cancelling", err)
	}
}

func TestSuccessiveCurveballNetworksAreUncorrelated(t *testing.T) {
	const samples = 1500
	draw := fixture.Must(model.Curveball{}.Fit(t.Context(), fixture.Skewed(30, 80, 700, 1)))(1)
	cycles := make([]float64, samples)
	for i := range cycles {
		cycles[i] = fourCycles(fixture.Must(draw(t.Context())))
	}
	if r := stat.Correlation(cycles[1:], cycles[:samples-1], nil); !(math.Abs(r) < 0.1) {
		t.Errorf("the 4-cycles of successive networks have a correlation of %.2f", r)
	}
}
