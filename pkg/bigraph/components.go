package bigraph

import (
	"cmp"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/forest"
)

// Components are the connected parts of a graph, numbered from the one with the
// most nodes down. A node with no edge is a component of its own.
type Components struct {
	Top, Bottom []int32 // the component of each node

	tops, bottoms Rows // row c lists the members of component c
}

// Components finds the connected parts of the graph.
func (g *Graph) Components() *Components {
	trees := forest.New(g.NumTop(), g.NumBottom())
	for top := range g.NumTop() {
		trees.Join(top, g.Neighbors(top))
	}
	return ComponentsOf(g.NumTop(), trees.Roots())
}

// ComponentsOf numbers components that were found in another way. It counts the bottom
// nodes on from the top ones, and takes the lowest node in the component of each.
func ComponentsOf(tops int, lowest []uint32) *Components {
	var roots []uint32
	sizes := make([]uint32, len(lowest))
	for node, root := range lowest {
		if sizes[root]++; root == uint32(node) {
			roots = append(roots, root)
		}
	}
	slices.SortStableFunc(roots, func(a, b uint32) int { return cmp.Compare(sizes[b], sizes[a]) })
	component := make([]int32, len(lowest))
	for number, node := range roots {
		component[node] = int32(number)
	}
	for node := range component {
		component[node] = component[lowest[node]]
	}
	return &Components{
		Top: component[:tops], tops: groups(component[:tops], len(roots)),
		Bottom: component[tops:], bottoms: groups(component[tops:], len(roots)),
	}
}

// groups lists, in row c, the nodes whose group is c.
func groups(groupOf []int32, count int) Rows {
	offsets := make([]int64, len(groupOf)+1)
	for node := range offsets {
		offsets[node] = int64(node)
	}
	return Rows{Offsets: offsets, Neighbors: groupOf}.transposed(count)
}

// Len is the number of components.
func (c *Components) Len() int { return len(c.tops.Offsets) - 1 }

// Members lists the nodes of one component, in the form that Graph.Subgraph takes.
func (c *Components) Members(component int) (tops, bottoms []int32) {
	row := func(r Rows) []int32 { return r.Neighbors[r.Offsets[component]:r.Offsets[component+1]] }
	return row(c.tops), row(c.bottoms)
}

// Edges counts the edges of each component of g, which must be the graph that they are of.
func (c *Components) Edges(g *Graph) []int {
	edges := make([]int, c.Len())
	for top, component := range c.Top {
		edges[component] += g.Degree(top)
	}
	return edges
}
