package study

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/twomode-go/twomode/pkg/eval"
)

// A Size is that of a generated graph: its nodes on each side, and its expected edges.
type Size struct{ Nodes, Edges int }

// A Curve is one method's CPU seconds against the size of the graph. It is a gonum plotter.XYer.
type Curve struct {
	Method         string
	Sizes, Seconds []float64
}

// Len is the number of points.
func (c Curve) Len() int { return len(c.Sizes) }

// XY is one point.
func (c Curve) XY(i int) (size, seconds float64) { return c.Sizes[i], c.Seconds[i] }

// Exponent is the least-squares slope on log-log axes: 1 for linear growth.
func (c Curve) Exponent() float64 {
	x, y := make([]float64, c.Len()), make([]float64, c.Len())
	for i := range x {
		x[i], y[i] = math.Log(c.Sizes[i]), math.Log(c.Seconds[i])
	}
	_, slope := stat.LinearRegression(x, y, nil, false)
	return slope
}

// Growth times the named methods on the S¹×S¹ graph of size(x), for each of xs.
func (s Study) Growth(ctx context.Context, xs []int, size func(x int) Size, names ...string) ([]Curve, error) {
	methods, err := s.methods(names)
	if err != nil {
		return nil, err
	}
	options, err := s.options()
	if err != nil {
		return nil, err
	}
	curves := make([]Curve, len(names))
	for _, x := range xs {
		g, err := sample(ctx, size(x).Nodes, float64(size(x).Edges)/float64(size(x).Nodes))
		if err != nil {
			return nil, err
		}
		options.Split.Share = 1 / float64(g.NumEdges()) // only the fit is of interest
		results, err := eval.Compare(ctx, g, methods, options)
		if err != nil {
			return nil, err
		}
		for i := range curves {
			c := &curves[i]
			if !results[i].Skipped() {
				c.Sizes, c.Seconds = append(c.Sizes, float64(x)), append(c.Seconds, results[i].CPUSeconds)
			}
			c.Method = rowOf(results[i].Method).label
		}
	}
	return curves, nil
}
