package gonbutil

import (
	"math"

	"gonum.org/v1/plot/plotter"

	"github.com/twomode-go/twomode/gonbutil/internal/scene"
)

var guideStyle = scene.Style{Color: scene.Gray, Dashed: true, Size: 1.2}

// Curve draws y = f(x) across the x axis. The axes follow the chart's series, not
// its curves; a chart of curves alone needs XRange, and its y axis covers them.
func (c *Chart) Curve(name string, f func(x float64) float64) *Chart {
	return c.add(&layer{name: name, line: true, curve: func(p *scene.Panel) []scene.Point { return sample(p, f) }})
}

func sample(p *scene.Panel, f func(float64) float64) []scene.Point {
	const samples = 160
	points := make([]scene.Point, samples)
	for i := range points {
		x := p.X.Min + (p.X.Max-p.X.Min)*float64(i)/float64(len(points)-1)
		points[i] = scene.Point{X: x, Y: p.Y.Plotted(f(p.X.Value(x)))}
	}
	return points
}

// Diagonal draws the guide y = x.
func (c *Chart) Diagonal(name string) *Chart {
	c.Curve(name, func(x float64) float64 { return x }).last().fixed = &guideStyle
	return c
}

// HLine draws a horizontal guide. The y axis grows to show it.
func (c *Chart) HLine(name string, y float64) *Chart {
	c.add(&layer{data: plotter.XYs{{X: math.NaN(), Y: y}}, rangeOnly: true})
	c.Curve(name, func(float64) float64 { return y }).last().fixed = &guideStyle
	return c
}

// VLine draws a vertical guide. The x axis grows to show it.
func (c *Chart) VLine(name string, x float64) *Chart {
	c.add(&layer{data: plotter.XYs{{X: x, Y: math.NaN()}}, rangeOnly: true})
	return c.add(&layer{name: name, line: true, fixed: &guideStyle, curve: func(p *scene.Panel) []scene.Point {
		return []scene.Point{{X: p.X.Plotted(x), Y: p.Y.Min}, {X: p.X.Plotted(x), Y: p.Y.Max}}
	}})
}

// Where a Slope begins.
const (
	slopeStart = 0.3  // the share of the way along its series
	slopeRise  = 0.07 // the share of the y axis above that point
)

// Slope draws a guide of the given slope along the tail of the series added
// last, and a little above it. On log-log axes that is the power law y ∝ x^slope.
// Several in a row start from the same point, which makes them easy to compare.
func (c *Chart) Slope(name string, slope float64) *Chart {
	var data Series = plotter.XYs{}
	for _, l := range c.layers {
		if l.data != nil && !l.rangeOnly {
			data = l.data
		}
	}
	style := guideStyle
	for _, l := range c.layers {
		if l.slope { // tell slopes apart
			style.Color = scene.Ink
			style.Dashed = l.fixed.Color != scene.Ink
		}
	}
	return c.add(&layer{name: name, line: true, slope: true, fixed: &style, curve: func(p *scene.Panel) []scene.Point {
		xs := xSpan(p, data)
		start := scene.Gap
		target, nearest := (1-slopeStart)*xs.low+slopeStart*xs.high, math.Inf(1)
		for i := range data.Len() {
			point := plotted(p, data, i)
			if distance := math.Abs(point.X - target); !point.IsGap() && distance < nearest {
				start, nearest = point, distance
			}
		}
		start.Y += slopeRise * (p.Y.Max - p.Y.Min)
		return []scene.Point{start, {X: xs.high, Y: start.Y + slope*(xs.high-start.X)}}
	}})
}
