package gonbutil

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"

	"github.com/twomode-go/twomode/gonbutil/internal/scene"
	"github.com/twomode-go/twomode/pkg/bigraph"
)

const (
	diskMargin = 0.02
	diskPoints = 250_000
)

// Disk starts a round chart with no axes, centered on the origin and just large
// enough for its points. With hyperbolic radii it is the hyperbolic disk:
//
//	gonbutil.Disk("Airports").
//		Points("airports", gonbutil.Polar(theta, radius)).Named(g.TopNames().Label).Sized(kappa).Grouped(region).
//		Show()
func Disk(title string) *Chart {
	c := Plot(title, "", "").Bare().MaxPoints(diskPoints)
	c.round = true
	return c
}

func addRim(p *scene.Panel) {
	const steps = 180
	rim := scene.Mark{Kind: scene.Path, Style: scene.Style{Color: scene.Faint, Size: 1}, Silent: true}
	radius := p.X.Max / (1 + 2*diskMargin)
	for i := range steps + 1 {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / steps)
		rim.Points = append(rim.Points, scene.Point{X: radius * cos, Y: radius * sin})
	}
	p.Marks = append([]scene.Mark{rim}, p.Marks...)
}

// Edges draws the edges of g as faint lines between the given positions of its
// top and bottom nodes. Of more than 3,000 it draws an even sample. Add them
// before the nodes, which then lie on top.
func (c *Chart) Edges(g *bigraph.Graph, top, bottom Series) *Chart {
	const most = 3000
	if top.Len() != g.NumTop() || bottom.Len() != g.NumBottom() {
		c.fail(fmt.Errorf("the graph has %v, but there are %d and %d positions", g, top.Len(), bottom.Len()))
		return c
	}
	var path plotter.XYs
	name, stride := "", (g.NumEdges()+most-1)/most
	if stride > 1 {
		name = fmt.Sprintf("one edge in %d", stride)
	}
	for i, edge := range g.Edges() {
		if i%stride == 0 {
			var from, to plotter.XY
			from.X, from.Y = top.XY(edge.Top)
			to.X, to.Y = bottom.XY(edge.Bottom)
			path = append(path, from, to, plotter.XY{X: math.NaN(), Y: math.NaN()})
		}
	}
	return c.add(&layer{name: name, data: path, line: true, fixed: &scene.Style{Color: scene.Faint, Size: 0.6}})
}

// Network draws a small graph on a disk, as in Fig. 2 of Kitsak et al. Nodes lie
// at the given angles: bottom nodes on the rim, and a top node of degree k at
// radius 1 − ln k / ln kₘₐₓ. The top nodes' symbols grow with degree.
func Network[A Number](title string, g *bigraph.Graph, topAngles, bottomAngles []A) *Chart {
	degrees := Map(g.Degrees(bigraph.Top), func(k int) float64 { return float64(k) })
	most := slices.Max(append(degrees, 2))
	top := Polar(topAngles, Map(degrees, func(k float64) float64 { return 1 - math.Log(max(k, 1))/math.Log(most) }))
	bottom := Polar(bottomAngles, slices.Repeat([]float64{1}, len(bottomAngles)))
	return Disk(title).Edges(g, top, bottom).
		Points("top", top).Named(g.TopNames().Label).Sized(degrees).
		Points("bottom", bottom).Named(g.BottomNames().Label)
}
