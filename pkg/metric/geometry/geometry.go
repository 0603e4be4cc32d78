// Package geometry asks whether a network has the marks of a latent geometry.
//
// Kitsak, Papadopoulos and Krioukov name three: more pairs with many common
// neighbors than the degrees explain, more bipartite clustering than they explain,
// and clustering that survives the removal of small nodes. [Test] measures the
// first two against randomized networks, and [Renormalize] the third.
//
// The marks are evidence and not proof: separate communities leave them too. Package structure tells the two apart.
package geometry

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/internal/wedge"
	"github.com/twomode-go/twomode/pkg/metric"
	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/progress"
)

// Options are the settings of Test.
type Options struct {
	// Samples is the number of randomized networks, up to a million; no p-value can be less
	// than 1/(Samples + 1). 0 means 99, falling to 19 as the network grows.
	Samples int

	Side     bigraph.Side // whose common neighbors and clustering by degree to measure
	Budget   float64      // of steps for each count, as in metric.Options; 0 for 10⁹, as there are many counts
	Seed     uint64
	Progress progress.Func
}

// A Comparison sets one statistic beside its values in the randomized networks.
type Comparison struct {
	Statistic  string
	Observed   float64
	Randomized float64 // the mean
	StdDev     float64 // among the randomized networks
	Ratio      float64 // Observed/Randomized: +Inf if only the latter is 0, and 1 if both are
	PValue     float64 // the share of all the networks, the real one included, that reach Observed
}

// Curves are one measure of the real network and of the randomized ones, log-binned.
type Curves struct{ Observed, Randomized metric.Curve }

// A Result is the outcome of Test.
type Result struct {
	Samples int
	// Estimated says that some counts came from a sample of nodes, as they would have passed the Budget.
	Estimated bool
	// Fragmented is true if no component has half of the edges. Randomizing joins the
	// components, so an excess of clustering then says nothing of a geometry.
	Fragmented bool

	PValue float64 // the larger of the two sides' p-values for clustering
	// Ratio is the larger of the two sides' ratios for clustering. Hubs on one side
	// give the other a high clustering by chance alone, which hides the excess there.
	Ratio     float64
	Clustered bool // PValue is at most 0.05 and Ratio at least 2, in a network that is not Fragmented

	ClusteringTop, ClusteringBottom Comparison // the means of Eq. 35
	ManyCommon                      Comparison // the pairs in the tail of P(m)
	MostCommon                      Comparison // the largest m

	CommonNeighbors    Curves // P(m) among the pairs with m ≥ 1
	ClusteringByDegree Curves
}

const (
	mostSamples = 1_000_000
	tailShare   = 0.01 // of the pairs with a common neighbor
	// defaultBudget is a twentieth of package metric's, since at least twenty networks are counted.
	defaultBudget = 1e9
)

// Test compares a network with an ensemble of random ones that have the same degrees.
func Test(ctx context.Context, g *bigraph.Graph, options Options) (*Result, error) {
	if options.Samples < 0 || options.Samples > mostSamples {
		return nil, fault.Errorf("%v is %d: the number of randomized networks must be from 1 to %d",
			fault.Setting{Option: "Samples"}, options.Samples, mostSamples)
	}
	if options.Side != bigraph.Top && options.Side != bigraph.Bottom {
		return nil, fault.Errorf("%v is neither top nor bottom", fault.Setting{Option: "Side"})
	}
	samples := cmp.Or(options.Samples, affordableSamples(g))
	// Each list holds the real network and then the randomized ones.
	top, bottom, most := make([]float64, samples+1), make([]float64, samples+1), make([]float64, samples+1)
	common, byDegree := make([]metric.Distribution, samples+1), make([]metric.Curve, samples+1)
	estimated := make([]bool, samples+1)
	measure := func(i int, network *bigraph.Graph) error {
		counting := metric.Options{Budget: cmp.Or(options.Budget, defaultBudget), Seed: options.Seed + uint64(i)}
		cycles, err := metric.Clustering(ctx, network, counting)
		if err != nil {
			return err
		}
		d, err := metric.CommonNeighbors(ctx, network.From(options.Side), counting)
		top[i], bottom[i], most[i] = cycles.Top.Mean, cycles.Bottom.Mean, float64(d.Max())
		common[i], byDegree[i] = d.AtLeast(1), cycles.Of(options.Side).ByDegree
		estimated[i] = cycles.Top.Estimated || cycles.Bottom.Estimated || d.Estimated()
		return err
	}
	if err := measure(0, g); err != nil {
		return nil, err
	}
	ensemble := model.Ensemble{
		Null: model.Curveball{}, Samples: samples, Seed: options.Seed, Progress: options.Progress,
	}
	err := ensemble.Each(ctx, g, func(i int, sample *bigraph.Graph) error { return measure(i+1, sample) })
	if err != nil {
		return nil, err
	}
	r := &Result{
		Samples:            samples,
		Estimated:          slices.Contains(estimated, true),
		Fragmented:         isFragmented(g),
		ClusteringTop:      compare("clustering of top nodes", top),
		ClusteringBottom:   compare("clustering of bottom nodes", bottom),
		ManyCommon:         compareTails(options.Side, common),
		MostCommon:         compare(fmt.Sprintf("largest m of %v pairs", options.Side), most),
		CommonNeighbors:    Curves{common[0].LogBinned(), metric.Pool(common[1:]...).LogBinned()},
		ClusteringByDegree: Curves{byDegree[0].LogBinned(), metric.Merge(byDegree[1:]...).LogBinned()},
	}
	r.PValue = max(r.ClusteringTop.PValue, r.ClusteringBottom.PValue)
	r.Ratio = max(r.ClusteringTop.Ratio, r.ClusteringBottom.Ratio)
	r.Clustered = !r.Fragmented && r.PValue <= significance && r.Ratio >= strongRatio
	return r, nil
}

func isFragmented(g *bigraph.Graph) bool {
	return 2*slices.Max(append(g.Components().Edges, 0)) < g.NumEdges()
}

// affordableSamples spends about ten seconds of one core, counted in wedges.
func affordableSamples(g *bigraph.Graph) int {
	const budget, wedgesPerEdge = 1e10, 300 // what it costs to randomize an edge
	work := wedgesPerEdge*float64(g.NumEdges()+1) + 2*wedge.CycleWork(g)
	// The real network and the samples make a multiple of 20, so that a p-value can be exactly 0.05.
	networks := int(min(max(budget/work, 20), 100))
	return networks/20*20 - 1
}

// compareTails counts the pairs from a threshold up. The threshold treats all the
// networks alike, which keeps the p-value exact.
func compareTails(side bigraph.Side, common []metric.Distribution) Comparison {
	threshold := max(2, metric.Pool(common...).Quantile(1-tailShare))
	counts := make([]float64, len(common))
	for i, d := range common {
		counts[i] = float64(d.AtLeast(threshold).Total())
	}
	return compare(fmt.Sprintf("%v pairs with m ≥ %d", side, threshold), counts)
}

func compare(statistic string, values []float64) Comparison {
	s := model.Compare(values[0], values[1:])
	c := Comparison{Statistic: statistic, Observed: s.Observed, Randomized: s.Mean, Ratio: 1, PValue: s.PHigh}
	if len(values) > 2 {
		c.StdDev = s.SD
	}
	if c.Observed != c.Randomized {
		c.Ratio = c.Observed / c.Randomized
	}
	return c
}
