package gonbutil

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"

	"github.com/twomode-go/twomode/gonbutil/internal/scene"
)

// Bars starts a chart with a horizontal bar for each row. Bars of one category
// stand together, and those of one series, which may be "", share a color. Both
// keep the order of the rows. A value of NaN shows as a dash. LogX, XRange,
// Errors and VLine apply.
func Bars[Row any](title, axis string, rows []Row, bar func(Row) (category, series string, value float64)) *Chart {
	c := Plot(title, axis, "")
	data, groups := make(plotter.XYs, len(rows)), make([]string, len(rows))
	seen := map[[2]string]bool{}
	for i, row := range rows {
		category, series, value := bar(row)
		if seen[[2]string{category, series}] {
			c.fail(fmt.Errorf("two bars have category %q and series %q", category, series))
		}
		seen[[2]string{category, series}] = true
		if !slices.Contains(c.y.Categories, category) {
			c.y.Categories = append(c.y.Categories, category)
		}
		data[i], groups[i] = plotter.XY{X: value, Y: float64(slices.Index(c.y.Categories, category))}, series
	}
	slices.Reverse(c.y.Categories) // the first on top
	for i := range data {
		data[i].Y = float64(len(c.y.Categories)-1) - data[i].Y
	}
	return c.add(&layer{data: data, groups: groups, bars: true})
}

// coverBars starts the axis at zero, or on a log axis at a power of ten below
// every bar.
func coverBars(p *scene.Panel, l *layer) {
	xs := span{p.X.Min, p.X.Max}
	values := xSpan(p, l.data)
	for i := 0; l.errors != nil && i < l.data.Len(); i++ {
		xs.see(errorBar(p.X, l, i))
	}
	switch {
	case p.X.Log:
		xs.low = math.Floor(xs.low)
	case values.low >= 0:
		xs.low = 0
	default:
		xs.see(0)
	}
	p.X.Min, p.X.Max = xs.low, xs.high
}

// The proportions of a bar chart, in slots. A slot holds one bar.
const (
	barShare    = 0.9
	categoryGap = 0.6
)

// The heights of a bar chart, in CSS pixels.
const (
	leastBarsHeight = 60
	slotHeight      = 11
	categoryPadding = 4 // shared among the slots of a category
)

func addBars(p *scene.Panel, l *layer, styles *styleTable) {
	// Each category has a slot for each of its own bars.
	groups := l.split()
	counts, taken, most := make([]int, len(p.Y.Categories)), make([]int, len(p.Y.Categories)), 1
	for i := range l.data.Len() {
		_, category := l.data.XY(i)
		counts[int(category)]++
		most = max(most, counts[int(category)])
	}
	slot := 1 / (float64(most) + categoryGap)
	p.Height = max(leastBarsHeight, float64(len(counts))/slot*(slotHeight+categoryPadding/float64(most)))
	clamp := func(x float64) float64 { return min(max(x, p.X.Min), p.X.Max) }
	base := p.X.Min
	if !p.X.Log {
		base = clamp(0)
	}
	for _, group := range groups {
		bars := scene.Mark{Kind: scene.Bars, Name: group.name, Style: styles.line(l, group.name)}
		whiskers := errorBars(group.name, scene.Ink, nil)
		for _, i := range group.members {
			value, y := l.data.XY(i)
			category := int(y)
			y += (float64(counts[category]-1)/2 - float64(taken[category])) * slot
			taken[category]++
			end := clamp(p.X.Plotted(value))
			if math.IsNaN(end) {
				end = base
			}
			half := barShare * slot / 2
			box := scene.Box{X0: min(base, end), X1: max(base, end), Y0: y - half, Y1: y + half}
			box.Value = box.X1
			box.Text = scene.Number(value, 3)
			box.Label = p.Y.Categories[category] + ": " + scene.Number(value, 4)
			if l.errors != nil {
				if low, high := errorBar(p.X, l, i); !math.IsNaN(high) {
					if math.IsNaN(low) {
						low = base
					}
					from, to := scene.Point{X: low, Y: y}, scene.Point{X: high, Y: y}
					whiskers.Points = append(whiskers.Points, from, to, scene.Gap)
					box.Value = max(box.Value, clamp(high))
				}
			}
			bars.Boxes = append(bars.Boxes, box)
		}
		p.Marks = append(p.Marks, bars, whiskers)
	}
}
