package structure

import (
	"context"
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/community"
	"github.com/twomode-go/twomode/pkg/embedding/latent"
	"github.com/twomode-go/twomode/pkg/metric"
	"github.com/twomode-go/twomode/pkg/model"
)

// A TwinCheck sets the network against twins, which are networks drawn from the winning model.
type TwinCheck struct {
	Reproduced bool             `json:"reproduced"` // whether the twins reproduce every measure
	Measures   []latent.Measure `json:"measures"`
	Missed     []string         `json:"missed"` // the names of those that they do not
}

// Twins reproduce a measure if their mean is within so many of their standard deviations of the
// network's value, plus a share of it. bench/structure measures how often a true model passes.
const (
	twinSigmas    = 3
	twinTolerance = 0.05
)

// String says whether the twins are like the network.
func (t *TwinCheck) String() string {
	if t.Reproduced {
		return "The model's twins reproduce the network's common neighbors and clustering."
	}
	return fmt.Sprintf("The model is not the whole story: its twins miss the %s.", strings.Join(t.Missed, ", the "))
}

type twinFunc func(ctx context.Context, options model.Options) (*bigraph.Graph, error)

// checkWinner fits the winning model to the whole network, and checks its twins.
func (r *Result) checkWinner(ctx context.Context, g *bigraph.Graph, s standing, options Options) (err error) {
	var twin twinFunc
	switch {
	case r.Structure == Geometry:
		r.Dim = s.geometry.Size
		r.Map, err = latent.Infer(ctx, g, latent.Options{Dim: r.Dim, Seed: options.Seed, Progress: options.Progress})
		if err == nil {
			r.Beta, twin = r.Map.Beta, r.Map.Twin
		}
	case r.Structure == Blocks:
		r.Blocks = s.blocks.Size
		blocks := community.BlockOptions{K: r.Blocks, Seed: options.Seed, Progress: options.Progress}
		var fitted *community.BlockModel
		if fitted, err = community.FitBlocks(ctx, g, blocks); err == nil {
			twin = rewired(g, [2][]int32{fitted.Top, fitted.Bottom})
		}
	case s.degrees.Size == byClasses:
		twin = rewired(g, degreeClasses(g))
	default:
		twin = func(ctx context.Context, options model.Options) (*bigraph.Graph, error) {
			return model.Randomize(ctx, g, model.RandomizeOptions{Seed: options.Seed})
		}
	}
	if err == nil {
		r.Twins, err = checkTwins(ctx, g, twin, options)
	}
	return err
}

func checkTwins(ctx context.Context, g *bigraph.Graph, twin twinFunc, options Options) (*TwinCheck, error) {
	gauge := gauge{seed: options.Seed}
	observed, err := gauge.measure(ctx, g)
	if err != nil {
		return nil, err
	}
	values := make([][]float64, len(observed))
	const largeEdges = 300_000 // from here on twins differ by far less than the tolerance
	twinCount := 6
	if g.NumEdges() >= largeEdges {
		twinCount = 2
	}
	for i := range twinCount {
		options.Progress.Report("comparing with twins", i, twinCount)
		drawn, err := twin(ctx, model.Options{Seed: options.Seed + uint64(4*i+1)})
		if err != nil {
			return nil, err
		}
		measures, err := gauge.measure(ctx, drawn)
		if err != nil {
			return nil, err
		}
		for at, measure := range measures {
			values[at] = append(values[at], measure.Observed)
		}
	}
	check := &TwinCheck{Measures: observed, Missed: []string{}}
	for at := range check.Measures {
		m := &check.Measures[at]
		m.Twins, m.StdDev = stat.MeanStdDev(values[at], nil)
		if math.Abs(m.Twins-m.Observed) > twinSigmas*m.StdDev+twinTolerance*m.Observed {
			check.Missed = append(check.Missed, m.Name)
		}
	}
	check.Reproduced = len(check.Missed) == 0
	return check, nil
}

// A gauge measures each side's clustering, and the body and the tail of its P(m).
type gauge struct {
	seed  uint64
	tails [2]int // where each side's tail starts, as the first network sets it
}

func (g *gauge) measure(ctx context.Context, network *bigraph.Graph) (measures []latent.Measure, err error) {
	const wedgeBudget, tailShare = 3e8, 0.01 // beyond the budget, counts are estimated from a sample of nodes
	options := metric.Options{Budget: wedgeBudget, Seed: g.seed}
	cycles, err := metric.Clustering(ctx, network, options)
	if err != nil {
		return nil, err
	}
	for _, side := range []bigraph.Side{bigraph.Top, bigraph.Bottom} {
		common, err := metric.CommonNeighbors(ctx, network.From(side), options)
		if err != nil {
			return nil, err
		}
		if g.tails[side] == 0 {
			g.tails[side] = max(3, common.AtLeast(1).Quantile(1-tailShare))
		}
		clustering := latent.Measure{Name: fmt.Sprintf("%v clustering", side), Observed: cycles.Of(side).Mean}
		measures = append(measures, clustering)
		for _, least := range []int{2, g.tails[side]} {
			name := fmt.Sprintf("%v pairs with m ≥ %d", side, least)
			measures = append(measures, latent.Measure{Name: name, Observed: float64(common.AtLeast(least).Total())})
		}
	}
	return measures, nil
}
