package gonbutil

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/gonbutil/internal/scene"
)

func plotted(p *scene.Panel, data Series, i int) scene.Point {
	x, y := data.XY(i)
	return scene.Point{X: p.X.Plotted(x), Y: p.Y.Plotted(y)}
}

// xSpan spans the points that the axes have a place for.
func xSpan(p *scene.Panel, data Series) span {
	xs := emptySpan()
	for i := range data.Len() {
		if point := plotted(p, data, i); !point.IsGap() {
			xs.see(point.X)
		}
	}
	return xs
}

// resolve makes every decision about a chart whose frame has the given height.
func (c *Chart) resolve(width, height float64, styles *styleTable) (scene.Panel, error) {
	p := scene.Panel{Title: c.title, Note: c.note, X: c.x, Y: c.y, Width: width, Height: height}
	if c.err != nil {
		return p, c.err
	}
	if c.diagram != nil {
		c.diagram.draw(&p)
		return p, nil
	}
	if p.X.Hidden {
		p.Height = c.aspect * (width - 2*scene.Margin)
	}
	var cells []scene.Box
	lost := 0
	if c.heat != nil {
		cells, lost = c.heat(&p)
	}
	if err := c.setRanges(&p, cells); err != nil {
		return p, err
	}
	if c.heat != nil {
		c.addCells(&p, cells)
	}
	styles.startChart()
	size := symbolSizes(c.layers)
	for _, l := range c.layers {
		switch {
		case l.rangeOnly:
		case l.curve != nil:
			addCurve(&p, l, styles)
		case l.bars:
			addBars(&p, l, styles)
		default:
			lostHere := addSeries(&p, l, styles, size)
			// A user's data may have no point to draw, but a paper's figure must have some.
			if lostHere > 0 && lostHere == l.data.Len() && os.Getenv("TWOMODE_STRICT_CHARTS") != "" {
				return p, fmt.Errorf("no point of the series %q can be drawn on these axes", l.name)
			}
			lost += lostHere
		}
	}
	if lost > 0 {
		p.Note += Text(" Points left out, being 0 or less on a log axis, or infinite: %d.", lost)
	}
	p.Note = strings.TrimSpace(p.Note)
	if !slices.ContainsFunc(p.Marks, func(m scene.Mark) bool { return len(m.Points)+len(m.Boxes) > 0 }) {
		p.Note = cmp.Or(p.Note, "There is nothing to draw.")
	}
	if c.round {
		addRim(&p)
	}
	p.SpaceTicks()
	if c.tags > 0 {
		addTags(&p, c.tags)
	}
	return p, nil
}

// axisMargin is the space at each end of an axis, as a share of the range of the data.
const axisMargin = 0.04

func (c *Chart) setRanges(p *scene.Panel, cells []scene.Box) error {
	xs, ys, margin := emptySpan(), emptySpan(), axisMargin
	for _, cell := range cells {
		xs.see(cell.X0, cell.X1)
		ys.see(cell.Y0, cell.Y1)
		margin = 0
	}
	radius := 0.0
	for _, l := range c.layers {
		for i := 0; l.data != nil && i < l.data.Len(); i++ {
			point := plotted(p, l.data, i)
			if !l.rangeOnly && (point.IsGap() || !within(p.X, c.xRange, point.X) || !within(p.Y, c.yRange, point.Y)) {
				continue
			}
			xs.see(point.X)
			ys.see(point.Y)
			if c.round {
				radius = max(radius, math.Hypot(point.X, point.Y))
			}
			if l.errors != nil && !l.bars {
				ys.see(errorBar(p.Y, l, i))
			}
		}
	}
	if c.round {
		radius = cmp.Or(radius, 1)
		xs, ys, margin = span{-radius, radius}, span{-radius, radius}, diskMargin
	} else if p.X.Hidden && !xs.empty() {
		length := max(xs.high-xs.low, (ys.high-ys.low)/c.aspect)
		xs, ys = xs.widened(length), ys.widened(length*c.aspect)
	}
	curves := slices.DeleteFunc(slices.Clone(c.layers), func(l *layer) bool { return l.curve == nil || l.fixed != nil })
	hasSeries := slices.ContainsFunc(c.layers, func(l *layer) bool { return l.data != nil && !l.rangeOnly })
	onlyCurves := len(curves) > 0 && len(cells) == 0 && !hasSeries
	if onlyCurves && c.xRange == nil {
		return errors.New("a chart of curves alone needs XRange")
	}
	p.X.Cover(xs.low, xs.high, margin)
	if len(c.layers) > 0 && c.layers[0].bars {
		coverBars(p, c.layers[0])
	}
	if err := fixRange(&p.X, c.xRange); err != nil {
		return err
	}
	for i := 0; onlyCurves && i < len(curves); i++ {
		for _, point := range curves[i].curve(p) {
			ys.see(point.Y)
		}
	}
	p.Y.Cover(ys.low, ys.high, margin)
	return fixRange(&p.Y, c.yRange)
}

func within(axis scene.Axis, ends *[2]float64, at float64) bool {
	return ends == nil || axis.Plotted(ends[0]) <= at && at <= axis.Plotted(ends[1])
}

// fixRange applies the ends from XRange or YRange, if any, and checks the result.
func fixRange(axis *scene.Axis, ends *[2]float64) error {
	if ends != nil {
		axis.Min, axis.Max = axis.Plotted(ends[0]), axis.Plotted(ends[1])
	}
	if length := axis.Max - axis.Min; !(length > 0) || math.IsInf(length, 0) {
		return fmt.Errorf("the range of axis %q must be finite and rise, and on a log axis be positive", axis.Name)
	}
	return nil
}

// errorBar is the ends of the error bar of point i, whose value is on the given axis.
func errorBar(axis scene.Axis, l *layer, i int) (low, high float64) {
	x, value := l.data.XY(i)
	if l.bars {
		value = x
	}
	below, above := l.errors(i)
	return axis.Plotted(value - math.Abs(below)), axis.Plotted(value + math.Abs(above))
}

// errorBars is the mark that draws the error bars of the named series.
func errorBars(name string, ink color.RGBA, path []scene.Point) scene.Mark {
	return scene.Mark{Kind: scene.Path, Name: name, Style: scene.Style{Color: ink, Size: 1}, Silent: true, Points: path}
}

// isLost reports whether the axes have no place for a point. NaN does not count:
// it is how a series says that it has no value.
func isLost(p *scene.Panel, data Series, i int) bool {
	x, y := data.XY(i)
	return !math.IsNaN(x) && !math.IsNaN(y) && plotted(p, data, i).IsGap()
}

// addCurve adds a function or a guide. On a heat map, where any color may vanish, it has a white edge.
func addCurve(p *scene.Panel, l *layer, styles *styleTable) {
	curve := scene.Mark{Kind: scene.Path, Name: l.name, Style: styles.line(l, l.name), Points: l.curve(p)}
	if p.Color != nil {
		edge := scene.Style{Color: scene.Paper, Size: curve.Size + 1}
		p.Marks = append(p.Marks, scene.Mark{Kind: scene.Path, Style: edge, Silent: true, Points: curve.Points})
	}
	p.Marks = append(p.Marks, curve)
}

// addSeries adds the marks of a series, and counts its lost points.
func addSeries(p *scene.Panel, l *layer, styles *styleTable, size func(float64) float64) (lost int) {
	for _, group := range l.split() {
		var path, dots, whiskers []scene.Point
		for _, i := range group.members {
			point := plotted(p, l.data, i)
			if point.IsGap() {
				if isLost(p, l.data, i) {
					lost++
				}
				point = scene.Gap
			}
			if l.line {
				path = append(path, point)
			}
			if !(p.X.Min <= point.X && point.X <= p.X.Max && p.Y.Min <= point.Y && point.Y <= p.Y.Max) {
				continue
			}
			if l.errors != nil {
				low, high := errorBar(p.Y, l, i)
				if math.IsNaN(low) { // it reaches below zero on a log axis
					low = p.Y.Min
				}
				from, to := scene.Point{X: point.X, Y: low}, scene.Point{X: point.X, Y: high}
				whiskers = append(whiskers, from, to, scene.Gap)
			}
			if l.dots {
				if l.sizes != nil {
					point.Size = size(l.sizes[i])
				}
				if l.label != nil {
					point.Label = l.label(i)
				}
				dots = append(dots, point)
			}
		}
		style := styles.line(l, group.name)
		if whiskers != nil {
			p.Marks = append(p.Marks, errorBars(group.name, style.Color, whiskers))
		}
		if l.line {
			p.Marks = append(p.Marks, scene.Mark{Kind: scene.Path, Name: group.name, Style: style, Points: path})
		}
		if l.dots {
			style.Size = symbolSize(l.data.Len())
			p.Marks = append(p.Marks, scene.Mark{Kind: scene.Dots, Name: group.name, Style: style, Points: dots})
		}
	}
	return lost
}
