package bigraph

import (
	"cmp"
	"slices"
)

// Components are the connected parts of a graph, numbered from the one with the
// most nodes down. A node with no edge is a component of its own.
type Components struct {
	Top, Bottom []int32 // the component of each node

	tops, bottoms Rows // row c lists the members of component c
}

// Components finds the connected parts of the graph.
func (g *Graph) Components() *Components {
	// Union-find over top nodes and then bottom nodes; the lowest member is the root.
	tops := g.NumTop()
	parent := make([]uint32, tops+g.NumBottom())
	for node := range parent {
		parent[node] = uint32(node)
	}
	root := func(node uint32) uint32 {
		for parent[node] != node {
			parent[node] = parent[parent[node]]
			node = parent[node]
		}
		return node
	}
	for top := range tops {
		a := root(uint32(top))
		for _, bottom := range g.Neighbors(top) {
			if b := parent[tops+int(bottom)]; b != a {
				b = root(b)
				parent[max(a, b)], a = min(a, b), min(a, b)
			}
		}
	}

	var roots []uint32
	sizes := make([]uint32, len(parent))
	for node := range parent {
		parent[node] = parent[parent[node]] // parents are lower, so already final
		if sizes[parent[node]]++; parent[node] == uint32(node) {
			roots = append(roots, uint32(node))
		}
	}
	slices.SortStableFunc(roots, func(a, b uint32) int { return cmp.Compare(sizes[b], sizes[a]) })
	component := make([]int32, len(parent))
	for number, node := range roots {
		component[node] = int32(number)
	}
	for node := range component {
		component[node] = component[parent[node]]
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
