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

// fitWinner fits the winning model to the whole network, records its size, and returns what draws its twins.
func (r *Result) fitWinner(ctx context.Context, g *bigraph.Graph, s bestModels, options Options) (twinFunc, error) {
	switch {
	case r.Structure == Geometry:
		r.Dim = s.geometry.Size
		fitted, err := latent.Infer(ctx, g, latent.Options{Dim: r.Dim, Seed: options.Seed, Progress: options.Progress})
		if err != nil {
			return nil, err
		}
		r.Map, r.Beta = fitted, fitted.Beta
		return fitted.Twin, nil
	case r.Structure == Blocks:
		r.Blocks = s.blocks.Size
		blocks := community.BlockOptions{K: r.Blocks, Seed: options.Seed, Progress: options.Progress}
		fitted, err := community.FitBlocks(ctx, g, blocks)
		if err != nil {
			return nil, err
		}
		return rewired(g, [2][]int32{fitted.Top, fitted.Bottom}), nil
	case s.degrees.Size == byClasses:
		return rewired(g, degreeClasses(g)), nil
	}
	return func(ctx context.Context, options model.Options) (*bigraph.Graph, error) {
		return model.Randomize(ctx, g, model.RandomizeOptions{Seed: options.Seed})
	}, nil
}

func checkTwins(ctx context.Context, g *bigraph.Graph, twin twinFunc, options Options) (*TwinCheck, error) {
	statistics := twinStatistics{seed: options.Seed}
	observed, err := statistics.measure(ctx, g)
	if err != nil {
		return nil, err
	}
	values := make([][]float64, len(observed))
	const (
		usualTwins, fewTwins = 6, 2
		largeEdges           = 300_000 // from here on twins differ by far less than the tolerance, so few will do
		seedStep             = 4       // a map picks a twin's posterior draw by the seed, and adjacent draws are alike
	)
	twinCount := usualTwins
	if g.NumEdges() >= largeEdges {
		twinCount = fewTwins
	}
	for i := range twinCount {
		options.Progress.Report("comparing with twins", i, twinCount)
		drawn, err := twin(ctx, model.Options{Seed: options.Seed + uint64(seedStep*i+1)})
		if err != nil {
			return nil, err
		}
		measures, err := statistics.measure(ctx, drawn)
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

// twinStatistics are each side's clustering, and the body and the tail of its P(m).
type twinStatistics struct {
	seed  uint64
	tails [2]int // where each side's tail starts, as the first network sets it
}

func (s *twinStatistics) measure(ctx context.Context, network *bigraph.Graph) (measures []latent.Measure, err error) {
	const wedgeBudget, tailShare = 3e8, 0.01 // beyond the budget, counts are estimated from a sample of nodes
	options := metric.Options{Budget: wedgeBudget, Seed: s.seed}
	cycles, err := metric.Clustering(ctx, network, options)
	if err != nil {
		return nil, err
	}
	for _, side := range []bigraph.Side{bigraph.Top, bigraph.Bottom} {
		common, err := metric.CommonNeighbors(ctx, network.From(side), options)
		if err != nil {
			return nil, err
		}
		if s.tails[side] == 0 {
			s.tails[side] = max(3, common.AtLeast(1).Quantile(1-tailShare))
		}
		clustering := latent.Measure{Name: fmt.Sprintf("%v clustering", side), Observed: cycles.Of(side).Mean}
		measures = append(measures, clustering)
		for _, least := range []int{2, s.tails[side]} {
			name := fmt.Sprintf("%v pairs with m ≥ %d", side, least)
			measures = append(measures, latent.Measure{Name: name, Observed: float64(common.AtLeast(least).Total())})
		}
	}
	return measures, nil
}
