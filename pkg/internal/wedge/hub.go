package wedge

import (
	"cmp"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A hub is a bottom node that a row may look its ends up in, and need not walk.
type hub struct {
	neighbors  bitset // all but the candidates
	candidates []int32
}

const (
	minHubDegree = 16      // a shorter list is one cache line, and as fast to walk
	maxHubBytes  = 1 << 28 // for all the bit sets together
	lookupSteps  = 2       // to find an end, and look it up in the hubs
)

// findHubs gives bit sets to as many of the largest bottom nodes as fit in four bytes an edge.
func (x *Index) findHubs() {
	g, back := x.graph, x.graph.Transpose()
	nodes := largest(back, minHubDegree)
	bytesPerHub := g.NumTop()/8 + 1
	if capacity := min(4*g.NumEdges(), maxHubBytes) / bytesPerHub; capacity < len(nodes) {
		x.hubDegree = degree(x.back, nodes[capacity]) + 1
		nodes = slices.DeleteFunc(nodes, func(node int32) bool { return degree(x.back, node) < x.hubDegree })
	}
	x.hubs = make(map[int32]*hub, len(nodes))
	for _, node := range nodes {
		x.hubs[node] = new(hub)
	}
	parallel.Do(len(nodes), 8, func(_, lo, hi int) {
		for _, node := range nodes[lo:hi] {
			h, list := x.hubs[node], back.Neighbors(int(node))
			h.neighbors = newBitset(g.NumTop())
			h.neighbors.add(list)
			if x.HubCandidates != nil {
				h.candidates = x.HubCandidates(list)
				h.neighbors.remove(h.candidates)
			}
		}
	})
}

// largest lists the top nodes of degree least or more, from the largest down.
func largest(g *bigraph.Graph, least int) (nodes []int32) {
	for node := range g.NumTop() {
		if g.Degree(node) >= least {
			nodes = append(nodes, int32(node))
		}
	}
	slices.SortFunc(nodes, func(a, b int32) int { return cmp.Or(g.Degree(int(b))-g.Degree(int(a)), int(a-b)) })
	return nodes
}

// degreeSum returns the sum of the middles' degrees, and the largest.
func (x *Index) degreeSum(middles []int32) (sum, most int64) {
	for _, middle := range middles {
		d := degree(x.back, middle)
		sum, most = sum+d, max(most, d)
	}
	return sum, most
}

// skipHubs moves the hubs that are not worth walking to the end of middles,
// in rising order of degree. It returns how many middles remain, and the row's steps.
func (x *Index) skipHubs(middles []int32, least int) (walked int, steps int64) {
	if len(middles) < least {
		return 0, 0
	}
	for walked = len(middles); ; walked-- {
		wedges, most := x.degreeSum(middles[:walked])
		skipped := len(middles) - walked
		if skipped == x.maxSkipped(least) {
			return walked, wedges * int64(1+indicator(skipped > 0)*lookupSteps)
		}
		// Skipping the last hub allowed means a lookup for every end. Skipping an earlier
		// one means a lookup only for the ends that are met several times.
		cost := (wedges - most) / 4
		if skipped+2 == least {
			cost = (wedges - most) * lookupSteps
		}
		if most < max(x.hubDegree, cost) {
			return walked, wedges
		}
		at := slices.IndexFunc(middles, func(middle int32) bool { return degree(x.back, middle) == most })
		middles[at], middles[walked-1] = middles[walked-1], middles[at]
	}
}

// count adds the hub's wedges to a row, and drops the nodes that then have fewer than least.
func (h *hub) count(row Row, least int32) Row {
	set, others, common, n := h.neighbors, row.Others, row.Common[:len(row.Others)], 0
	for i, other := range others {
		m := common[i] + set.bit(other)
		others[n], common[n] = other, m
		if row.Shared != nil {
			row.Shared[n] = row.Shared[i]
		}
		n += indicator(m >= least)
	}
	return row.first(n)
}
