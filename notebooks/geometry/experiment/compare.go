package experiment

import (
	"context"
	"errors"
	"math"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/metric"
	"github.com/twomode-go/twomode/pkg/model"
)

// Clustering is the mean bipartite clustering of each side, over all its nodes, in
// a network and in its randomized twin: a column of points in Fig. 4d.
type Clustering struct {
	Network                 string
	Nodes                   int // on top
	Top, Bottom             float64
	RandomTop, RandomBottom float64
	Ratio                   float64 // of the network to the twin, on the side where that is less
}

// CompareClustering measures g, and one twin with the same degrees.
func CompareClustering(ctx context.Context, name string, g *bigraph.Graph,
	options model.RandomizeOptions,
) (Clustering, error) {
	twin, err := model.Randomize(ctx, g, options)
	if err != nil {
		return Clustering{}, err
	}
	var cycles [2]metric.Cycles
	for i, graph := range []*bigraph.Graph{g, twin} {
		cycles[i], err = metric.Clustering(ctx, graph, metric.Options{Seed: options.Seed, Progress: options.Progress})
		if err != nil {
			return Clustering{}, err
		}
	}
	own, random := cycles[0], cycles[1]
	c := Clustering{name, g.NumTop(), own.Top.Mean, own.Bottom.Mean, random.Top.Mean, random.Bottom.Mean, 0}
	c.Ratio = min(c.Top/c.RandomTop, c.Bottom/c.RandomBottom)
	return c, nil
}

// BySize returns one side's clustering against the number of top nodes, in the
// networks and in their twins.
func BySize(rows []Clustering, side bigraph.Side) (own, random metric.Curve) {
	for _, c := range rows {
		own = append(own, metric.Point{X: float64(c.Nodes), Y: []float64{c.Top, c.Bottom}[side], Count: 1})
		randomized := []float64{c.RandomTop, c.RandomBottom}[side]
		random = append(random, metric.Point{X: float64(c.Nodes), Y: randomized, Count: 1})
	}
	return own, random
}

// A Tail is P(m) on one side of a network, and the power law that fits it from some m up.
type Tail struct {
	Network  string
	Curve    metric.Curve `table:"-"` // log-binned
	Largest  int          `table:"largest m"`
	Exponent float64      // NaN with too few pairs to fit
	Distance float64      `table:"KS distance"` // of the pairs from the fit
}

// CommonNeighborTail pools the pairs of top nodes in Samples networks, as in Figs.
// 4c and 8. For the bottom nodes, pass the model's Transpose.
func CommonNeighborTail(ctx context.Context, name string, m model.Model, from int, options Options) (Tail, error) {
	parts := make([]metric.Distribution, options.samples())
	for i := range parts {
		network, err := m.Sample(ctx, model.Options{Seed: options.Seed + uint64(i)})
		if err != nil {
			return Tail{}, err
		}
		parts[i], err = metric.CommonNeighbors(ctx, network.Graph, metric.Options{Progress: options.Progress})
		if err != nil {
			return Tail{}, err
		}
	}
	pooled := metric.Pool(parts...)
	fit, err := metric.FitTailFrom(pooled, from)
	if errors.Is(err, metric.ErrNoTail) {
		fit.Exponent, fit.Distance, err = math.NaN(), math.NaN(), nil
	}
	return Tail{name, pooled.LogBinned(), pooled.Max(), fit.Exponent, fit.Distance}, err
}

// A Profile is the structure of a network's top side, as in Fig. 7.
type Profile struct {
	Network    string
	Edges      int
	Clustering float64 // the mean
	Largest    int     `table:"largest m"`

	Degrees, CommonNeighbors metric.Distribution `table:"-"`
	ClusteringByDegree       metric.Curve        `table:"-"`
}

// Measure takes the profile of g.
func Measure(ctx context.Context, name string, g *bigraph.Graph) (Profile, error) {
	common, err := metric.CommonNeighbors(ctx, g, metric.Options{})
	if err != nil {
		return Profile{}, err
	}
	cycles, err := metric.Clustering(ctx, g, metric.Options{})
	top := cycles.Top
	return Profile{name, g.NumEdges(), top.Mean, common.Max(), metric.Degrees(g), common, top.ByDegree}, err
}

// MedianEdgeAngle is the median angle between the ends of an edge: π/2 if edges ignore the geometry.
func MedianEdgeAngle(network *model.Network) float64 {
	var angles []float64
	for _, edge := range network.Graph.Edges() {
		angles = append(angles, model.AngularDistance(network.Top.Theta[edge.Top], network.Bottom.Theta[edge.Bottom]))
	}
	return median(angles)
}
