// Package wedge counts common neighbors, for metrics and projections alike.
//
// A wedge is a path top–bottom–top, and two top nodes have as many common
// neighbors as there are wedges between them. A [Counter] walks the wedges of one
// node at a time into one array of counts, so the product matrix never exists.
//
// Hubs hold most wedges. But a pair with at least t common neighbors still has
// one when any t−1 are set aside, so a search for such pairs need not walk a
// node's t−1 largest hubs: it finds the candidates through the other neighbors,
// and looks each one up in the hubs' bit sets.
package wedge

import (
	"cmp"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A Query says which pairs a node's row holds.
type Query struct {
	Least  int  // the fewest common neighbors; 0 means 1
	Full   bool // all other nodes, and not only the later ones
	Sorted bool // in rising order of node

	// Share, if set, is what a common neighbor of the given degree adds to Row.Shared.
	Share func(degree int) float64

	// StandIns, if set, picks a few of a hub's neighbors. Of the nodes that share
	// nothing but its largest hub with a row's node, the row then need hold only
	// those. It goes with Full and a Least of 1, and not with Sorted.
	StandIns func(neighbors []int32) []int32
}

// An Index is a graph made ready for one query. It is safe for concurrent use.
type Index struct {
	Query
	rows, back bigraph.Rows
	hubs       map[int32]*hub // the largest bottom nodes
	mostAside  int            // how many of them a row may leave unwalked
	work       []int64        // about how many wedges each row walks
}

type hub struct {
	neighbors bitset
	standIns  []int32
}

const (
	leastHubDegree = 16
	mostHubBytes   = 1 << 28
	lookupsPerStep = 4 // a step along a wedge costs about this many look-ups in a bit set
)

// NewIndex prepares a query on the top nodes of g.
func NewIndex(g *bigraph.Graph, query Query) *Index {
	query.Least = max(query.Least, 1)
	x := &Index{Query: query, rows: g.Rows(), back: g.Transpose().Rows(), work: make([]int64, g.NumTop())}
	if x.mostAside = query.Least - 1; query.StandIns != nil {
		x.mostAside = 1
	}
	if x.mostAside > 0 {
		x.hubs = largestHubs(g, query.StandIns)
	}
	parallel.Do(len(x.work), 1<<12, func(_, lo, hi int) {
		var middles []int32
		for node := lo; node < hi; node++ {
			middles = append(middles[:0], g.Neighbors(node)...)
			if _, x.work[node] = x.setHubsAside(middles); !query.Full {
				x.work[node] /= 2
			}
		}
	})
	return x
}

// largestHubs gives bit sets to as many of the largest hubs as fit in four bytes an edge.
func largestHubs(g *bigraph.Graph, standIns func([]int32) []int32) map[int32]*hub {
	back := g.Transpose()
	var hubs []int32
	for node := range back.NumTop() {
		if back.Degree(node) >= leastHubDegree {
			hubs = append(hubs, int32(node))
		}
	}
	slices.SortFunc(hubs, func(a, b int32) int {
		return cmp.Or(cmp.Compare(back.Degree(int(b)), back.Degree(int(a))), cmp.Compare(a, b))
	})
	room := 4 * min(g.NumEdges(), mostHubBytes/4) / (g.NumTop()/8 + 1)
	largest := map[int32]*hub{}
	for _, node := range hubs[:min(room, len(hubs))] {
		h := &hub{neighbors: newBitset(g.NumTop())}
		h.neighbors.add(back.Neighbors(int(node)))
		if standIns != nil {
			h.standIns = standIns(back.Neighbors(int(node)))
		}
		largest[node] = h
	}
	return largest
}

// setHubsAside moves the hubs that are not worth walking to the end of middles,
// in rising order of degree. It returns how many middles remain, and their wedges.
func (x *Index) setHubsAside(middles []int32) (walked int, wedges int64) {
	if len(middles) < x.Least {
		return 0, 0
	}
	var most int64
	for _, middle := range middles {
		d := degree(x.back, middle)
		wedges, most = wedges+d, max(most, d)
	}
	if most < leastHubDegree {
		return len(middles), wedges
	}
	for walked = len(middles); len(middles)-walked < x.mostAside; walked-- {
		largest, size := 0, int64(0)
		for at, middle := range middles[:walked] {
			if d := degree(x.back, middle); d > size {
				largest, size = at, d
			}
		}
		if size*lookupsPerStep < wedges-size || x.hubs[middles[largest]] == nil {
			break
		}
		middles[largest], middles[walked-1] = middles[walked-1], middles[largest]
		wedges -= size
	}
	return walked, wedges
}

func degree(rows bigraph.Rows, node int32) int64 { return rows.Offsets[node+1] - rows.Offsets[node] }

func neighbors(rows bigraph.Rows, node int32) []int32 {
	return rows.Neighbors[rows.Offsets[node]:rows.Offsets[node+1]]
}

// after returns the part of a rising list, which is not empty, that lies above floor.
func after(list []int32, floor int32) []int32 {
	at := 0
	for n := len(list); n > 1; n -= n >> 1 { // a binary search with no branch to mispredict
		at += n >> 1 & -one(list[at+n>>1] <= floor)
	}
	return list[at+one(list[at] <= floor):]
}
