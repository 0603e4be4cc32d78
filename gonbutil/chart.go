package gonbutil

import (
	"errors"
	"fmt"

	"gonum.org/v1/plot/plotter"

	"github.com/twomode-go/twomode/gonbutil/internal/scene"
	"github.com/twomode-go/twomode/pkg/bigraph"
)

// A Chart describes one pair of axes and what is on them. Its methods change it
// and return it, so that calls chain.
type Chart struct {
	title, note     string
	x, y, color     scene.Axis
	xRange, yRange  *[2]float64
	layers          []*layer
	heat            func(*scene.Panel) (cells []scene.Box, lost int) // cells have raw values
	diagram         *diagram                                         // in place of layers and axes
	maxPoints, tags int
	round           bool    // a Disk
	wide            bool    // alone in a figure, it takes the width of three
	aspect          float64 // of a Bare chart: its height over its width
	err             error   // the first misuse, which Show and Save report
}

// A layer is one series, function or guide.
type layer struct {
	name, like      string
	data            Series
	curve           func(*scene.Panel) []scene.Point // in place of data, for what depends on the axes
	dots, line      bool
	bars, rangeOnly bool // a rangeOnly layer only widens the axes
	hollow, dashed  bool
	slope           bool           // it comes from Slope
	names           *bigraph.Names // of its nodes, if it comes from Nodes
	nodes           []int32
	kinds           []string     // the values of the attribute that colors its nodes, in the order of their colors
	fixed           *scene.Style // of a guide or an edge
	label           func(int) string
	errors          func(int) (below, above float64)
	groups          []string
	sizes           []float64
}

const defaultMaxPoints = 10_000

// Plot starts a chart with linear axes of the given names.
func Plot(title, x, y string) *Chart {
	return &Chart{title: title, x: scene.Axis{Name: x}, y: scene.Axis{Name: y}, maxPoints: defaultMaxPoints}
}

// LogLog starts a chart with two logarithmic axes.
func LogLog(title, x, y string) *Chart { return Plot(title, x, y).LogX().LogY() }

// LogX makes the x axis logarithmic.
func (c *Chart) LogX() *Chart { c.x.Log = true; return c }

// LogY makes the y axis logarithmic.
func (c *Chart) LogY() *Chart { c.y.Log = true; return c }

// XRange fixes the ends of the x axis, which otherwise covers the data.
func (c *Chart) XRange(low, high float64) *Chart { c.xRange = &[2]float64{low, high}; return c }

// YRange fixes the ends of the y axis.
func (c *Chart) YRange(low, high float64) *Chart { c.yRange = &[2]float64{low, high}; return c }

// MaxPoints sets how many points the chart draws at most: 10,000 by default, and
// 250,000 on a Disk. Beyond that it keeps one point, the largest, in each cell of
// a grid, so outliers stay but density does not show; Density is the chart for that.
func (c *Chart) MaxPoints(n int) *Chart { c.maxPoints = n; return c }

// Points draws a symbol at each point.
func (c *Chart) Points(name string, data Series) *Chart {
	return c.add(&layer{name: name, data: data, dots: true})
}

// Line joins the points in their order. It breaks where one is NaN.
func (c *Chart) Line(name string, data Series) *Chart {
	return c.add(&layer{name: name, data: data, line: true})
}

// LinePoints draws both.
func (c *Chart) LinePoints(name string, data Series) *Chart {
	return c.add(&layer{name: name, data: data, dots: true, line: true})
}

func (c *Chart) add(l *layer) *Chart {
	if labeled, ok := l.data.(plotter.Labeller); ok {
		l.label = labeled.Label
	}
	if uncertain, ok := l.data.(plotter.YErrorer); ok {
		l.errors = uncertain.YError
	}
	c.layers = append(c.layers, l)
	return c
}

func (c *Chart) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

// last is the layer that a modifier changes.
func (c *Chart) last() *layer {
	if len(c.layers) == 0 {
		c.fail(errors.New("add a series before saying how it looks"))
		return &layer{}
	}
	return c.layers[len(c.layers)-1]
}

// lastOf is the last layer, for a modifier that has n values, one for each point.
func (c *Chart) lastOf(modifier string, n int) *layer {
	l, points := c.last(), 0
	if l.data != nil {
		points = l.data.Len()
	}
	if points != n {
		c.fail(fmt.Errorf("%s has %d values for the %d points of series %q", modifier, n, points, l.name))
	}
	return l
}

// Like gives the last series the color and symbol of the one with the given name.
func (c *Chart) Like(name string) *Chart { c.last().like = name; return c }

// Hollow draws the symbols of the last series as outlines.
func (c *Chart) Hollow() *Chart { c.last().hollow = true; return c }

// Dashed dashes the last line.
func (c *Chart) Dashed() *Chart { c.last().dashed = true; return c }

// Errors gives point or bar i of the last series an error bar of ± errors[i].
func (c *Chart) Errors(errors []float64) *Chart {
	c.lastOf("Errors", len(errors)).errors = func(i int) (below, above float64) { return errors[i], errors[i] }
	return c
}

// Named shows name(i) when the pointer is on point i of the last series. For
// nodes, pass g.TopNames().Label.
func (c *Chart) Named(name func(i int) string) *Chart { c.last().label = name; return c }

// Grouped splits the last series into one series, with its own color, for each
// distinct value of groups, which has one for each point. Past the 22 largest
// groups, the rest become one gray series, "other".
func (c *Chart) Grouped(groups []string) *Chart {
	c.lastOf("Grouped", len(groups)).groups = groups
	return c
}

// Sized makes the symbols of the last series grow with the logarithm of values,
// such as degrees. All the series of a chart share the scale.
func (c *Chart) Sized(values []float64) *Chart {
	c.lastOf("Sized", len(values)).sizes = values
	return c
}

// Show displays the chart in the notebook.
func (c *Chart) Show() { Panels(c).Show() }

// Size is [Figure.Size] for one chart.
func (c *Chart) Size(width, text float64) *Figure { return Panels(c).Size(width, text) }

// Save writes the chart to a file whose name ends in .svg, .pdf, .png or .html.
func (c *Chart) Save(path string) error { return Panels(c).Save(path) }
