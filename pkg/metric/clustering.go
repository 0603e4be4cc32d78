package metric

import (
	"context"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/internal/wedge"
)

// Cycles describes the 4-cycles of a graph, and the clustering that they make.
type Cycles struct {
	Count       float64 // of 4-cycles; a whole number, exact up to 2⁵²
	StdErr      float64 // of Count; 0 when that is exact
	Top, Bottom Coefficients
}

// Of returns the coefficients of one side.
func (c Cycles) Of(side bigraph.Side) Coefficients {
	if side == bigraph.Bottom {
		return c.Bottom
	}
	return c.Top
}

// Coefficients are the bipartite clustering coefficients of one side.
type Coefficients struct {
	ByNode   []float64 // 0 where Eq. 35 is 0/0, and NaN for a node outside the sample
	ByDegree Curve     // from degree 2 up

	Mean   float64 // over all nodes (Eqs. 37 and 38)
	StdErr float64 // of Mean; 0 when that is exact

	// MeanDefined leaves out the nodes for which Eq. 35 is 0/0, such as those of degree 1.
	MeanDefined float64

	Estimated bool // from a sample of the nodes
}

// Clustering counts 4-cycles and returns, for both sides, the paper's Eq. 35:
//
//	c(i) = Σ (m_jl − 1) / Σ (k_j + k_l − m_jl − 1)
//
// over the pairs j, l of neighbors of i. It equals networkx's square_clustering.
func Clustering(ctx context.Context, g *bigraph.Graph, options Options) (Cycles, error) {
	if err := options.check(); err != nil {
		return Cycles{}, err
	}
	through, err := wedge.Cycles(ctx, g, options.budget(), options.Progress)
	if err != nil {
		return Cycles{}, err
	}
	var samples [2]wedge.Sample
	for side := range through {
		if through[side] == nil {
			through[side], samples[side], err = sampleCycles(ctx, g.From(bigraph.Side(side)), options)
			if err != nil {
				return Cycles{}, err
			}
		}
	}
	var sides [2]Coefficients
	var counts [2]estimate
	parallel.Do(2, 1, func(_, side, _ int) {
		sides[side], counts[side] = coefficients(g.From(bigraph.Side(side)), through[side], samples[side])
	})
	// Each side counts every cycle twice. Where they are estimates, take the one with
	// the smaller relative error: the absolute one would favor an estimate that fell short.
	count := counts[0]
	if other := counts[1]; other.stdErr()*count.sum < count.stdErr()*other.sum {
		count = other
	}
	return Cycles{Count: math.Round(count.sum / 2), StdErr: count.stdErr() / 2, Top: sides[0], Bottom: sides[1]}, nil
}

const notSampled = -1

// sampleCycles counts the 4-cycles through a sample of the top nodes.
func sampleCycles(ctx context.Context, g *bigraph.Graph, options Options) ([]int64, wedge.Sample, error) {
	index := wedge.NewIndex(g, wedge.Query{Least: 2, Full: true})
	sample := index.Sample(options.sampleBudget(), options.Seed)
	cycles := slices.Repeat([]int64{notSampled}, g.NumTop())
	err := wedge.Sweep[struct{}]{
		Nodes: sample.Nodes, Unordered: true, Stage: "sampling 4-cycles", Progress: options.Progress,
		Gather: func(_ *struct{}, row wedge.Row) {
			var sum int64
			for _, m := range row.Common {
				sum += int64(m) * int64(m-1) / 2
			}
			cycles[row.Node] = sum
		},
		Emit: func(*struct{}) error { return nil },
	}.Run(ctx, index)
	return cycles, sample, err
}

// coefficients needs only q, the 4-cycles through each node: the numerator of
// Eq. 35 is q, and its denominator is (k − 1) Σ(ℓ − 1) − q.
func coefficients(g *bigraph.Graph, cycles []int64, sample wedge.Sample) (c Coefficients, count estimate) {
	c.ByNode = make([]float64, len(cycles))
	back := g.Transpose()
	var sum, nodes, defined float64
	for node, q := range cycles {
		if q == notSampled {
			c.ByNode[node] = math.NaN()
			c.Estimated = true
			continue
		}
		chance := sample.Chance(int32(node))
		if possible := float64(g.Degree(node)-1)*float64(wedgesFrom(g, back, node)) - float64(q); possible > 0 {
			c.ByNode[node] = float64(q) / possible
			defined += 1 / chance
		}
		sum += c.ByNode[node] / chance
		nodes += 1 / chance
		count.add(float64(q), chance)
	}
	if defined == 0 {
		nodes, defined = 1, 1
	}
	c.Mean, c.MeanDefined = sum/nodes, sum/defined
	var residuals estimate // the mean is a ratio of two estimates, whose errors mostly cancel
	for _, node := range sample.Nodes {
		residuals.add(c.ByNode[node]-c.Mean, sample.Chance(node))
	}
	c.StdErr = residuals.stdErr() / nodes
	c.ByDegree = byDegree(g, func(node int) float64 { return c.ByNode[node] }).Between(2, math.Inf(1))
	if sample.Nodes != nil {
		degrees := Degrees(g)
		for i, p := range c.ByDegree {
			c.ByDegree[i].Count = float64(degrees.At(int(p.X)).Count) // sampled or not
		}
	}
	return c, count
}
