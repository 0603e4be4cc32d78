package wedge

import (
	"cmp"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A hub is a bottom node that a row may look its ends up in, and need not walk.
type hub struct {
	neighbors bitset // all but the stand-ins
	standIns  []int32
}

const (
	leastHubDegree = 16
	mostHubBytes   = 1 << 28
	lookupSteps    = 2 // to find an end, and look it up in the hubs
)

// findHubs gives bit sets to as many of the largest bottom nodes as fit in four bytes an edge.
func (x *Index) findHubs() {
	g, back := x.graph, x.graph.Transpose()
	nodes := largest(back, leastHubDegree)
	if room := 4 * min(g.NumEdges(), mostHubBytes/4) / (g.NumTop()/8 + 1); room < len(nodes) {
		x.leastHub = degree(x.back, nodes[room]) + 1
		nodes = slices.DeleteFunc(nodes, func(node int32) bool { return degree(x.back, node) < x.leastHub })
	}
	x.hubs = make(map[int32]*hub, len(nodes))
	for _, node := range nodes {
		x.hubs[node] = new(hub)
	}
	parallel.Do(len(nodes), 8, func(_, lo, hi int) {
		for _, node := range nodes[lo:hi] {
			h, list := x.hubs[node], back.Neighbors(int(node))
			h.neighbors = newBitset(g.NumTop())
			if h.neighbors.add(list); x.StandIns != nil {
				h.standIns = x.StandIns(list)
				h.neighbors.remove(h.standIns)
			}
		}
	})
}

// largest lists the top nodes of a least degree or more, from the largest down.
func largest(g *bigraph.Graph, least int) (nodes []int32) {
	for node := range g.NumTop() {
		if g.Degree(node) >= least {
			nodes = append(nodes, int32(node))
		}
	}
	slices.SortFunc(nodes, func(a, b int32) int { return cmp.Or(g.Degree(int(b))-g.Degree(int(a)), int(a-b)) })
	return nodes
}

// reach returns the sum of the middles' degrees, and the largest.
func (x *Index) reach(middles []int32) (sum, most int64) {
	for _, middle := range middles {
		d := degree(x.back, middle)
		sum, most = sum+d, max(most, d)
	}
	return sum, most
}

// setHubsAside moves the hubs that are not worth walking to the end of middles,
// in rising order of degree. It returns how many middles remain, and the row's steps.
func (x *Index) setHubsAside(middles []int32) (walked int, steps int64) {
	if len(middles) < x.Least {
		return 0, 0
	}
	for walked = len(middles); ; walked-- {
		wedges, most := x.reach(middles[:walked])
		aside := len(middles) - walked
		if aside == x.mostAside {
			return walked, wedges * int64(1+one(aside > 0)*lookupSteps)
		}
		// The last hub that may go makes a candidate of every end, and the others of a few.
		cost := (wedges - most) / 4
		if aside+2 == x.Least {
			cost = (wedges - most) * lookupSteps
		}
		if most < max(x.leastHub, cost) {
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
		n += one(m >= least)
	}
	return row.first(n)
}
