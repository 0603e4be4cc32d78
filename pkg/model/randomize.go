package model

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"slices"
	"sync"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/memory"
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
	markets := [2]*market{newMarket(g), newMarket(g.Transpose())}
	random := stream(options.Seed, seating, 0)
	markets[0].seat(random)
	for turn := range 2 * sweeps {
		options.Progress.Report("randomizing", turn, 2*sweeps)
		m, other := markets[turn%2], markets[1-turn%2]
		var seating sync.WaitGroup // it does not depend on the edges, and so need not wait for them
		if g.NumEdges() < nodeGrain {
			other.seat(random)
		} else {
			seating.Go(func() { other.seat(random) })
		}
		err := cmp.Or(m.trade(ctx, &m.rounds[0]), m.trade(ctx, &m.rounds[1]), m.transposeInto(ctx, other))
		if seating.Wait(); err != nil {
			return nil, err
		}
	}
	top := markets[0]
	return bigraph.FromRows(g.TopNames(), g.BottomNames(), bigraph.Rows{Offsets: top.offsets, Neighbors: top.neighbors})
}

// A market holds the rows of one side, each in no particular order.
type market struct {
	offsets   []int64
	neighbors []int32
	partners  int // the nodes of the other side

	shuffled []int32 // the nodes that have an edge
	ranked   []int32 // the same, by falling octave of degree
	seated   []bool
	rounds   [2]round

	places  [][]int32 // for each worker and neighbor, 1 + its place in the host's row, or 0
	cursors [2][]int64
}

// A round is a seating, in which every host deals with each of its guests.
type round struct {
	seats  []int32 // the tables, end to end: a host and then its guests
	tables []int   // where each begins in seats
	seed   uint64
}

func newMarket(g *bigraph.Graph) *market {
	m := &market{
		offsets: g.Rows().Offsets, neighbors: memory.Make[int32](g.NumEdges()), seated: make([]bool, g.NumTop()),
		places: parallel.PerWorker[[]int32](), partners: g.NumBottom(),
		cursors: [2][]int64{memory.Make[int64](g.NumTop()), memory.Make[int64](g.NumTop())},
	}
	copy(m.neighbors, g.Rows().Neighbors)
	for node := range g.NumTop() {
		if g.Degree(node) > 0 {
			m.shuffled = append(m.shuffled, int32(node))
		}
	}
	m.ranked = make([]int32, len(m.shuffled))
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

// seat draws the next two rounds. Partners of any degree undo degree correlations, and
// equals free the edges between hubs. Seating never depends on the edges, so the limit stays uniform.
func (m *market) seat(random *source) {
	m.shuffle(random)
	m.fill(&m.rounds[0], m.shuffled, random)
	m.fill(&m.rounds[1], m.ranked, random)
}

// fill makes each node in turn, from the heaviest down, the host of the next guests in line.
func (m *market) fill(r *round, guests []int32, random *source) {
	clear(m.seated)
	seats, tables := r.seats[:0], r.tables[:0]
	for _, host := range m.ranked {
		if m.seated[host] {
			continue
		}
		m.seated[host] = true
		if random.below(32) == 0 { // a host that sits out lets any two nodes meet
			continue
		}
		tables, seats = append(tables, len(seats)), append(seats, host)
		for wanted := (2*m.degree(host) + 2) / 3; wanted > 0 && len(guests) > 0; guests = guests[1:] {
			if guest := guests[0]; !m.seated[guest] {
				m.seated[guest], seats = true, append(seats, guest)
				wanted -= m.degree(guest)
			}
		}
	}
	*r = round{seats, append(tables, len(seats)), random.Uint64()}
}

func (m *market) trade(ctx context.Context, r *round) error {
	const streamTables = 64 // that share a stream of random numbers
	grain := streamTables
	if len(m.neighbors) < nodeGrain {
		grain *= nodeGrain // too few edges to be worth a second core
	}
	return parallel.For(ctx, len(r.tables)-1, grain, func(worker, lo, hi int) {
		if m.places[worker] == nil {
			m.places[worker] = memory.Make[int32](m.partners)
		}
		for ; lo < hi; lo += streamTables {
			m.serve(r.seats, r.tables[lo:min(lo+streamTables, hi)+1], m.places[worker], stream(r.seed, trading, lo))
		}
	})
}

const cachedPlaces = 1 << 17

// serve runs the deals at some tables.
func (m *market) serve(seats []int32, tables []int, places []int32, random *source) {
	// Rows lie far apart, and so do their places. Asking early lets the cache misses overlap.
	kernel.FetchRows(m.offsets, m.neighbors, seats[tables[0]:tables[len(tables)-1]])
	for table, end := range tables[1:] {
		if len(places) > cachedPlaces && table+2 < len(tables) {
			for _, node := range seats[end:min(end+4, tables[table+2])] {
				kernel.Fetch(places, m.neighbors[m.offsets[node]:min(m.offsets[node]+64, m.offsets[node+1])])
			}
		}
		host := seats[tables[table]]
		row := m.neighbors[m.offsets[host]:m.offsets[host+1]]
		for i, neighbor := range row {
			places[neighbor] = int32(i + 1)
		}
		for _, guest := range seats[tables[table]+1 : end] {
			m.deal(host, guest, places, random)
		}
		for _, neighbor := range row {
			places[neighbor] = 0
		}
	}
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
		hosts := -one(j >= end) // past the guest's row lies the host's
		j += gap & hosts
		given, taken := neighbors[i], neighbors[j]
		neighbors[i], neighbors[j] = taken, given
		places[given], places[taken] = int32((j-hostStart+1)&hosts), 0
	}
}

// transposeInto rewrites the other side's rows from these. They come out sorted: the early
// nodes fill each row from its start, and the late ones, on another core, from its end.
func (m *market) transposeInto(ctx context.Context, other *market) error {
	nodes := len(m.offsets) - 1
	middle, _ := slices.BinarySearch(m.offsets, int64(len(m.neighbors)/2))
	return parallel.For(ctx, 2, 1+one(len(m.neighbors) < nodeGrain), func(_, lo, hi int) {
		for late := lo; late < hi; late++ {
			cursors, neighbors, step := other.cursors[late], other.neighbors, int64(1-2*late)
			copy(cursors, other.offsets[late:])
			for node := late * (nodes - 1); node != middle-late && (node%1024 > 0 || ctx.Err() == nil); node += int(step) {
				for _, neighbor := range m.neighbors[m.offsets[node]:m.offsets[node+1]] {
					neighbors[cursors[neighbor]-int64(late)] = int32(node)
					cursors[neighbor] += step
				}
			}
		}
	})
}
