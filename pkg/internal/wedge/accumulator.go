package wedge

import (
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/memory"
)

// nodesPerStep is how many nodes a kernel passes over in the time of a step along a wedge:
// in Go, with AVX2, with AVX-512 and with NEON. The last is not timed: it has half the lanes of AVX2.
var nodesPerStep = [...]int{1, 4, 16, 2}[kernel.Level()]

// sortSteps is what it costs to list an end and put it in order.
const sortSteps = 6

// An accumulator is the sparse accumulator of a matrix product. It counts the wedges of
// one node by their ends, in three calls: walk, count and gather.
type accumulator struct {
	paths      []int32 // the end of each wedge
	bounds     []int   // where those through each middle stop
	lo, hi     int     // whole tiles of nodes that hold all the ends
	prefetched int64   // the edge up to which lists are in the cache
	dense      bool    // the ends are cheaper to find among the counts than to list on the way

	counts       []int32 // by node
	least        int32
	ends, common []int32
	sorter       *sorter // nil unless the ends are wanted in order
}

func wholeTiles(nodes int) int { return (nodes + kernel.BitTile - 1) &^ (kernel.BitTile - 1) }

func newAccumulator(nodes int, sorted bool) accumulator {
	nodes = wholeTiles(nodes + 1)
	t := accumulator{counts: memory.Make[int32](nodes), ends: make([]int32, nodes), common: make([]int32, nodes)}
	if sorted {
		t.sorter = newSorter(nodes)
	}
	return t
}

// prefetch loads the lists of a node's middles, and those of the next few nodes, unless they
// were just loaded. A small node alone has too few cache misses to overlap.
func (t *accumulator) prefetch(rows, back bigraph.Rows, node int32) {
	const ahead = 256 // edges: about as many lines as the L1 cache can spare
	start, end := rows.Offsets[node], rows.Offsets[node+1]
	if start >= t.prefetched-ahead && end <= t.prefetched || end-start > ahead/4 {
		return
	}
	t.prefetched = min(start+ahead, int64(len(rows.Neighbors)))
	kernel.FetchRows(back.Offsets, back.Neighbors, rows.Neighbors[start:t.prefetched])
}

// walk lists the wedges through middles that end above floor.
func (t *accumulator) walk(back bigraph.Rows, middles []int32, floor int32) {
	// A first pass without branches lets the cache misses of all the lists overlap.
	capacity, first, last := kernel.Lanes, int32(len(t.counts)-1), floor
	for _, middle := range middles {
		list := neighbors(back, middle)
		capacity += len(list)
		first, last = min(first, list[0]), max(last, list[len(list)-1])
	}
	t.paths, t.bounds = resized(t.paths, capacity), resized(t.bounds, 1+len(middles))
	kernel.Tails(t.paths, t.bounds[1:], back.Offsets, back.Neighbors, middles, floor)
	t.paths = t.paths[:t.bounds[len(middles)]]
	t.lo, t.hi = int(max(first, floor+1))&^(kernel.BitTile-1), wholeTiles(int(last)+1)
}

// through returns the ends of the wedges through the i-th middle.
func (t *accumulator) through(i int) []int32 { return t.paths[t.bounds[i]:t.bounds[i+1]] }

// count counts the wedges, ready to gather the ends that have least or more. Filled
// says that the counts from lo to hi hold something already.
func (t *accumulator) count(least int32, filled bool) {
	listCost := nodesPerStep * len(t.paths) // what listing the ends would cost, in nodes to pass over
	if t.sorter != nil && least == 1 {
		listCost *= sortSteps
	}
	t.least = least
	t.dense = filled || listCost > max(t.hi-t.lo, 0)
	if t.dense {
		count(t.counts, t.paths)
	} else {
		t.ends = countAndList(t.counts, t.paths, t.ends[:cap(t.ends)], least)
	}
}

// gather returns those ends and their counts, and sets all the counts back to 0.
func (t *accumulator) gather() (ends, common []int32) {
	if t.dense {
		n := kernel.Harvest(t.ends, t.common, t.counts[t.lo:t.hi], int32(t.lo), t.least)
		return t.ends[:n], t.common[:n]
	}
	if t.sorter != nil {
		t.sorter.sort(t.ends, t.lo, t.hi)
	}
	counts, common := t.counts, t.common[:len(t.ends)]
	for i, end := range t.ends {
		common[i], counts[end] = counts[end], 0
	}
	if t.least > 1 {
		for _, end := range t.paths {
			counts[end] = 0
		}
	}
	return t.ends, common
}

// The loops below stay out of line, where their variables fit in registers.

//go:noinline
func count(counts, nodes []int32) {
	for _, node := range nodes {
		counts[node]++
	}
}

// countAndList is count that also lists the nodes as their counts come to least.
//
//go:noinline
func countAndList(counts, nodes, list []int32, least int32) []int32 {
	n := 0
	for _, node := range nodes {
		count := counts[node] + 1
		counts[node], list[n] = count, node
		n += indicator(count == least)
	}
	return list[:n]
}

// indicator is 1 for true and 0 for false, without a branch to mispredict.
func indicator(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// resized returns n values, which are stale or 0.
func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
