package gonbutil

import (
	"cmp"
	"math"
	"slices"

	"github.com/twomode-go/twomode/gonbutil/internal/scene"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
)

const maxMatrixEdges = 200_000

// SortedMatrix draws a network's matrix with its best-connected rows and columns first,
// which shows nestedness as a filled upper left corner. With [Chart.ColorBy] it is sorted
// by that attribute first, and each module is outlined. Heavier edges are darker. The rows
// are the larger side, and nodes are named where there is room. It takes 200,000 edges at most.
func SortedMatrix(title string, g *bigraph.Graph) *Chart {
	c := Plot(title, "", "").Bare().MaxPoints(maxMatrixEdges)
	if g.NumEdges() > maxMatrixEdges {
		edges := float64(g.NumEdges())
		c.fail(&fault.TooLargeError{What: "edges in a sorted matrix", Size: edges, Limit: maxMatrixEdges})
	}
	c.diagram = &diagram{graph: g, layOut: layOutMatrix, naturalWidth: func() float64 {
		width := longestName + float64(min(g.NumTop(), g.NumBottom()))*nameHeight + 3*scene.Margin
		if width > pageWidth {
			return panelWidths[0]
		}
		return max(width, panelWidths[1])
	}}
	return c
}

const (
	largestCell   = 18
	smallestCell  = 1 // a smaller mark would not show
	maxNamedRows  = 300
	tallestMatrix = 1.25 // of unnamed rows: their height over the width
	shades        = 5
	lightestShade = 0.7 // the share of white in it
)

func layOutMatrix(d *diagram, c *canvas) {
	g, colors := d.graph, d.coloring()
	down := bigraph.Top // the side of the rows
	if g.NumBottom() > g.NumTop() {
		down = bigraph.Bottom
	}
	across := down.Other()
	orders := [2][]int32{nestedOrder(g, bigraph.Top, colors), nestedOrder(g, bigraph.Bottom, colors)}
	rows, columns := float64(len(orders[down])), float64(len(orders[across]))

	var origin, cell corner
	if rows <= maxNamedRows {
		origin.x = min(widestName(g.Names(down)), longestName, c.width/2) + nameGap
	}
	cell.x = min((c.width-origin.x)/columns, largestCell)
	cell.y = max(cell.x, nameHeight)
	if rows > maxNamedRows {
		cell.y = min(cell.x, tallestMatrix*c.width/rows)
	}
	if cell.x >= nameHeight-1 {
		origin.y = min(widestName(g.Names(across)), longestName) + nameGap
	}
	c.panel.Height = origin.y + rows*cell.y
	at := func(column, row float64) corner { return corner{origin.x + column*cell.x, origin.y + row*cell.y} }

	var places [2][]float64
	for _, side := range sides {
		places[side] = make([]float64, len(orders[side]))
		for i, node := range orders[side] {
			place, label := float64(i), g.Names(side).Label(int(node))
			places[side][node] = place
			if side == down && origin.x > 0 {
				name := scene.Shorten(label, scene.SmallSize, origin.x-nameGap)
				c.write(name, at(-nameGap/cell.x, place+0.5), 1, false)
			} else if side == across && origin.y > 0 {
				name := scene.Shorten(label, scene.SmallSize, origin.y-nameGap)
				c.write(name, at(place+0.5, -nameGap/cell.y), 0, true)
			}
		}
	}

	c.add(area("", scene.Blend(scene.Grid, scene.Paper, 0.5)), "", rectangle(at(0, 0), at(columns, rows))...)
	for _, kind := range colors.kinds {
		c.mark(area(colors.style(kind))) // so that the legend has the full colors, in order
	}
	shade, weights := shading(g)
	span := corner{max(1, smallestCell/cell.x), max(1, smallestCell/cell.y)} // the cells that a mark covers
	for _, edge := range g.Edges() {
		name, ink := colors.style(colors.shared(edge))
		if d.colorBy == "" {
			ink = scene.Ink
		}
		mark := area(name, scene.Blend(ink, scene.Paper, shade(edge.Weight)))
		mark.Silent = true
		ends := [2]int{edge.Top, edge.Bottom}
		column, row := places[across][ends[across]], places[down][ends[down]]
		c.add(mark, edgeLabel(g, edge), rectangle(at(column, row), at(column+span.x, row+span.y))...)
	}
	for _, kind := range colors.kinds {
		left, right := colors.run(across, orders[across], kind)
		top, bottom := colors.run(down, orders[down], kind)
		if outline := rectangle(at(left, top), at(right, bottom)); left < right && top < bottom {
			_, ink := colors.style(kind)
			line := scene.Mark{Kind: scene.Path, Style: scene.Style{Color: ink, Size: 1}}
			c.add(line, "", append(outline, outline[0])...)
		}
	}
	c.panel.Note = Text("Rows: %s. Columns: %s.%s", noun(g, down), noun(g, across), weights)
}

// nestedOrder lists a side's nodes by color, then by falling degree. Of equal
// degrees, those with the better-connected neighbors come first.
func nestedOrder(g *bigraph.Graph, side bigraph.Side, colors coloring) []int32 {
	g = g.From(side)
	reach := make([]int, g.NumTop())
	for _, edge := range g.Edges() {
		reach[edge.Top] += g.Transpose().Degree(edge.Bottom)
	}
	order := g.TopNodes()
	slices.SortStableFunc(order, func(a, b int32) int {
		return cmp.Or(g.Degree(int(b))-g.Degree(int(a)), reach[b]-reach[a])
	})
	colors.sortNodes(side, order)
	return order
}

// run is the range of places that the nodes of one value take, in an order that has them together.
func (c coloring) run(side bigraph.Side, order []int32, value string) (from, to float64) {
	for i, node := range order {
		if c.value(side, node) != value {
			continue
		}
		if to == 0 {
			from = float64(i)
		}
		to = float64(i + 1)
	}
	return from, to
}

// shading gives the share of white in the cell of a weight, on a log scale, and a note that says so.
func shading(g *bigraph.Graph) (shade func(weight float32) float64, note string) {
	weights := emptySpan()
	for _, edge := range g.Edges() {
		if edge.Weight > 0 {
			weights.see(float64(edge.Weight))
		}
	}
	if !(weights.high > weights.low) {
		return func(float32) float64 { return 0 }, ""
	}
	return func(weight float32) float64 {
		share := math.Log(max(float64(weight), weights.low)/weights.low) / math.Log(weights.high/weights.low)
		return lightestShade * (1 - math.Round(share*(shades-1))/(shades-1))
	}, Text(" Darker is heavier, from %v to %v on a log scale.", weights.low, weights.high)
}
