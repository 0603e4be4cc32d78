package geometry

import (
	"context"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/metric"
)

// A Level is what remains of a network under one degree threshold.
type Level struct {
	Threshold          int
	Top, Bottom, Edges int
	Clustering         float64      // the mean over the top nodes for which it is defined
	ByDegree           metric.Curve // against degree over mean degree, log-binned
}

// Levels are a series of Clustering against Threshold.
type Levels []Level

// Renormalize removes, in one pass, the nodes of both sides whose degree is below a
// threshold, and measures the top nodes' clustering in what remains (Appendix F
// and Fig. 9). It leaves out a threshold under which no clustering is defined.
func Renormalize(ctx context.Context, g *bigraph.Graph, thresholds []int, options metric.Options) (Levels, error) {
	var levels Levels
	for _, threshold := range thresholds {
		rest := g.Threshold(threshold, threshold)
		cycles, err := metric.Clustering(ctx, rest, options)
		if err != nil {
			return nil, err
		}
		if top := cycles.Top; len(top.ByDegree) > 0 {
			levels = append(levels, Level{
				Threshold: threshold, Top: rest.NumTop(), Bottom: rest.NumBottom(), Edges: rest.NumEdges(),
				Clustering: top.MeanDefined,
				ByDegree:   top.ByDegree.Scaled(float64(rest.NumTop())/float64(rest.NumEdges()), 1).LogBinned(),
			})
		}
	}
	return levels, nil
}

// Len is the number of levels.
func (l Levels) Len() int { return len(l) }

// XY returns a threshold and the clustering under it.
func (l Levels) XY(i int) (x, y float64) { return float64(l[i].Threshold), l[i].Clustering }

// Drift is the largest clustering over the smallest: 1 for a self-similar network.
func (l Levels) Drift() float64 {
	least, most := math.Inf(1), 0.0
	for _, level := range l {
		least, most = min(least, level.Clustering), max(most, level.Clustering)
	}
	return most / least
}

// Spread says how far the ByDegree curves are from one master curve: the factor
// between the highest and the lowest, as a geometric mean over the degrees that all
// of them span. It is 1 for a self-similar network, and NaN if they do not overlap.
func (l Levels) Spread() float64 {
	var sum, count float64
	for _, level := range l {
		for _, p := range level.ByDegree {
			heights := make([]float64, len(l))
			for i, other := range l {
				heights[i] = other.ByDegree.At(p.X)
			}
			if least := slices.Min(heights); least > 0 {
				sum, count = sum+p.Count*math.Log(slices.Max(heights)/least), count+p.Count
			}
		}
	}
	return math.Exp(sum / count)
}
