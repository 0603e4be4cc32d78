package gonbutil

import (
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"

	"github.com/twomode-go/twomode/gonbutil/internal/globe"
	"github.com/twomode-go/twomode/gonbutil/internal/scene"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding/latent"
)

const usualTags = 30

// LatentMap draws the largest component of a map, with its hubs named and its bottom
// nodes hollow. A circle is drawn as the hyperbolic disk. A sphere is drawn as its two
// halves, each in Lambert's equal-area projection, and a higher dimension as the sphere
// of its three principal axes. [Chart.ColorBy] and [Chart.Tagged] apply.
func LatentMap(title string, m *latent.Map) *Chart {
	c, flatten := Disk(title), func(place []float64) (x, y float64) { return place[0], place[1] }
	if m.Dim > 1 {
		c, flatten = hemispheres(title), onHemisphere
		c.note = "The near half of the sphere, and the far half."
	}
	if m.Dim > 2 {
		c.note += Text(" It shows the 3 principal axes of %d.", m.Dim+1)
	}
	c.note += Text(" The %s are hollow.", noun(m.Graph, bigraph.Bottom))
	leftOut := 0
	for side, places := range globe.Places(m) {
		g := m.Graph.From(sides[side])
		nodes := slices.DeleteFunc(g.TopNodes(), func(node int32) bool { return places[node] == nil })
		leftOut += g.NumTop() - len(nodes)
		at := Pairs(nodes, func(node int32) (x, y float64) { return flatten(places[node]) })
		c.Nodes(noun(m.Graph, sides[side]), g, nodes, at)
	}
	if leftOut > 0 {
		c.note += Text(" Nodes outside the largest component are left out: %d.", leftOut)
	}
	return c.Hollow().Tagged(usualTags)
}

// hemisphereOffset is how far each half's center is from the chart's. Their radius is 1.
const hemisphereOffset = 1.02

// onHemisphere places a unit vector in the left disk if z ≥ 0, and else in the right, as seen from behind.
func onHemisphere(v []float64) (x, y float64) {
	scale := 1 / math.Sqrt(1+math.Abs(v[2]))
	if v[2] >= 0 {
		return scale*v[0] - hemisphereOffset, scale * v[1]
	}
	return hemisphereOffset - scale*v[0], scale * v[1]
}

// hemispheres starts a chart with the meridians and parallels of both halves, 30° apart.
func hemispheres(title string) *Chart {
	const steps = 36 // of each line
	var lines plotter.XYs
	for _, facing := range []float64{1, -1} {
		at := func(longitude, latitude float64) (point plotter.XY) {
			const nearly = 1 - 1e-9 // keeps the rim on its own half
			sin, cos := math.Sincos(nearly * longitude)
			height, radius := math.Sincos(nearly * latitude)
			point.X, point.Y = onHemisphere([]float64{radius * sin, height, facing * radius * cos})
			return point
		}
		for line := -3; line <= 3; line++ {
			var meridian, parallel plotter.XYs
			for step := range steps + 1 {
				angle, along := math.Pi*float64(line)/6, math.Pi*(float64(step)/steps-0.5)
				meridian, parallel = append(meridian, at(angle, along)), append(parallel, at(along, angle))
			}
			gap := plotter.XYs{{X: math.NaN(), Y: math.NaN()}}
			lines = slices.Concat(lines, meridian, gap, parallel, gap)
		}
	}
	c := Plot(title, "", "").Bare().MaxPoints(diskPoints)
	c.aspect, c.wide = 0.5, true
	style := scene.Style{Color: scene.Blend(scene.Faint, scene.Paper, 0.5), Size: 0.6}
	return c.add(&layer{data: lines, line: true, fixed: &style})
}
