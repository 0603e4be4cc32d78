package wedge

import (
	"cmp"
	"slices"
)

// A Row lists the nodes that share neighbors with one node. It lasts until the
// next call on its Counter.
type Row struct {
	Node   int32
	Others []int32
	Common []int32   // the number of common neighbors with each of Others
	Shared []float64 // the sum of Query.Share over them, if that is set

	// Wedges is the sum of Common as it would be with Least at 1.
	Wedges int
}

// A Counter is one goroutine's scratch space for an Index.
type Counter struct {
	index *Index
	tally
	sums    []float64
	middles []int32
	row     Row
}

// Counter makes scratch space of 12 bytes a node, or 28 with Query.Share.
func (x *Index) Counter() *Counter {
	nodes := len(x.work)
	c := &Counter{index: x, tally: newTally(nodes, x.Sorted)}
	c.row.Common = make([]int32, nodes)
	if x.Share != nil {
		c.sums, c.row.Shared = make([]float64, nodes), make([]float64, nodes)
	}
	return c
}

// Row answers the query for one node.
func (c *Counter) Row(node int32) Row {
	x, floor := c.index, node
	if x.Full {
		floor = -1
	}
	c.middles = append(c.middles[:0], neighbors(x.rows, node)...)
	walked, feasible := len(c.middles), len(c.middles) >= x.Least
	if x.mostAside > 0 {
		walked, _ = x.setHubsAside(c.middles)
	}
	if x.Share != nil { // so that a pair's sum is the same to the last bit from either end
		slices.SortFunc(c.middles[:walked], func(a, b int32) int { return cmp.Compare(degree(x.back, a), degree(x.back, b)) })
	}
	ends, wedges := c.walk(x.back, c.middles[:walked], floor)
	for _, middle := range c.middles[walked:] {
		wedges += len(after(neighbors(x.back, middle), floor))
		if feasible {
			ends = x.hubs[middle].count(c.counts, ends)
		}
	}
	if x.Share != nil && feasible {
		c.addShares(walked, ends)
	}
	if x.Full {
		c.counts[node] = 0
		wedges -= len(c.middles)
	}
	row := c.collect(ends)
	row.Node, row.Wedges = node, wedges
	return row
}

// count adds the hub's wedges to the ends found so far, and to its stand-ins.
func (h *hub) count(counts, ends []int32) []int32 {
	for _, node := range h.standIns {
		if counts[node] == 0 {
			ends = append(ends, node)
		}
	}
	set := h.neighbors
	for _, end := range ends {
		counts[end] += set.bit(end)
	}
	return ends
}

func (c *Counter) addShares(walked int, ends []int32) {
	x, sums := c.index, c.sums
	for at, middle := range c.middles {
		share := x.Share(int(degree(x.back, middle)))
		if at < walked {
			for _, end := range c.lists[at] {
				sums[end] += share
			}
			continue
		}
		set := x.hubs[middle].neighbors
		for _, end := range ends {
			sums[end] += share * float64(set.bit(end))
		}
	}
}

// collect keeps the ends with enough wedges, and clears the counts and sums.
func (c *Counter) collect(ends []int32) Row {
	counts, common, least := c.counts, c.row.Common, int32(min(c.index.Least, 1<<31-1))
	var shared []float64
	if c.sums != nil {
		shared = c.row.Shared[:0]
		for _, end := range ends {
			if counts[end] >= least {
				shared = append(shared, c.sums[end])
			}
			c.sums[end] = 0
		}
	}
	n := 0
	for _, end := range ends {
		m := counts[end]
		counts[end] = 0
		ends[n], common[n] = end, m
		n += one(m >= least)
	}
	return Row{Others: ends[:n], Common: common[:n], Shared: shared}
}
