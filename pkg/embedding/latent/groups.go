package latent

import (
	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/pkg/internal/forest"
)

// At a high β, a node with short edges cannot move away from its neighbors. If a few dozen
// such nodes lie in reverse order, or on the wrong side of a hub, moves of single nodes never
// mend it, and their long edges lower β. This file finds such groups, for a groupSampler to move.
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

// shortEdgeGroups groups the nodes that are joined by edges whose κλ is at most
// the given number of octaves above the usual.
func (c *chain) shortEdgeGroups(octaves float32) []uint32 {
	trees := forest.New(len(c.sides[0].nodes), len(c.sides[1].nodes))
	limit := octaves + log2(c.sides[0].typicalKappa*c.sides[1].typicalKappa)
	c.eachEdge(func(top, bottom int32) {
		if c.nodes[top].LogScale+c.nodes[bottom].LogScale < limit {
			trees.Unite(uint32(top), uint32(bottom))
		}
	})
	return trees.Roots()
}

// arcGroups cuts the circle at each gap whose cut weight is less than any other within
// reach ranks of it. A node whose edges are far longer than its run is wide stays
// out of it, since its place is set from outside.
func (c *chain) arcGroups(reach int) []uint32 {
	const longest = 2 // in widths of the run
	n := len(c.nodes)
	order := c.sorter.sort(n, func(node int) uint32 { return c.nodes[node].Position })
	crossing := c.cutWeights(order)
	var cuts []int
	for gap, weight := range crossing {
		apart := 1
		for apart <= reach && weight < crossing[(gap+apart)%n] && weight <= crossing[(gap+n-apart%n)%n] {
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
			if roughExp2(c.logMu+c.nodes[node].LogScale)*c.sides[1-c.sideOf(node)].typicalKappa < longest*width {
				labels[node] = uint32(n + i)
			}
		}
	}
	return labels
}

// cutWeights is Σ 1/κλ over the edges that cross the gap before each rank, less a constant.
func (c *chain) cutWeights(order []place) []float64 {
	ranks, crossing := make([]int, len(order)), make([]float64, len(order)+1)
	for rank, p := range order {
		ranks[p.node] = rank
	}
	c.eachEdge(func(top, bottom int32) {
		weight := float64(roughExp2(-c.nodes[top].LogScale - c.nodes[bottom].LogScale))
		from, to := min(ranks[top], ranks[bottom]), max(ranks[top], ranks[bottom])
		if to-from > len(order)/2 {
			from, to = to, from // the edge goes the other way around
		}
		crossing[from+1] += weight
		crossing[to+1] -= weight
	})
	return floats.CumSum(crossing, crossing)[:len(order)]
}
