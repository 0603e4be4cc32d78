package centrality

import (
	"context"
	"math/bits"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// Closeness is the least sum of distances that a node of its side could have, over the node's own sum
// (Borgatti and Everett). With n nodes on its side and m on the other, the least is m + 2(n − 1).
//
// Distances, n and m are those within the node's component. The score is then multiplied by the
// share of the other nodes that it can reach (Wasserman and Faust), so small components rank low.
func Closeness(ctx context.Context, g *bigraph.Graph, options PathOptions) (Scores, error) {
	const stepsPerUnit = 25.0 / batchSources // a batch takes from 15, on DBLP, to 40, on Gowalla
	p, err := newPathGraph(g)
	if err != nil {
		return Scores{}, err
	}
	sources, err := p.pickSources(options, stepsPerUnit)
	if err != nil {
		return Scores{}, err
	}
	const bytesPerNode = 3*8*batchWords + 28
	err = memory.Check("finding closeness", bytesPerNode*float64(len(p.original))*float64(parallel.Workers()))
	if err != nil {
		return Scores{}, err
	}
	// Sources of one side reach the same side at each level, which halves the nodes to visit.
	slices.SortStableFunc(sources, func(a, b int32) int { return int(p.side(a)) - int(p.side(b)) })

	searches := parallel.PerWorker[*multiSearch]()
	done := options.Progress.Counter("finding distances", len(sources))
	err = parallel.For(ctx, len(sources), batchSources, func(worker, lo, hi int) {
		if searches[worker] == nil {
			searches[worker] = newMultiSearch(p)
		}
		searches[worker].run(ctx, sources[lo:hi])
		done.Add(hi - lo)
	})
	if err != nil {
		return Scores{}, err
	}
	searches = slices.DeleteFunc(searches, func(s *multiSearch) bool { return s == nil })
	return p.scores(func(c component, node int32) (float64, float64) {
		if c.size() == 1 {
			return 0, 0
		}
		var sum, squares uint64 // whole numbers, so the order of the workers does not matter
		for _, s := range searches {
			sum += s.sums[node]
			squares += s.squares[node]
		}
		total, stdErr := c.estimate(float64(sum), float64(squares))
		ownSide := c.tops
		if p.side(node) == bigraph.Bottom {
			ownSide = c.size() - c.tops
		}
		least := float64(c.size() + ownSide - 2)
		total = max(total, least) // which only an estimate can fall below
		score := least / total * float64(c.size()-1) / float64(len(p.original)-1)
		return score, score * stdErr / total
	}), nil
}

// A sourceSet has a bit for each source of a batch.
type sourceSet [batchWords]uint64

const (
	batchWords   = 4 // the loops below spell them out
	batchSources = 64 * batchWords
)

// A multiSearch runs the breadth-first searches of a batch of sources as one, with a bit for each
// (Then et al., The More the Merrier). Distances are symmetric, so it adds them up at the nodes reached.
type multiSearch struct {
	*pathGraph
	seen, arriving []sourceSet // by node: the sources that have reached it, and those that reach it at this level
	frontier       []sourceSet // for each node of the level
	level, touched []int32
	reached        []int32
	sums, squares  []uint64 // of each node's distances from the sources so far
}

func newMultiSearch(p *pathGraph) *multiSearch {
	n := len(p.original)
	return &multiSearch{
		pathGraph: p, seen: memory.Make[sourceSet](n), arriving: memory.Make[sourceSet](n),
		touched: make([]int32, n+1), sums: make([]uint64, n), squares: make([]uint64, n),
	}
}

func (s *multiSearch) run(ctx context.Context, sources []int32) {
	for i, source := range sources {
		s.arriving[source][i/64] = 1 << (i % 64)
	}
	s.settle(sources, 0)
	for distance := uint64(1); len(s.level) > 0 && ctx.Err() == nil; distance++ {
		touched := 0
		for i, node := range s.level {
			touched = spread(s.arriving, &s.frontier[i], s.row(node), s.touched, touched)
		}
		s.settle(s.touched[:touched], distance)
	}
	for _, node := range s.reached {
		s.seen[node] = sourceSet{}
	}
	s.reached = s.reached[:0]
}

// spread adds a set to what arrives at some nodes. It lists in touched, from position n, the
// nodes at which nothing had arrived, and returns the new length of that list.
//
//go:noinline
func spread(arriving []sourceSet, set *sourceSet, nodes, touched []int32, n int) int {
	a, b, c, d := set[0], set[1], set[2], set[3]
	for _, node := range nodes {
		to := &arriving[node]
		touched[n] = node
		n += indicator(to[0]|to[1]|to[2]|to[3] == 0)
		to[0], to[1], to[2], to[3] = to[0]|a, to[1]|b, to[2]|c, to[3]|d
	}
	return n
}

// settle makes the next level of the nodes that some source reaches for the first time.
func (s *multiSearch) settle(touched []int32, distance uint64) {
	s.level, s.frontier = s.level[:0], s.frontier[:0]
	for _, node := range touched {
		fresh, seen, count := s.arriving[node], &s.seen[node], 0
		s.arriving[node] = sourceSet{}
		if seen[0]|seen[1]|seen[2]|seen[3] == 0 {
			s.reached = append(s.reached, node)
		}
		for word := range fresh {
			fresh[word] &^= seen[word]
			seen[word] |= fresh[word]
			count += bits.OnesCount64(fresh[word])
		}
		if count > 0 {
			s.sums[node] += uint64(count) * distance
			s.squares[node] += uint64(count) * distance * distance
			s.level, s.frontier = append(s.level, node), append(s.frontier, fresh)
		}
	}
}
