package gonbutil

import (
	"cmp"
	"slices"

	"github.com/twomode-go/twomode/gonbutil/internal/scene"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
)

const maxWebNodes = 1000

// Web draws a small network as ecologists do: two rows of named boxes, each as wide
// as its node's total weight, joined by links as wide as their weights. The order
// keeps crossings few. Where the names do not fit in a row, the rows become columns.
// A side has 1,000 nodes at most. [Chart.ColorBy] applies.
func Web(title string, g *bigraph.Graph) *Chart {
	c := Plot(title, "", "").Bare()
	nodes := max(g.NumTop(), g.NumBottom())
	if nodes > maxWebNodes {
		c.fail(&fault.TooLargeError{What: "nodes on one side of a web", Size: float64(nodes), Limit: maxWebNodes})
	}
	c.diagram = &diagram{graph: g, layOut: layOutWeb, naturalWidth: func() float64 {
		if width := rowLength(nodes) + 2*scene.Margin; width <= pageWidth {
			return max(width, panelWidths[0])
		}
		return panelWidths[0]
	}}
	c.maxPoints = g.NumEdges()
	return c
}

// The measures of a web, in CSS pixels.
const (
	boxDepth    = 9
	boxGap      = 1
	nameGap     = 4
	linkLength  = 170
	leastLink   = 70  // when long names crowd it
	hairline    = 0.5 // the width of a link or a box of no weight
	longestName = 200 // a longer one takes more lines
)

// rowLength is the length that n nodes need: their names, and a third more for the heavy ones.
func rowLength(n int) float64 { return float64(n) * (nameHeight + boxGap) * 4 / 3 }

// A webRow is one side of a web, laid out along a line.
type webRow struct {
	order    []int32
	strength []float64  // by node, as are the rest
	names    [][]string // in lines
	center   []float64
}

func layOutWeb(d *diagram, c *canvas) {
	g, colors := d.graph, d.coloring()
	upright := rowLength(max(g.NumTop(), g.NumBottom())) > c.width // the rows are columns
	nameWidths := [2]float64{min(widestName(g.TopNames()), longestName), min(widestName(g.BottomNames()), longestName)}
	available := c.width - leastLink - 2*(boxDepth+nameGap) // for the names of both sides
	if upright && nameWidths[0]+nameWidths[1] > available {
		nameWidths[0] = min(nameWidths[0], max(available/2, available-nameWidths[1]))
		nameWidths[1] = available - nameWidths[0]
	}

	var rows [2]webRow
	lines := 0
	for side, order := range fewCrossings(g, colors) {
		rows[side] = newWebRow(g.From(sides[side]), order, nameWidths[side])
		lines = max(lines, len(slices.Concat(rows[side].names...)))
	}
	length, depth := max(c.width, rowLength(lines)), nameWidths[0]+linkLength+nameWidths[1]
	// A place is so far along the rows, and so far across from the top side's names.
	at := func(along, across float64) corner { return corner{along * c.width / length, across} }
	c.panel.Height = depth
	if upright {
		length, depth = rowLength(lines), c.width
		at = func(along, across float64) corner { return corner{across, along} }
		c.panel.Height = length
	}
	scale := min(rows[0].largestScale(length), rows[1].largestScale(length))
	rows[0].place(length, scale)
	rows[1].place(length, scale)

	outer := [2]float64{nameWidths[0] + nameGap, depth - nameWidths[1] - nameGap}
	inner := [2]float64{outer[0] + boxDepth, outer[1] - boxDepth}
	drawLinks(c, g, colors, rows, scale, func(along, share float64) corner {
		return at(along, inner[0]+share*(inner[1]-inner[0]))
	})
	for _, side := range sides {
		row := rows[side]
		nameEdge := [2]float64{outer[0] - nameGap, outer[1] + nameGap}[side]
		align := float64(side) // names run away from the links
		if upright {
			align = 1 - align
		}
		for _, node := range row.order {
			name, ink := colors.style(colors.value(side, node))
			if d.colorBy == "" {
				name, ink = noun(g, side), scene.Palette[side]
			}
			center, half := row.center[node], max(hairline, scale*row.strength[node])/2
			label := Text("%s: %v", g.Names(side).Label(int(node)), row.strength[node])
			c.add(area(name, ink), label, rectangle(at(center-half, outer[side]), at(center+half, inner[side]))...)
			for i, line := range row.names[node] {
				offset := (float64(i) - float64(len(row.names[node])-1)/2) * nameHeight
				c.write(line, at(center+offset, nameEdge), align, !upright)
			}
		}
	}
}

func newWebRow(g *bigraph.Graph, order []int32, nameWidth float64) webRow {
	n := g.NumTop()
	row := webRow{order, make([]float64, n), make([][]string, n), make([]float64, n)}
	for _, edge := range g.Edges() {
		row.strength[edge.Top] += float64(edge.Weight)
	}
	for node := range n {
		row.names[node] = scene.Wrap(g.TopNames().Label(node), scene.SmallSize, nameWidth)
	}
	return row
}

// slot is the length that a node takes, when a unit of weight is scale long.
func (r webRow) slot(node int32, scale float64) float64 {
	return max(scale*r.strength[node], nameHeight*float64(len(r.names[node]))) + boxGap
}

func (r webRow) length(scale float64) (total float64) {
	for _, node := range r.order {
		total += r.slot(node, scale)
	}
	return total
}

// largestScale is the largest at which the row fits a length, by bisection.
func (r webRow) largestScale(length float64) float64 {
	heaviest := slices.Max(append(r.strength, 0))
	if heaviest == 0 {
		return 0
	}
	low, high := 0.0, length/3/heaviest // no box takes more than a third
	const halvings = 30
	for range halvings {
		if middle := (low + high) / 2; r.length(middle) <= length {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

// place spreads the nodes over a length, with equal gaps.
func (r webRow) place(length, scale float64) {
	gap := (length - r.length(scale)) / float64(len(r.order))
	end := 0.0
	for _, node := range r.order {
		slot := r.slot(node, scale) + gap
		r.center[node] = end + slot/2
		end += slot
	}
}

// drawLinks draws each edge as a band that leaves its share of each box. at places
// a point by its distance along the rows and its share of the way from top to bottom.
func drawLinks(c *canvas, g *bigraph.Graph, colors coloring, rows [2]webRow, scale float64,
	at func(along, share float64) corner) {
	const steps = 8 // of a band's curve
	const bandTransparency = 0.55
	var edges []bigraph.Edge
	for _, edge := range g.Edges() {
		edges = append(edges, edge)
	}
	// In this order a node's links leave its box in the order of their other ends.
	slices.SortFunc(edges, func(a, b bigraph.Edge) int {
		byTop := cmp.Compare(rows[0].center[a.Top], rows[0].center[b.Top])
		return cmp.Or(byTop, cmp.Compare(rows[1].center[a.Bottom], rows[1].center[b.Bottom]))
	})
	used := [2][]float64{make([]float64, g.NumTop()), make([]float64, g.NumBottom())}
	for _, edge := range edges {
		width := scale * float64(edge.Weight)
		var start [2]float64
		for side, node := range [2]int{edge.Top, edge.Bottom} {
			start[side] = rows[side].center[node] - scale*rows[side].strength[node]/2 + used[side][node]
			used[side][node] += width
		}
		band := make([]corner, 2*(steps+1))
		for i := range steps + 1 {
			share := float64(i) / steps
			along := start[0] + (start[1]-start[0])*share*share*(3-2*share) // smoothstep
			band[i], band[len(band)-1-i] = at(along, share), at(along+max(width, hairline), share)
		}
		name, ink := colors.style(colors.shared(edge))
		mark := area(name, ink)
		mark.Transparency, mark.Silent = bandTransparency, true
		c.add(mark, edgeLabel(g, edge), band...)
	}
}
