package bigraph

import (
	"fmt"
	"slices"
)

// FilterEdges keeps every node, and the edges that keep accepts. It calls keep from several goroutines.
func (g *Graph) FilterEdges(keep func(index int, edge Edge) bool) *Graph {
	return g.selectEdges(g.rows.Choose(func(index, top int) bool { return keep(index, g.edge(index, top)) }))
}

// Subgraph keeps the given nodes and the edges among them. Node i of the result is tops[i] or bottoms[i],
// so the lists can also reorder a graph. It panics if a list repeats a node or has one that g lacks.
func (g *Graph) Subgraph(tops, bottoms []int32) *Graph {
	sameTops := isIdentity(Top, tops, g.NumTop())
	sameBottoms := isIdentity(Bottom, bottoms, g.NumBottom())
	if sameTops && sameBottoms {
		return g
	}
	top, bottom, rows := g.top, g.bottom, g.events
	if !sameTops {
		top, rows = top.subset(tops), rows.SelectRows(tops)
	}
	if !sameBottoms {
		bottom, rows = bottom.subset(bottoms), rows.SelectColumns(bottoms, g.NumBottom())
	}
	return newGraph(top, bottom, rows)
}

// isIdentity reports whether nodes is 0, 1, … up to all. It panics unless they are distinct numbers in that range.
func isIdentity(side Side, nodes []int32, all int) bool {
	var listed []bool // only needed to find repeats that are not adjacent
	sorted := slices.IsSorted(nodes)
	if !sorted {
		listed = make([]bool, all)
	}
	for i, node := range nodes {
		if node < 0 || int(node) >= all {
			panic(fmt.Sprintf("bigraph: there is no %v node %d in a side of %d nodes", side, node, all))
		}
		if sorted && i > 0 && node == nodes[i-1] || !sorted && listed[node] {
			panic(fmt.Sprintf("bigraph: %v node %d is listed twice", side, node))
		}
		if !sorted {
			listed[node] = true
		}
	}
	return sorted && len(nodes) == all
}

// Threshold removes, in one pass, the top nodes with fewer than minTop edges and
// the bottom nodes with fewer than minBottom.
func (g *Graph) Threshold(minTop, minBottom int) *Graph {
	return g.Subgraph(withDegreeAtLeast(minTop, g.Degrees(Top)), withDegreeAtLeast(minBottom, g.Degrees(Bottom)))
}

func withDegreeAtLeast(least int, degrees []int) []int32 {
	// Every node is written and only some are counted, which takes no branch.
	nodes, count := make([]int32, len(degrees)), 0
	for node, degree := range degrees {
		nodes[count] = int32(node)
		if degree >= least {
			count++
		}
	}
	return nodes[:count]
}

// Core returns the k-core: the largest subgraph whose every node has at least k edges.
func (g *Graph) Core(k int) *Graph { return g.CoreBySide(k, k) }

// CoreBySide returns the (α, β)-core: the largest subgraph in which every top node has
// at least minTop edges, and every bottom node at least minBottom.
func (g *Graph) CoreBySide(minTop, minBottom int) *Graph {
	least := [2]int{minTop, minBottom}
	type node struct {
		side   Side
		number int32
	}
	degrees := [2][]int{g.Degrees(Top), g.Degrees(Bottom)}
	var removed []node
	for side := range degrees {
		for number, degree := range degrees[side] {
			if degree < least[side] {
				removed = append(removed, node{Side(side), int32(number)})
			}
		}
	}
	for i := 0; i < len(removed); i++ {
		side, other := removed[i].side, removed[i].side.Other()
		for _, neighbor := range g.From(side).Neighbors(int(removed[i].number)) {
			degrees[other][neighbor]--
			if degrees[other][neighbor] == least[other]-1 {
				removed = append(removed, node{other, neighbor})
			}
		}
	}
	return g.Subgraph(withDegreeAtLeast(minTop, degrees[Top]), withDegreeAtLeast(minBottom, degrees[Bottom]))
}
