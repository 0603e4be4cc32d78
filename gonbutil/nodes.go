package gonbutil

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/gonbutil/internal/attribute"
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
	l := c.last()
	l.names, l.nodes = names, nodes
	for _, a := range names.Attributes() {
		if kinds, all := attribute.Kinds(a.Values); all && len(kinds) > 1 {
			l.colorNodes(a.Values, kinds)
			break
		}
	}
	return c
}

// colorNodes groups the layer's nodes by their values, which is nil for no groups.
func (l *layer) colorNodes(values, kinds []string) {
	l.kinds, l.groups = kinds, nil
	if values == nil {
		return
	}
	l.groups = Map(l.nodes, func(node int32) string {
		if value := values[node]; value == "" || slices.Contains(kinds, value) {
			return value
		}
		return otherGroup
	})
}

// ColorBy colors the chart's nodes by the named attribute, such as "community". Its 11
// most frequent values get a color, and the rest are gray. A [Web] or a [SortedMatrix]
// also puts the nodes of each value together.
func (c *Chart) ColorBy(name string) *Chart {
	var sides []*bigraph.Names
	if c.diagram != nil {
		c.diagram.colorBy = name
		sides = append(sides, c.diagram.graph.TopNames(), c.diagram.graph.BottomNames())
	}
	layers := slices.DeleteFunc(slices.Clone(c.layers), func(l *layer) bool { return l.names == nil })
	for _, l := range layers {
		sides = append(sides, l.names)
	}
	if known := attribute.Names(sides...); !slices.Contains(known, name) {
		list := cmp.Or(strings.Join(known, ", "), "none")
		c.fail(fmt.Errorf("the nodes have no attribute %q; they have %s", name, list))
		return c
	}
	values := Map(sides, func(names *bigraph.Names) []string { return attribute.Values(names, name) })
	kinds, _ := attribute.Kinds(values...)
	for _, l := range layers {
		l.colorNodes(attribute.Values(l.names, name), kinds)
	}
	return c
}

// Tagged writes on the chart the names of up to n points, the largest first, where
// they do not cover each other.
func (c *Chart) Tagged(n int) *Chart { c.tags = n; return c }

// Bare hides the axes and draws x and y to one scale, for a layout whose
// coordinates mean nothing.
func (c *Chart) Bare() *Chart { c.x.Hidden, c.y.Hidden, c.aspect = true, true, 1; return c }

const (
	candidatesPerTag = 20 // past so many points, a name is no longer one of the notable ones
	tagMargin        = 4
)

// addTags must come after all that changes the layout. A name is written whole or not at all.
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
	for _, point := range named[:min(len(named), candidatesPerTag*most)] {
		lines := scene.Wrap(point.Label, scene.SmallSize, mostWidth)
		if len(lines) != 1 {
			continue
		}
		point.Label = lines[0]
		half := scene.TextWidth(point.Label, scene.SmallSize)/2 + tagMargin
		x, y := p.X.Share(point.X)*width, p.Y.Share(point.Y)*height
		center := min(max(x, half), width-half)
		box := scene.Box{X0: center - half, X1: center + half, Y0: y, Y1: y + scene.LineHeight}
		if len(taken) < most && 4*half < width && !slices.ContainsFunc(taken, box.Overlaps) {
			taken = append(taken, box)
			tag := scene.Tag{Point: point, Right: center - x, Down: -scene.TagRise, Align: 0.5, Boxed: true}
			p.Tags = append(p.Tags, tag)
		}
	}
}
