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
// It runs the Curveball chain, whose limit is uniform over all such graphs: two
// nodes of one side pool the neighbors that they do not share, and deal them out
// again. So that hubs mix as fast as the rest, a node trades in each round with
// enough partners to match its degree, and the two sides take turns.
func Randomize(ctx context.Context, g *bigraph.Graph, options RandomizeOptions) (*bigraph.Graph, error) {
	if options.Sweeps < 0 {
		return nil, fmt.Errorf("there are %d sweeps: give a positive number, or 0 for the default", options.Sweeps)
	}
	sweeps := cmp.Or(options.Sweeps, defaultSweeps)
	top, bottom := newMarket(g), newMarket(g.Transpose())
	random := stream(options.Seed, seating, 0)
	for sweep := range sweeps {
		options.Progress.Report("randomizing", sweep, sweeps)
		for _, sides := range [][2]*market{{top, bottom}, {bottom, top}} {
			m := sides[0]
			m.shuffle(random)
			// Partners of any degree undo degree correlations, and equals free the edges between hubs.
			for _, guests := range [][]int32{m.shuffled, m.ranked} {
				if err := m.trade(ctx, guests, random); err != nil {
					return nil, err
				}
			}
			if err := m.transposeInto(ctx, sides[1]); err != nil {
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

	shuffled []int32 // the nodes that have an edge
	ranked   []int32 // the same, by falling octave of degree
	seated   []bool
	seats    []int32 // the tables, end to end: a host and then its guests
	tables   []int   // where each begins in seats

	places  [][]int32 // for each worker and neighbor, 1 + its place in the host's row, or 0
	cursors []int64
}

func newMarket(g *bigraph.Graph) *market {
	m := &market{
		offsets: g.Rows().Offsets, neighbors: slices.Clone(g.Rows().Neighbors),
		seated: make([]bool, g.NumTop()), cursors: make([]int64, g.NumTop()),
	}
	for node := range g.NumTop() {
		if g.Degree(node) > 0 {
			m.shuffled = append(m.shuffled, int32(node))
		}
	}
	m.ranked = make([]int32, len(m.shuffled))
	for range parallel.Workers() {
		m.places = append(m.places, make([]int32, g.NumBottom()))
	}
	return m
}

func (m *market) degree(node int32) int { return int(m.offsets[node+1] - m.offsets[node]) }

// shuffle draws new orders of the nodes.
func (m *market) shuffle(random *source) {
	rank := func(node int32) int { return bits.LeadingZeros32(uint32(m.degree(node))) }
	var starts [34]int
	for i, node := range m.shuffled {
		j := random.below(i + 1)
		m.shuffled[i], m.shuffled[j] = m.shuffled[j], node
		starts[rank(node)+1]++
	}
	for r := 1; r < len(starts); r++ {
		starts[r] += starts[r-1]
	}
	for _, node := range m.shuffled {
		m.ranked[starts[rank(node)]] = node
		starts[rank(node)]++
	}
}

// seat makes each node in turn, from the heaviest down, the host of the next
// guests in line. Seating never depends on the edges, so the limit stays uniform.
func (m *market) seat(guests []int32, random *source) {
	clear(m.seated)
	m.seats, m.tables = m.seats[:0], m.tables[:0]
	for _, host := range m.ranked {
		if m.seated[host] {
			continue
		}
		m.seated[host] = true
		if random.below(32) == 0 { // a host that sits out lets any two nodes meet
			continue
		}
		m.tables, m.seats = append(m.tables, len(m.seats)), append(m.seats, host)
		for wanted := (2*m.degree(host) + 2) / 3; wanted > 0 && len(guests) > 0; guests = guests[1:] {
			if guest := guests[0]; !m.seated[guest] {
				m.seated[guest], m.seats = true, append(m.seats, guest)
				wanted -= m.degree(guest)
			}
		}
	}
	m.tables = append(m.tables, len(m.seats))
}

// trade is one round, in which every host deals with each of its guests.
func (m *market) trade(ctx context.Context, guests []int32, random *source) error {
	m.seat(guests, random)
	seed := random.Uint64()
	return parallel.For(ctx, len(m.tables)-1, 64, func(worker, lo, hi int) {
		random, places := stream(seed, trading, lo), m.places[worker]
		for table := lo; table < hi; table++ {
			host := m.seats[m.tables[table]]
			row := m.neighbors[m.offsets[host]:m.offsets[host+1]]
			for i, neighbor := range row {
				places[neighbor] = int32(i + 1)
			}
			for _, guest := range m.seats[m.tables[table]+1 : m.tables[table+1]] {
				m.deal(host, guest, places, random)
			}
			for _, neighbor := range row {
				places[neighbor] = 0
			}
		}
	})
}

// deal shuffles between two nodes the neighbors that only one of them has, in time
// proportional to the guest's degree.
func (m *market) deal(host, guest int32, places []int32, random *source) {
	neighbors := m.neighbors
	hostStart, first, end := int(m.offsets[host]), int(m.offsets[guest]), int(m.offsets[guest+1])

	// Move the shared neighbors to the front of both rows.
	shared := 0
	for i := first; i < end; i++ {
		if neighbor := neighbors[i]; places[neighbor] != 0 {
			place, displaced := places[neighbor], neighbors[hostStart+shared]
			neighbors[i], neighbors[first+shared] = neighbors[first+shared], neighbor
			neighbors[hostStart+int(place)-1], neighbors[hostStart+shared] = displaced, neighbor
			shared++
			places[displaced], places[neighbor] = place, int32(shared)
		}
	}

	// A Fisher–Yates shuffle of the rest of both, stopped once the guest's row is full.
	gap, extra := hostStart+shared-end, m.degree(host)-shared
	for i := first + shared; i < end; i++ {
		j := i + random.below(end-i+extra)
		hosts := -count(j >= end) // past the guest's row lies the host's
		j += gap & hosts
		given, taken := neighbors[i], neighbors[j]
		neighbors[i], neighbors[j] = taken, given
		places[given], places[taken] = int32((j-hostStart+1)&hosts), 0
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
