package community

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/progress"
)

// A solution is a community for each node of a network, with the modularity at the search's resolution.
type solution struct {
	labels  []int32
	quality float64
}

// A search is one run of the algorithm. Once its context is done, its steps return at once.
type search struct {
	ctx       context.Context
	total     float64 // m, the weight of all edges
	penalty   float64 // the resolution over m
	tolerance float64 // in Q
	rng       *rand.Rand
	tallies   []tally           // by worker
	levels    *progress.Counter // nil for none
}

func newSearch(ctx context.Context, n *network, resolution float64, seed uint64, restart int) *search {
	total := 0.0
	for _, d := range n.degrees {
		total += d.top
	}
	total = cmp.Or(total, 1)
	return &search{
		ctx: ctx, total: total, penalty: resolution / total,
		tolerance: min(tolerancePerArc*float64(n.size+1), loosestTolerance),
		rng:       rand.New(rand.NewPCG(seed, uint64(restart))),
		tallies:   parallel.PerWorker[tally](),
	}
}

// run is one restart. The first begins with every node alone. Greedy moves from there end in few places, so each
// later one deals the nodes at random into a few communities, as Beckett's DIRTLPAwb+ does (R. Soc. Open
// Sci. 3, 140536).
func (s *search) run(n *network, restart int) solution {
	communities := identity(n.nodes())
	if restart == 0 || n.nodes() == 0 {
		return s.polish(n, s.iterate(n, communities, n.size/earlyShrinkage))
	}
	count := 1 + s.rng.Int32N(int32(math.Sqrt(float64(n.nodes()))))
	for node := range communities {
		communities[node] = s.rng.Int32N(count)
	}
	return s.converge(n, communities)
}

// Merging is easier than splitting. So the first iteration from single nodes multiplies the resolution by
// earlyResolution, until aggregation has cut the arcs by earlyShrinkage. Of factors from 1 to 6, those of
// 1.5 and 2 gave the highest Q on gowalla, and 1.5 took less time.
const (
	earlyResolution = 1.5
	earlyShrinkage  = 4
)

// converge iterates from the given communities until that gains little.
func (s *search) converge(n *network, communities []int32) solution {
	return s.polish(n, s.iterate(n, communities, math.MaxInt))
}

func (s *search) polish(n *network, current solution) solution {
	for s.ctx.Err() == nil {
		before := current.quality
		current = s.iterate(n, current.labels, math.MaxInt)
		if current.quality-before < s.tolerance {
			break
		}
	}
	return current
}

// iterate is one iteration. At each level it moves nodes between communities, cuts each community into
// connected groups, and makes the groups the nodes of the next level. It overwrites communities.
// A level of more than earlyArcs arcs has the early resolution.
func (s *search) iterate(n *network, communities []int32, earlyArcs int) solution {
	labels := identity(n.nodes()) // each first node's node at the present level
	for {
		penalty := s.penalty
		if n.size > earlyArcs {
			penalty *= earlyResolution
		}
		s.moveNodes(n, communities, penalty)
		groups := s.refine(n, communities, penalty)
		if s.levels != nil {
			s.levels.Add(1)
		}
		count := numberByAppearance(groups)
		if count == n.nodes() || s.ctx.Err() != nil {
			// No two nodes gain by being together, so each is a community, and it is connected.
			return solution{labels, s.qualityOfSingletons(n)}
		}
		for node, label := range labels {
			labels[node] = groups[label]
		}
		n, communities = s.aggregate(n, groups, count), inherit(communities, groups, count)
	}
}

// inherit gives each group the community of its nodes.
func inherit(communities, groups []int32, count int) []int32 {
	inherited := memory.Make[int32](count)
	for node, group := range groups {
		inherited[group] = communities[node]
	}
	numberByAppearance(inherited)
	return inherited
}

func (s *search) qualityOfSingletons(n *network) float64 {
	inner := s.total
	for node, d := range n.degrees {
		for _, a := range n.arcs[node] {
			inner -= float64(a.weight) / 2
		}
		inner -= s.penalty * d.top * d.bottom
	}
	return inner / s.total
}

// shuffled lists n nodes in random order. On a large network it keeps short runs of them together, since
// their arcs lie together in memory.
func (s *search) shuffled(n int) []int32 {
	const runs = 1 << 12
	length := 1 + n/runs
	order := make([]int32, 0, n)
	for _, run := range s.rng.Perm(parallel.Chunks(n, length)) {
		for node := run * length; node < min(n, (run+1)*length); node++ {
			order = append(order, int32(node))
		}
	}
	return order
}
