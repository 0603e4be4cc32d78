package wedge

import (
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// A tally counts the wedges that end at each node. Its user sets the counts back to 0.
type tally struct {
	counts []int32
	ends   []int32
	lists  [][]int32 // the ends of the last walk, by middle
	seen   bitset    // nil unless the ends are wanted in order
	loaded int32     // keeps the compiler from dropping the loads that warm the cache
}

func newTally(nodes int, sorted bool) tally {
	t := tally{counts: make([]int32, nodes), ends: make([]int32, nodes+drainSlack)}
	if sorted {
		t.seen = newBitset(nodes)
	}
	return t
}

// walk counts the wedges through middles that end above floor. It returns their
// distinct ends and their number.
func (t *tally) walk(back bigraph.Rows, middles []int32, floor int32) (ends []int32, wedges int) {
	// A first pass without branches lets the cache misses of all the lists overlap.
	lists, loaded := slices.Grow(t.lists[:0], len(middles))[:len(middles)], int32(0)
	for i, middle := range middles {
		list := neighbors(back, middle)
		lists[i], loaded = list, loaded+list[len(list)/2]+list[len(list)-1]
	}
	t.lists, t.loaded = lists, loaded
	for i, list := range lists {
		lists[i] = after(list, floor)
		wedges += len(lists[i])
	}

	// The denser the row, the cheaper it is to find its ends afterwards.
	n, first := 0, int(floor)+1
	switch span := len(t.counts) - first; {
	case wedges > span:
		for _, list := range lists {
			count(t.counts, list)
		}
		n = listCounted(t.counts, t.ends, first)
	case t.seen != nil && wedges > span/2048:
		for _, list := range lists {
			count(t.counts, list)
			t.seen.add(list)
		}
		n = t.seen.drain(t.ends, first)
	default:
		for _, list := range lists {
			n = countAndList(t.counts, t.ends, n, list)
		}
		if t.seen != nil {
			slices.Sort(t.ends[:n])
		}
	}
	return t.ends[:n], wedges
}

// The loops below stay out of line, where their variables fit in registers.

//go:noinline
func count(counts, list []int32) {
	for _, node := range list {
		counts[node]++
	}
}

// countAndList is count that also appends the new nodes to ends[:n].
//
//go:noinline
func countAndList(counts, ends []int32, n int, list []int32) int {
	for _, node := range list {
		before := counts[node]
		counts[node] = before + 1
		ends[n] = node
		n += one(before == 0)
	}
	return n
}

//go:noinline
func listCounted(counts, ends []int32, first int) (n int) {
	for node := first; node < len(counts); node++ {
		ends[n] = int32(node)
		n += one(counts[node] != 0)
	}
	return n
}

// one compiles to no branch, where one would be mispredicted often.
func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
