package latent

import (
	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/pkg/internal/forest"
)

// Under a steep curve, nodes with short edges hold each other fast. If a few dozen
// of them lie back to front, or on the wrong side of a hub, none can leave alone,
// and their strained edges lower β. This file finds such groups; a mover moves them.
//
// A grouping is a label for each node of the chain, the same within a group.

// eachEdge visits the edges, by their ends' indices in c.nodes.
func (c *chain) eachEdge(visit func(top, bottom int32)) {
	tops := int32(len(c.sides[0].nodes))
	for top := range tops {
		for _, bottom := range c.sides[0].neighborsOf(top) {
			visit(top, tops+bottom)
		}
	}
}

// sideOf is the side of an index in c.nodes.
func (c *chain) sideOf(node int32) int {
	if int(node) < len(c.sides[0].nodes) {
		return 0
	}
	return 1
}

// knots groups the nodes that are joined by edges whose κλ is at most
// the given number of octaves above the usual.
func (c *chain) knots(octaves float32) []uint32 {
	trees := forest.New(len(c.sides[0].nodes), len(c.sides[1].nodes))
	limit := octaves + log2(c.sides[0].telling*c.sides[1].telling)
	c.eachEdge(func(top, bottom int32) {
		if c.nodes[top].LogScale+c.nodes[bottom].LogScale < limit {
			trees.Unite(uint32(top), uint32(bottom))
		}
	})
	return trees.Roots()
}

// runs cuts the circle at each gap that is tied more weakly than any other within
// reach ranks of it. A node whose edges are far longer than its run is wide stays
// out of it, since its place is set from outside.
func (c *chain) runs(reach int) []uint32 {
	const longest = 2 // in widths of the run
	n := len(c.nodes)
	order := c.sorter.sort(n, func(node int) uint32 { return c.nodes[node].Position })
	ties := c.ties(order)
	var cuts []int
	for gap, tie := range ties {
		apart := 1
		for apart <= reach && tie < ties[(gap+apart)%n] && tie <= ties[(gap+n-apart%n)%n] {
			apart++
		}
		if apart > reach {
			cuts = append(cuts, gap)
		}
	}
	labels := make([]uint32, n)
	for node := range labels {
		labels[node] = uint32(node)
	}
	for i, first := range cuts {
		end := cuts[(i+1)%len(cuts)]
		width := float32(order[(end+n-1)%n].position - order[first].position)
		for rank := first; rank != end; rank = (rank + 1) % n {
			node := order[rank].node
			if roughExp2(c.logMu+c.nodes[node].LogScale)*c.sides[1-c.sideOf(node)].telling < longest*width {
				labels[node] = uint32(n + i)
			}
		}
	}
	return labels
}

// ties is Σ 1/κλ over the edges that cross the gap before each rank, less a constant.
func (c *chain) ties(order []place) []float64 {
	ranks, ties := make([]int, len(order)), make([]float64, len(order)+1)
	for rank, p := range order {
		ranks[p.node] = rank
	}
	c.eachEdge(func(top, bottom int32) {
		weight := float64(roughExp2(-c.nodes[top].LogScale - c.nodes[bottom].LogScale))
		from, to := min(ranks[top], ranks[bottom]), max(ranks[top], ranks[bottom])
		if to-from > len(order)/2 {
			from, to = to, from // the edge goes the other way around
		}
		ties[from+1] += weight
		ties[to+1] -= weight
	})
	return floats.CumSum(ties, ties)[:len(order)]
}
