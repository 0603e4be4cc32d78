package wedge

import "github.com/twomode-go/twomode/pkg/bigraph"

// A tally counts the wedges that end at each node. Its user sets the counts back to 0.
type tally struct {
	counts []int32
	ends   []int32
}

func newTally(nodes int) tally { return tally{make([]int32, nodes), make([]int32, nodes+1)} }

// walk counts the wedges through middles that end above floor, of which there are
// about expected. It returns their distinct ends and their exact number.
func (t tally) walk(back bigraph.Rows, middles []int32, floor int32, expected int64) (ends []int32, wedges int) {
	n := 0
	if expected < 2*int64(len(t.counts)-int(floor)) {
		for _, middle := range middles {
			var steps int
			n, steps = countAndList(t.counts, t.ends, n, neighbors(back, middle), floor)
			wedges += steps
		}
		return t.ends[:n], wedges
	}
	// With several wedges a node, finding the ends afterwards is cheaper than listing them.
	for _, middle := range middles {
		list := after(neighbors(back, middle), floor)
		count(t.counts, list)
		wedges += len(list)
	}
	for node := int(floor) + 1; node < len(t.counts); node++ {
		t.ends[n] = int32(node)
		n += one(t.counts[node] != 0)
	}
	return t.ends[:n], wedges
}

// countAndList counts the nodes of list above floor, and appends new ones to ends[:n].
//
//go:noinline
func countAndList(counts, ends []int32, n int, list []int32, floor int32) (listed, steps int) {
	at := len(list) - 1
	for ; at >= 0 && list[at] > floor; at-- {
		node := list[at]
		before := counts[node]
		counts[node] = before + 1
		ends[n] = node
		n += one(before == 0)
	}
	return n, len(list) - 1 - at
}

//go:noinline
func count(counts, list []int32) {
	for _, node := range list {
		counts[node]++
	}
}

// one compiles to no branch, where one would be mispredicted often.
func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
