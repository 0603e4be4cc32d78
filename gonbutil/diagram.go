package gonbutil

import (
	"cmp"
	"image/color"
	"slices"

	"github.com/twomode-go/twomode/gonbutil/internal/attribute"
	"github.com/twomode-go/twomode/gonbutil/internal/scene"
	"github.com/twomode-go/twomode/pkg/bigraph"
)

// A diagram is a picture of a whole graph. Its text decides its layout, so it
// is laid out in CSS pixels from the frame's upper left corner, and has no axes.
type diagram struct {
	graph        *bigraph.Graph
	colorBy      string // an attribute, or none
	layOut       func(d *diagram, c *canvas)
	naturalWidth func() float64 // of a panel that is alone in its figure
}

var sides = [2]bigraph.Side{bigraph.Top, bigraph.Bottom}

// nameHeight is the height of a line of a node's name.
const nameHeight = scene.SmallSize + 1

func (d *diagram) draw(p *scene.Panel) {
	c := &canvas{panel: p, width: p.Width - 2*scene.Margin}
	d.layOut(d, c)
	p.X.Min, p.X.Max = 0, c.width
	p.Y.Min, p.Y.Max = -p.Height, 0
}

// A coloring is how an attribute divides the nodes of both sides.
type coloring struct {
	values [2][]string // nil for a side that lacks it
	kinds  []string
}

func (d *diagram) coloring() coloring {
	var c coloring
	for _, side := range sides {
		c.values[side] = attribute.Values(d.graph.Names(side), d.colorBy)
	}
	c.kinds, _ = attribute.Kinds(c.values[:]...)
	return c
}

func (c coloring) value(side bigraph.Side, node int32) string {
	if c.values[side] == nil {
		return ""
	}
	return c.values[side][node]
}

// style is the legend entry and the color of a value.
func (c coloring) style(value string) (name string, ink color.RGBA) {
	if kind := slices.Index(c.kinds, value); kind >= 0 {
		return value, scene.Palette[kind]
	}
	return "", scene.Gray
}

// sortNodes puts nodes in order of their values, and otherwise leaves them as they are.
func (c coloring) sortNodes(side bigraph.Side, nodes []int32) {
	slices.SortStableFunc(nodes, func(a, b int32) int { return attribute.Compare(c.value(side, a), c.value(side, b)) })
}

// A canvas gathers a diagram's shapes in the marks of a panel.
type canvas struct {
	panel *scene.Panel
	width float64
}

// A corner is a place on a canvas; y grows downward.
type corner struct{ x, y float64 }

func (c corner) point() scene.Point { return scene.Point{X: c.x, Y: -c.y} }

// mark finds or starts the mark that is like the given one.
func (c *canvas) mark(like scene.Mark) *scene.Mark {
	i := slices.IndexFunc(c.panel.Marks, func(m scene.Mark) bool {
		return m.Kind == like.Kind && m.Name == like.Name && m.Style == like.Style
	})
	if i < 0 {
		i = len(c.panel.Marks)
		c.panel.Marks = append(c.panel.Marks, like)
	}
	return &c.panel.Marks[i]
}

// add adds a polygon or a line to a mark. The label shows on hover.
func (c *canvas) add(like scene.Mark, label string, corners ...corner) {
	points := Map(corners, corner.point)
	points[0].Label = label
	mark := c.mark(like)
	mark.Points = append(append(mark.Points, points...), scene.Gap)
}

func area(name string, ink color.RGBA) scene.Mark {
	return scene.Mark{Kind: scene.Areas, Name: name, Style: scene.Style{Color: ink}}
}

func rectangle(from, to corner) []corner { return []corner{from, {to.x, from.y}, to, {from.x, to.y}} }

// write puts text with its start (align 0) or its end (align 1) at a place.
func (c *canvas) write(text string, at corner, align float64, upward bool) {
	tag := scene.Tag{Point: at.point(), Align: align, Upward: upward}
	tag.Label = text
	c.panel.Tags = append(c.panel.Tags, tag)
}

// widestName is the width of a side's widest label.
func widestName(names *bigraph.Names) float64 {
	widest := 0.0
	for node := range names.Len() {
		widest = max(widest, scene.TextWidth(names.Label(node), scene.SmallSize))
	}
	return widest + 1
}

// noun is what a side's nodes are called.
func noun(g *bigraph.Graph, side bigraph.Side) string {
	return cmp.Or(g.Names(side).Noun(), side.String()+" nodes")
}

// shared is the value of an edge: that of both its ends, or of the one side that has values.
func (c coloring) shared(edge bigraph.Edge) string {
	top, bottom := c.value(bigraph.Top, int32(edge.Top)), c.value(bigraph.Bottom, int32(edge.Bottom))
	if top == bottom || c.values[0] == nil || c.values[1] == nil {
		return cmp.Or(top, bottom)
	}
	return ""
}

// maxLabeledEdges keeps a live diagram light: past it, edges show nothing on hover.
const maxLabeledEdges = 3000

func edgeLabel(g *bigraph.Graph, edge bigraph.Edge) string {
	if g.NumEdges() > maxLabeledEdges {
		return ""
	}
	return Text("%s\n%s\n%v", g.TopNames().Label(edge.Top), g.BottomNames().Label(edge.Bottom), edge.Weight)
}
