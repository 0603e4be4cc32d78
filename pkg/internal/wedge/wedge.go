// Package wedge counts common neighbors, for metrics and projections alike.
//
// A wedge is a path top–bottom–top: a start, a middle and an end. Two top nodes
// have as many common neighbors as there are wedges between them.
// A [Counter] walks the wedges of one
// node at a time into one array of counts, so the product matrix never exists.
//
// Hubs hold most wedges. But a pair with at least t common neighbors still has
// one when any t−1 are left out, so a search for such pairs need not walk a
// node's t−1 largest hubs: it finds the candidates through the other neighbors,
// and looks each one up in the hubs' bit sets.
//
// In a dense graph most pairs have many wedges. Its rows come from a matrix of
// bits, 32 common neighbors at a time. [Index.Histogram] and [Cycles] need no list
// of the pairs, and have faster methods still.
//
// Work is counted in steps, each the time that walking one wedge takes.
package wedge

import (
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

	// HubCandidates, if set, picks a few of a hub's neighbors. A row may then leave out
	// any other node whose only common neighbor is the row's largest hub.
	// It needs Full and a Least of 1, and excludes Sorted.
	HubCandidates func(neighbors []int32) []int32

	// Enough, if set, reports whether the caller needs no more than a row of the nodes with least or more
	// common neighbors. Such a row skips more hubs, so it is tried first. It excludes Share.
	Enough func(row Row, least int) bool
}

// An Index is a graph made ready for one query. It is safe for concurrent use.
type Index struct {
	Query
	graph      *bigraph.Graph
	rows, back bigraph.Rows
	work       []int64 // about how many steps each row takes

	hubs      map[int32]*hub // the largest bottom nodes
	hubDegree int64          // the degree that makes one

	matrix *matrix // nil unless some row is faster by it
	byBits []bool  // which rows are
}

// setUpSteps is what it costs, for each edge, to prepare any method but the plain walk.
const setUpSteps = 32

// MaxWork is the steps beyond which an exact job is refused: about a quarter of an hour of one core.
const MaxWork = 5e11

// NewIndex prepares a query on the top nodes of g.
func NewIndex(g *bigraph.Graph, query Query) *Index {
	query.Least = max(query.Least, 1)
	x := &Index{Query: query, graph: g, rows: g.Rows(), back: g.Transpose().Rows(), hubDegree: minHubDegree}
	if x.maxSkipped(x.Least) > 0 || x.Enough != nil {
		x.findHubs()
	}
	x.work = x.rowWork(func(c *Counter, _ int32) int64 {
		_, steps := x.skipHubs(c.middles, x.Least)
		return steps
	})
	x.chooseBitRows()
	return x
}

// maxSkipped is how many hubs may be left unwalked by a row of the nodes with least or more common neighbors.
func (x *Index) maxSkipped(least int) int { return max(least-1, indicator(x.HubCandidates != nil)) }

// rowWork lists the steps of each row. full gives them for a row of all other nodes, and
// finds the node's neighbors in c.middles.
func (x *Index) rowWork(full func(c *Counter, node int32) int64) []int64 {
	work := make([]int64, x.graph.NumTop())
	const chunks = 256 // enough to balance any number of threads
	parallel.Do(len(work), 1+len(work)/chunks, func(_, lo, hi int) {
		var c Counter
		for node := int32(lo); node < int32(hi); node++ {
			c.middles = append(c.middles[:0], neighbors(x.rows, node)...)
			work[node] = full(&c, node) >> indicator(!x.Full) // half of the other nodes are later
		}
	})
	return work
}

// TotalWork is about how many steps all the rows take.
func (x *Index) TotalWork() float64 { return total(x.work) }

func total(work []int64) (sum float64) {
	for _, steps := range work {
		sum += float64(steps)
	}
	return sum
}

// Wedges is the sum that Row.Common would have with Least at 1.
func (x *Index) Wedges(node int32) (wedges int) {
	for _, middle := range neighbors(x.rows, node) {
		list := neighbors(x.back, middle)
		at := 0
		if !x.Full {
			at, _ = slices.BinarySearch(list, node)
		}
		wedges += len(list) - at - 1
	}
	return wedges
}

// Total counts the wedges of g, each pair of top nodes once, and those through the largest bottom node.
func Total(g *bigraph.Graph) (all, largest float64) {
	back := g.Transpose()
	for node := range back.NumTop() {
		wedges := float64(pairs(back.Degree(node)))
		all, largest = all+wedges, max(largest, wedges)
	}
	return all, largest
}

func pairs(n int) int64 { return int64(n) * int64(n-1) / 2 }

func degree(rows bigraph.Rows, node int32) int64 { return rows.Offsets[node+1] - rows.Offsets[node] }

func neighbors(rows bigraph.Rows, node int32) []int32 {
	return rows.Neighbors[rows.Offsets[node]:rows.Offsets[node+1]]
}
