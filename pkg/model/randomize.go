package model

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/progress"
)

// RandomizeOptions are the settings of [Randomize].
type RandomizeOptions struct {
	Seed     uint64
	Sweeps   int           // how long to mix; 0 for 8
	Progress progress.Func // nil for none
}

const defaultSweeps = 8

// Randomize returns a random simple graph in which every node has exactly the
// degree that it has in g (Appendix B). Names are kept; weights and times are not.
//
// It runs the Curveball chain (Strona et al., 2014), whose limit is uniform over
// all such graphs: two nodes of one side pool the neighbors that they do not
// share, and deal them out again. Trades alternate between the sides, because a hub
// has no equal to trade with, but all its neighbors can trade it away at once.
func Randomize(ctx context.Context, g *bigraph.Graph, options RandomizeOptions) (*bigraph.Graph, error) {
	if options.Sweeps < 0 {
		return nil, fmt.Errorf("there are %d sweeps: give a positive number, or 0 for the default", options.Sweeps)
	}
	sweeps := cmp.Or(options.Sweeps, defaultSweeps)
	top, bottom := newMarket(g), newMarket(g.Transpose())
	round := 0
	for sweep := range sweeps {
		options.Progress.Report("randomizing", sweep, sweeps)
		for _, sides := range [][2]*market{{top, bottom}, {bottom, top}} {
			for _, spread := range []int{4, 32} {
				round++
				if err := sides[0].trade(ctx, stream(options.Seed, pairing, round), spread); err != nil {
					return nil, err
				}
			}
			if err := sides[0].transposeInto(ctx, sides[1]); err != nil {
				return nil, err
			}
		}
	}
	return bigraph.FromRows(g.TopNames(), g.BottomNames(), bigraph.Rows{Offsets: top.offsets, Neighbors: top.neighbors})
}

// A market holds the rows of one side, each in no particular order.
type market struct {
	offsets   []int64
	neighbors []int32
	traders   []int32 // the nodes that have an edge
	paired    []int32 // the traders in this round's order: 0 meets 1, 2 meets 3, …
	ranks     []uint8
	cursors   []int64
	marks     [][]uint8 // for each worker, a zero for each node of the other side
}

func newMarket(g *bigraph.Graph) *market {
	m := &market{offsets: g.Rows().Offsets, neighbors: slices.Clone(g.Rows().Neighbors), cursors: make([]int64, g.NumTop())}
	for node := range g.NumTop() {
		if g.Degree(node) > 0 {
			m.traders = append(m.traders, int32(node))
		}
	}
	m.paired, m.ranks = make([]int32, len(m.traders)), make([]uint8, len(m.traders))
	for range parallel.Workers() {
		m.marks = append(m.marks, make([]uint8, g.NumBottom()))
	}
	return m
}

// pair orders the traders by log₂ degree plus a random number below spread.
// Equals exchange the most edges, and unequals undo degree correlations. The
// order never depends on the edges, so the chain's limit stays uniform.
func (m *market) pair(random *source, spread int) {
	var starts [256]int
	for i := range m.traders {
		j := random.below(i + 1)
		m.traders[i], m.traders[j] = m.traders[j], m.traders[i]
	}
	for i, node := range m.traders {
		m.ranks[i] = uint8(bits.Len64(uint64(m.offsets[node+1]-m.offsets[node])) + random.below(spread))
		starts[m.ranks[i]]++
	}
	at := 0
	for rank := len(starts) - 1; rank >= 0; rank-- { // from the top, so that the odd one out is no hub
		starts[rank], at = at, at+starts[rank]
	}
	for i, node := range m.traders {
		m.paired[starts[m.ranks[i]]] = node
		starts[m.ranks[i]]++
	}
}

// trade has every trader deal with one other.
func (m *market) trade(ctx context.Context, random *source, spread int) error {
	m.pair(random, spread)
	seed := random.Uint64()
	return parallel.For(ctx, len(m.paired)/2, 256, func(worker, lo, hi int) {
		random := stream(seed, trading, lo)
		for i := lo; i < hi; i++ {
			m.deal(m.paired[2*i], m.paired[2*i+1], m.marks[worker], random)
		}
	})
}

// deal shuffles between two nodes the neighbors that only one of them has.
func (m *market) deal(a, b int32, marks []uint8, random *source) {
	if m.offsets[a+1]-m.offsets[a] > m.offsets[b+1]-m.offsets[b] {
		a, b = b, a
	}
	short, long := m.neighbors[m.offsets[a]:m.offsets[a+1]], m.neighbors[m.offsets[b]:m.offsets[b+1]]

	// Move the shared neighbors to the front of both rows.
	for _, neighbor := range short {
		marks[neighbor] = 1
	}
	shared := 0
	for i, neighbor := range long {
		if marks[neighbor] != 0 {
			marks[neighbor] = 0
			long[i], long[shared] = long[shared], neighbor
			shared++
		}
	}
	shared = 0
	for i, neighbor := range short {
		if marks[neighbor] == 0 {
			short[i], short[shared] = short[shared], neighbor
			shared++
		}
		marks[neighbor] = 0
	}

	// A Fisher–Yates shuffle of the rest of both, stopped once the short row is full.
	first, end := int(m.offsets[a])+shared, int(m.offsets[a+1])
	gap, extra := int(m.offsets[b])+shared-end, len(long)-shared
	for i := first; i < end; i++ {
		j := i + random.below(end-i+extra)
		j += gap & ((end - 1 - j) >> 63) // past the short row lies the long one
		m.neighbors[i], m.neighbors[j] = m.neighbors[j], m.neighbors[i]
	}
}

// transposeInto rewrites the other side's rows from these. They come out sorted.
func (m *market) transposeInto(ctx context.Context, other *market) error {
	cursors, neighbors := other.cursors, other.neighbors
	copy(cursors, other.offsets)
	for node := range len(m.offsets) - 1 {
		if node%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		for _, neighbor := range m.neighbors[m.offsets[node]:m.offsets[node+1]] {
			neighbors[cursors[neighbor]] = int32(node)
			cursors[neighbor]++
		}
	}
	return nil
}
