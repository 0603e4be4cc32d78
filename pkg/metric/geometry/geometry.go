// Package geometry asks whether a network has the marks of a latent geometry.
//
// Kitsak, Papadopoulos and Krioukov name three: more pairs with many common
// neighbors than the degrees explain, more bipartite clustering than they explain,
// and clustering that survives the removal of small nodes. [Test] measures the
// first two against randomized networks, and [Renormalize] the third.
//
// The marks are evidence and not proof: separate communities leave them too.
package geometry

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"

	"github.com/twomode-go/twomode/pkg/bigraph"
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
	Budget   float64      // of wedges for each count, as in metric.Options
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

	ClusteringTop, ClusteringBottom Comparison // the means of Eq. 35
	ManyCommon                      Comparison // the pairs in the tail of P(m)
	MostCommon                      Comparison // the largest m

	CommonNeighbors    Curves // P(m) among the pairs with m ≥ 1
	ClusteringByDegree Curves
}

const (
	mostSamples  = 1_000_000
	significance = 0.05
	strongRatio  = 2
	tailShare    = 0.01 // of the pairs with a common neighbor
)

// Test compares a network with an ensemble of random ones that have the same degrees.
func Test(ctx context.Context, g *bigraph.Graph, options Options) (*Result, error) {
	if options.Samples < 0 || options.Samples > mostSamples {
		return nil, fmt.Errorf("the number of randomized networks is %d: it must be from 1 to %d", options.Samples, mostSamples)
	}
	samples := cmp.Or(options.Samples, affordableSamples(g))
	// Each list holds the real network and then the randomized ones.
	var top, bottom, most []float64
	var common []metric.Distribution
	var byDegree []metric.Curve
	seeds := rand.New(rand.NewPCG(options.Seed, 0))
	for i := range samples + 1 {
		options.Progress.Report("comparing with randomized networks", i, samples+1)
		network, measure := g, metric.Options{Budget: options.Budget, Seed: seeds.Uint64()}
		var err error
		if i > 0 {
			if network, err = model.Randomize(ctx, g, model.RandomizeOptions{Seed: seeds.Uint64()}); err != nil {
				return nil, err
			}
		}
		cycles, err := metric.Clustering(ctx, network, measure)
		if err != nil {
			return nil, err
		}
		d, err := metric.CommonNeighbors(ctx, network.From(options.Side), measure)
		if err != nil {
			return nil, err
		}
		top, bottom, most = append(top, cycles.Top.Mean), append(bottom, cycles.Bottom.Mean), append(most, float64(d.Max()))
		common, byDegree = append(common, d.AtLeast(1)), append(byDegree, cycles.Of(options.Side).ByDegree)
	}
	return &Result{
		Samples:            samples,
		ClusteringTop:      compare("clustering of top nodes", top),
		ClusteringBottom:   compare("clustering of bottom nodes", bottom),
		ManyCommon:         compareTails(options.Side, common),
		MostCommon:         compare(fmt.Sprintf("largest m of %v pairs", options.Side), most),
		CommonNeighbors:    Curves{common[0].LogBinned(), metric.Pool(common[1:]...).LogBinned()},
		ClusteringByDegree: Curves{byDegree[0].LogBinned(), metric.Merge(byDegree[1:]...).LogBinned()},
	}, nil
}

// affordableSamples spends about ten seconds of one core, counted in wedges.
func affordableSamples(g *bigraph.Graph) int {
	const budget, wedgesPerEdge = 1e10, 300 // what it costs to randomize an edge
	work := wedgesPerEdge*float64(g.NumEdges()+1) + 2*wedge.CycleWork(g)
	return int(min(max(budget/work, 20), 100))/20*20 - 1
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
	c := Comparison{Statistic: statistic, Observed: values[0], Randomized: stat.Mean(values[1:], nil), Ratio: 1}
	if len(values) > 2 {
		c.StdDev = stat.StdDev(values[1:], nil)
	}
	if c.Observed != c.Randomized {
		c.Ratio = c.Observed / c.Randomized
	}
	for _, value := range values {
		if value >= c.Observed*(1-1e-9) { // a tie may differ by rounding
			c.PValue++
		}
	}
	c.PValue /= float64(len(values))
	return c
}

// Comparisons lists the four statistics.
func (r *Result) Comparisons() []Comparison {
	return []Comparison{r.ClusteringTop, r.ClusteringBottom, r.ManyCommon, r.MostCommon}
}

// PValue is the larger of the two sides' p-values for clustering.
func (r *Result) PValue() float64 { return max(r.ClusteringTop.PValue, r.ClusteringBottom.PValue) }

// Ratio is the larger of the two sides' ratios for clustering. Hubs on one side
// give the other a high clustering by chance alone, which hides the excess there.
func (r *Result) Ratio() float64 { return max(r.ClusteringTop.Ratio, r.ClusteringBottom.Ratio) }

// Geometric reports whether PValue is at most 0.05 and Ratio at least 2.
func (r *Result) Geometric() bool { return r.PValue() <= significance && r.Ratio() >= strongRatio }

// String gives the verdict in words.
func (r *Result) String() string {
	verdict := "No sign of a latent geometry"
	switch {
	case r.Geometric():
		verdict = "Consistent with a latent geometry"
	case r.PValue() <= significance:
		verdict = "A weak sign of a latent geometry"
	case float64(r.Samples+1)*significance < 1:
		verdict = "Too few randomized networks to tell"
	}
	return fmt.Sprintf("%s: clustering is %.1f (top) and %.1f (bottom) times that of %d randomized networks, p = %.2g.",
		verdict, r.ClusteringTop.Ratio, r.ClusteringBottom.Ratio, r.Samples, r.PValue())
}
