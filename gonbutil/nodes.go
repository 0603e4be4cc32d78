package gonbutil

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/twomode-go/twomode/gonbutil/internal/scene"
	"github.com/twomode-go/twomode/pkg/bigraph"
)

// Nodes draws top nodes of g, node nodes[i] at point i, named on hover and sized
// by degree. If the nodes have an attribute with a few values, such as a region,
// the first such colors them, alike in every chart, and the figure's other nodes are gray.
// For bottom nodes, pass the graph's transpose.
func (c *Chart) Nodes(name string, g *bigraph.Graph, nodes []int32, at Series) *Chart {
	names := g.TopNames()
	c.Points(name, at).
		Named(func(i int) string { return names.Label(int(nodes[i])) }).
		Sized(Map(nodes, func(node int32) float64 { return float64(g.Degree(int(node))) }))
	c.last().nodes = true
	for _, attribute := range names.Attributes() {
		kinds := slices.Compact(slices.Sorted(slices.Values(attribute.Values)))
		kinds = slices.DeleteFunc(kinds, func(kind string) bool { return kind == "" })
		if len(kinds) > 1 && len(kinds) <= len(scene.Palette) {
			c.last().kinds = kinds
			return c.Grouped(Map(nodes, func(node int32) string { return attribute.Values[node] }))
		}
	}
	return c
}

// Tagged writes on the chart the names of up to n points, the largest first, where
// they do not cover each other.
func (c *Chart) Tagged(n int) *Chart { c.tags = n; return c }

// Bare hides the axes and draws x and y to one scale, for a layout whose
// coordinates mean nothing.
func (c *Chart) Bare() *Chart { c.x.Hidden, c.y.Hidden = true, true; return c }

// addTags must come after all that changes the layout.
func addTags(p *scene.Panel, most int) {
	var named []scene.Point
	for _, mark := range p.Marks {
		for _, point := range mark.Points {
			if point.Label != "" {
				named = append(named, point)
			}
		}
	}
	slices.SortStableFunc(named, func(a, b scene.Point) int { return cmp.Compare(b.Size, a.Size) })
	l := scene.Arrange([]scene.Panel{*p})[0]
	width, height := l.Right-l.Left, l.Bottom-l.Top
	var taken []scene.Box
	for _, point := range named[:min(len(named), 20*most)] {
		point.Label = scene.Shorten(point.Label, scene.SmallSize, 140)
		half := scene.TextWidth(point.Label, scene.SmallSize)/2 + 4
		x, y := min(max(p.X.Share(point.X)*width, half), width-half), p.Y.Share(point.Y)*height
		box := scene.Box{X0: x - half, X1: x + half, Y0: y, Y1: y + scene.LineHeight}
		if len(taken) < most && !slices.ContainsFunc(taken, box.Overlaps) {
			point.X = p.X.Min + x/width*(p.X.Max-p.X.Min)
			taken, p.Tags = append(taken, box), append(p.Tags, point)
		}
	}
}

// A Hub is a node with many edges.
type Hub struct {
	Name, Label string
	Degree      int
}

func (h Hub) String() string { return fmt.Sprintf("%s (%s)", h.Label, scene.Integer(int64(h.Degree))) }

// Hubs lists the n top nodes of g that have the most edges, to serve as examples.
func Hubs(g *bigraph.Graph, n int) []Hub {
	tops := g.TopNodes()
	slices.SortStableFunc(tops, func(a, b int32) int { return g.Degree(int(b)) - g.Degree(int(a)) })
	return Map(tops[:min(n, len(tops))], func(top int32) Hub {
		node := int(top)
		return Hub{g.TopNames().Name(node), g.TopNames().Label(node), g.Degree(node)}
	})
}

// A LabeledEdge is an edge as a row of a table.
type LabeledEdge struct {
	Top, Bottom string
	Weight      float32
}

// SomeEdges lists up to n edges, evenly spaced through g.
func SomeEdges(g *bigraph.Graph, n int) []LabeledEdge {
	var rows []LabeledEdge
	for i, edge := range g.Edges() {
		if len(rows) < n && i*n >= len(rows)*g.NumEdges() {
			top, bottom := g.TopNames().Label(edge.Top), g.BottomNames().Label(edge.Bottom)
			rows = append(rows, LabeledEdge{top, bottom, edge.Weight})
		}
	}
	return rows
}
