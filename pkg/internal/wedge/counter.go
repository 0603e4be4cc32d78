package wedge

import (
	"cmp"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/memory"
)

// A Row lists the nodes that share neighbors with one node. It lasts until the
// next call on its Counter.
type Row struct {
	Node   int32
	Others []int32
	Common []int32   // the number of common neighbors with each of Others
	Shared []float64 // the sum of Query.Share over them, if that is set
}

// first returns the row's first n nodes.
func (r Row) first(n int) Row {
	return Row{r.Node, r.Others[:n], r.Common[:n], r.Shared[:min(n, len(r.Shared))]}
}

// Keep drops, in place, the other nodes with fewer common neighbors than least[class[other]].
func (r Row) Keep(least, class []int32) Row {
	n := 0
	for i, other := range r.Others {
		m := r.Common[i]
		r.Others[n], r.Common[n] = other, m
		if r.Shared != nil {
			r.Shared[n] = r.Shared[i]
		}
		n += indicator(m >= least[class[other]])
	}
	return r.first(n)
}

// A Counter is one goroutine's scratch space for an Index.
type Counter struct {
	index *Index
	accumulator
	sums, shared []float64
	middles      []int32
	terms        []kernel.BitTerm
}

// Counter makes scratch space of 12 bytes a node, or 28 with Query.Share, and then 4 bytes
// for each wedge of the longest row that it walks.
func (x *Index) Counter() *Counter {
	c := &Counter{index: x, accumulator: newAccumulator(len(x.work), x.Sorted)}
	if x.Share != nil {
		c.sums, c.shared = memory.Make[float64](len(c.counts)), make([]float64, len(c.counts))
	}
	return c
}

// Row answers the query for one node.
func (c *Counter) Row(node int32) Row {
	x := c.index
	if x.Enough != nil && (x.matrix == nil || !x.byBits[node]) {
		for _, least := range shortcuts {
			if least <= x.Least || degree(x.rows, node) <= int64(least) {
				continue
			}
			if _, _, steps := c.plan(node, least); steps*shortcutGain > x.work[node] {
				break // and a lower least would cost more still
			}
			if row := c.row(node, least); x.Enough(row, least) {
				return row
			}
		}
	}
	return c.row(node, x.Least)
}

// A row is tried with each of these numbers of common neighbors, if that takes shortcutGain times fewer steps.
var shortcuts = [...]int{12, 6, 4, 3}

const shortcutGain = 3

// row lists the nodes that have least or more common neighbors with one.
func (c *Counter) row(node int32, least int) Row {
	x, row, floor := c.index, Row{Node: node}, node
	if x.Full {
		floor = -1
	}
	if degree(x.rows, node) < int64(least) {
		return row
	}
	c.prefetch(x.rows, x.back, node)
	walked, skipped, _ := c.plan(node, least)
	c.walk(x.back, walked, floor)
	if x.HubCandidates != nil {
		for _, middle := range skipped {
			c.paths, c.lo, c.hi = append(c.paths, x.hubs[middle].candidates...), 0, len(c.counts)
		}
	}
	if len(c.terms) > 0 {
		c.lo, c.hi = int(floor+1)&^(kernel.BitTile-1), len(c.counts)
		kernel.CountBits(c.counts[c.lo:], x.matrix.words[c.lo*x.matrix.planes:], x.matrix.planes, c.terms)
		clear(c.counts[c.lo : floor+1])
	}
	c.counts[node] = -int32(degree(x.rows, node)) // cancels the wedges that return to the node
	c.count(int32(max(least-len(skipped), 1)), len(c.terms) > 0)
	row.Others, row.Common = c.gather()
	c.counts[node] = 0
	if x.Share != nil {
		row.Shared = c.share(walked, skipped, row.Others)
	}
	for i, middle := range skipped {
		row = x.hubs[middle].count(row, int32(least-len(skipped[i+1:])))
	}
	return row
}

// plan divides a node's middles into those to walk, the hubs to look up, and c.terms.
func (c *Counter) plan(node int32, least int) (walked, skipped []int32, steps int64) {
	x := c.index
	c.middles, c.terms = append(c.middles[:0], neighbors(x.rows, node)...), c.terms[:0]
	walked, steps = c.middles, x.work[node]
	switch {
	case x.matrix != nil && x.byBits[node]:
		c.terms, walked = x.matrix.divide(node, x.back, c.terms, walked)
	case len(x.hubs) > 0:
		var n int
		n, steps = x.skipHubs(walked, least)
		walked, skipped = walked[:n], walked[n:]
	}
	if x.Share != nil { // so that a pair's sum is the same to the last bit from either end
		slices.SortFunc(walked, func(a, b int32) int { return cmp.Compare(degree(x.back, a), degree(x.back, b)) })
	}
	return walked, skipped, steps
}

// share sums Query.Share for each end, by rising degree of the middle.
func (c *Counter) share(walked, skipped, ends []int32) []float64 {
	x, sums, shared := c.index, c.sums, c.shared[:len(ends)]
	for i, middle := range walked {
		share := x.Share(int(degree(x.back, middle)))
		for _, end := range c.through(i) {
			sums[end] += share
		}
	}
	for _, candidate := range c.paths[c.bounds[len(walked)]:] {
		sums[candidate] += x.Share(int(degree(x.back, skipped[0])))
	}
	if len(c.terms) > 0 {
		kernel.WeighBits(sums[c.lo:], x.matrix.words[c.lo*x.matrix.planes:], x.matrix.planes, c.terms)
	}
	for i, end := range ends {
		shared[i] = sums[end]
	}
	if c.dense {
		clear(sums[c.lo:c.hi])
	} else {
		for _, end := range c.paths {
			sums[end] = 0
		}
	}
	for _, middle := range skipped {
		share, set := x.Share(int(degree(x.back, middle))), x.hubs[middle].neighbors
		for i, end := range ends {
			shared[i] += share * float64(set.bit(end))
		}
	}
	return shared
}
