package model

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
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

// defaultSweeps gave the same statistics as 48 sweeps on five networks (docs/geometry.md).
const defaultSweeps = 8

// minParallelEdges is the size below which a second core costs more to wake than it saves.
const minParallelEdges = 1 << 14

// Randomize returns a random simple graph in which every node has exactly the
// degree that it has in g (Appendix B). Names are kept; weights and times are not.
//
// It runs the Curveball chain, whose limit is uniform over all such graphs. In a
// trade, two nodes of one side pool the neighbors that they do not share, and
// divide them again at random. So that hubs mix as fast as the rest, a node trades in
// each round with enough partners to match its degree, and the two sides take turns.
func Randomize(ctx context.Context, g *bigraph.Graph, options RandomizeOptions) (*bigraph.Graph, error) {
	sweeps, err := checkSweeps(options.Sweeps)
	if err != nil {
		return nil, err
	}
	c := newChain(g, options.Seed)
	if err := c.mix(ctx, sweeps, options.Progress); err != nil {
		return nil, err
	}
	return c.graph(c.sides[0].neighbors)
}

func checkSweeps(sweeps int) (int, error) {
	if sweeps < 0 {
		return 0, fault.Errorf("%v is %d: give a positive number, or 0 for the default",
			fault.Setting{Option: "Sweeps"}, sweeps)
	}
	return cmp.Or(sweeps, defaultSweeps), nil
}

// Curveball is the null model that keeps every node's degree exactly, and drops the
// weights. Ecologists call it the fixed-fixed model. [Randomize] draws one network from it.
type Curveball struct {
	// Sweeps is how long a chain mixes before its first network; 0 for 8.
	// It mixes 3/8 as long before each further one.
	Sweeps int
}

func (Curveball) String() string { return "curveball" }

// Fit prepares to draw networks with the degrees of g.
func (c Curveball) Fit(_ context.Context, g *bigraph.Graph) (Sampler, error) {
	first, err := checkSweeps(c.Sweeps)
	if err != nil {
		return nil, err
	}
	// The first network must be independent of g, or a test would be biased. Correlation with the one
	// before only costs precision, and after three sweeps it is slight (docs/ecology.md).
	further := (3*first + 7) / 8
	return func(seed uint64) Draw {
		chain, sweeps := newChain(g, seed), first
		return func(ctx context.Context) (*bigraph.Graph, error) {
			if err := chain.mix(ctx, sweeps, nil); err != nil {
				return nil, err
			}
			sweeps = further
			return chain.graph(slices.Clone(chain.sides[0].neighbors))
		}
	}, nil
}

// A chain is the state of the Curveball chain. Between sweeps, the top side's rows are sorted.
type chain struct {
	original *bigraph.Graph
	sides    [2]*tradingSide
	random   *source
}

func newChain(g *bigraph.Graph, seed uint64) *chain {
	c := &chain{g, [2]*tradingSide{newTradingSide(g), newTradingSide(g.Transpose())}, stream(seed, scheduling, 0)}
	c.sides[0].schedule.draw(c.random)
	return c
}

// mix makes some sweeps, in each of which both sides have a turn of two rounds.
func (c *chain) mix(ctx context.Context, sweeps int, report progress.Func) error {
	var next sync.WaitGroup
	for turn := range 2 * sweeps {
		report.Report("randomizing", turn, 2*sweeps)
		side, other := c.sides[turn%2], c.sides[1-turn%2]

		// A schedule does not depend on the edges, so the next one is drawn during this turn's trades.
		if side.isSmall() {
			other.schedule.draw(c.random)
		} else {
			next.Go(func() { other.schedule.draw(c.random) })
		}
		rounds := &side.schedule.rounds
		err := cmp.Or(side.run(ctx, &rounds[0]), side.run(ctx, &rounds[1]), side.transposeInto(ctx, other))
		next.Wait()
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *chain) graph(neighbors []int32) (*bigraph.Graph, error) {
	rows := bigraph.Rows{Offsets: c.sides[0].offsets, Neighbors: neighbors}
	return bigraph.FromRows(c.original.TopNames(), c.original.BottomNames(), rows)
}

// A tradingSide holds the rows of one side while they trade, each row in no particular order.
type tradingSide struct {
	offsets   []int64
	neighbors []int32
	columns   int // the nodes of the other side
	schedule  *schedule

	positions [][]int32  // for each worker and neighbor, 1 + its position in the leader's row, or 0
	cursors   [2][]int64 // where the two halves of a transposition write next
}

func newTradingSide(g *bigraph.Graph) *tradingSide {
	s := &tradingSide{
		offsets:   g.Rows().Offsets,
		neighbors: memory.Make[int32](g.NumEdges()),
		columns:   g.NumBottom(),
		schedule:  newSchedule(g),
		positions: parallel.PerWorker[[]int32](),
		cursors:   [2][]int64{memory.Make[int64](g.NumTop()), memory.Make[int64](g.NumTop())},
	}
	copy(s.neighbors, g.Rows().Neighbors)
	return s
}

func (s *tradingSide) isSmall() bool { return len(s.neighbors) < minParallelEdges }

func (s *tradingSide) row(node int32) []int32 { return s.neighbors[s.offsets[node]:s.offsets[node+1]] }

// run makes the trades of one round. Its groups share no node, so they run in parallel.
func (s *tradingSide) run(ctx context.Context, r *round) error {
	const groupsPerStream = 64
	groups, grain := len(r.starts)-1, groupsPerStream
	if s.isSmall() {
		grain = max(groups, 1)
	}
	return parallel.For(ctx, groups, grain, func(worker, lo, hi int) {
		if s.positions[worker] == nil {
			s.positions[worker] = memory.Make[int32](s.columns)
		}
		for ; lo < hi; lo += groupsPerStream {
			starts := r.starts[lo : min(lo+groupsPerStream, hi)+1]
			s.tradeInGroups(r.nodes, starts, s.positions[worker], stream(r.seed, trading, lo))
		}
	})
}

// tradeInGroups makes the leader of each group trade with each of its partners.
func (s *tradingSide) tradeInGroups(nodes []int32, starts []int, positions []int32, random *source) {
	// Rows lie far apart, and so do their positions. Prefetching lets the cache misses overlap.
	const (
		cachedPositions = 1 << 17 // 512 KiB, which a core's L2 cache holds
		prefetchNodes   = 4       // of the next group
		prefetchEdges   = 64      // of each of those
	)
	kernel.FetchRows(s.offsets, s.neighbors, nodes[starts[0]:starts[len(starts)-1]])
	for group, end := range starts[1:] {
		if len(positions) > cachedPositions && group+2 < len(starts) {
			for _, node := range nodes[end:min(end+prefetchNodes, starts[group+2])] {
				row := s.row(node)
				kernel.Fetch(positions, row[:min(prefetchEdges, len(row))])
			}
		}
		leader := nodes[starts[group]]
		row := s.row(leader)
		for i, neighbor := range row {
			positions[neighbor] = int32(i + 1)
		}
		for _, partner := range nodes[starts[group]+1 : end] {
			s.trade(leader, partner, positions, random)
		}
		for _, neighbor := range row {
			positions[neighbor] = 0
		}
	}
}

// trade shuffles between two nodes the neighbors that only one of them has, in time
// proportional to the partner's degree.
func (s *tradingSide) trade(leader, partner int32, positions []int32, random *source) {
	neighbors := s.neighbors
	leaderStart, leaderEnd := int(s.offsets[leader]), int(s.offsets[leader+1])
	start, end := int(s.offsets[partner]), int(s.offsets[partner+1])

	// Move the shared neighbors to the front of both rows.
	shared := 0
	for i := start; i < end; i++ {
		if neighbor := neighbors[i]; positions[neighbor] != 0 {
			position, displaced := positions[neighbor], neighbors[leaderStart+shared]
			neighbors[i], neighbors[start+shared] = neighbors[start+shared], neighbor
			neighbors[leaderStart+int(position)-1], neighbors[leaderStart+shared] = displaced, neighbor
			shared++
			positions[displaced], positions[neighbor] = position, int32(shared)
		}
	}

	// A Fisher–Yates shuffle of the rest of the partner's row followed by the rest of the
	// leader's, stopped once the partner's row is full.
	jump, leaderRest := leaderStart+shared-end, leaderEnd-leaderStart-shared
	for i := start + shared; i < end; i++ {
		j := i + random.below(end-i+leaderRest)
		inLeader := -indicator(j >= end) // a mask of all ones or none
		j += jump & inLeader
		given, taken := neighbors[i], neighbors[j]
		neighbors[i], neighbors[j] = taken, given
		positions[given], positions[taken] = int32((j-leaderStart+1)&inLeader), 0
	}
}

// transposeInto rewrites the other side's rows from these. They come out sorted: the first half
// of the nodes fills each row from its start, and the second half, on another core, from its end.
func (s *tradingSide) transposeInto(ctx context.Context, other *tradingSide) error {
	const nodesPerCheck = 1024 // between looks at the context
	middle, _ := slices.BinarySearch(s.offsets, int64(len(s.neighbors)/2))
	fill := func(half, first, stop, step int) {
		cursors, neighbors := other.cursors[half], other.neighbors
		copy(cursors, other.offsets[half:])
		for node := first; node != stop; node += step {
			if node%nodesPerCheck == 0 && ctx.Err() != nil {
				return
			}
			for _, neighbor := range s.row(int32(node)) {
				neighbors[cursors[neighbor]-int64(half)] = int32(node)
				cursors[neighbor] += int64(step)
			}
		}
	}
	grain := 1
	if s.isSmall() {
		grain = 2
	}
	return parallel.For(ctx, 2, grain, func(_, lo, hi int) {
		if lo == 0 {
			fill(0, 0, middle, 1)
		}
		if hi == 2 {
			fill(1, len(s.offsets)-2, middle-1, -1)
		}
	})
}
