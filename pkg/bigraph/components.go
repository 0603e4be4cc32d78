package bigraph

import (
	"cmp"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/csr"
	"github.com/twomode-go/twomode/pkg/internal/forest"
)

// Components are the connected parts of a graph, numbered from the one with the
// most nodes down. A node with no edge is a component of its own.
type Components struct {
	Top, Bottom []int32 // the component of each node
	Edges       []int   // the number of edges of each component

	tops, bottoms csr.Rows // row c lists the members of component c
}

// Components finds the connected parts of the graph.
func (g *Graph) Components() *Components {
	trees := forest.New(g.NumTop(), g.NumBottom())
	for top := range g.NumTop() {
		trees.Join(top, g.Neighbors(top))
	}
	return newComponents(g, trees.Roots())
}

// newComponents numbers the trees of a forest by size, given the root of each node.
func newComponents(g *Graph, rootOf []uint32) *Components {
	var roots []uint32
	sizes := make([]uint32, len(rootOf))
	for node, root := range rootOf {
		sizes[root]++
		if root == uint32(node) {
			roots = append(roots, root)
		}
	}
	slices.SortStableFunc(roots, func(a, b uint32) int { return cmp.Compare(sizes[b], sizes[a]) })

	component := make([]int32, len(rootOf))
	for number, root := range roots {
		component[root] = int32(number)
	}
	for node, root := range rootOf {
		component[node] = component[root]
	}

	tops := g.NumTop()
	c := &Components{Top: component[:tops:tops], Bottom: component[tops:], Edges: make([]int, len(roots))}
	c.tops, c.bottoms = csr.Groups(c.Top, len(roots)), csr.Groups(c.Bottom, len(roots))
	for top, number := range c.Top {
		c.Edges[number] += g.Degree(top)
	}
	return c
}

// Len is the number of components.
func (c *Components) Len() int { return c.tops.Len() }

// Members lists the nodes of one component in rising order, as [Graph.Subgraph] takes them.
func (c *Components) Members(component int) (tops, bottoms []int32) {
	return c.tops.Row(component), c.bottoms.Row(component)
}
