package gonbutil

import (
	"fmt"
	"slices"

	"github.com/twomode-go/twomode/gonbutil/internal/scene"
	"github.com/twomode-go/twomode/pkg/bigraph"
)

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
