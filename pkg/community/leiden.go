package community

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/progress"
)

// LeidenOptions are the settings of [Leiden]. The zero value is the default.
type LeidenOptions struct {
	// Resolution multiplies the expected weight in the modularity that is maximized.
	// Above 1 it gives more and smaller communities. 0 means 1.
	Resolution float64
	// Restarts is the number of independent searches, whose results are combined. With 0 it is
	// chosen by the size of the graph: 200 up to 700 edges, and falling to 1 at 7,000.
	Restarts int
	Seed     uint64
	Progress progress.Func // nil for none
}

const (
	// By default there are (singleSearchEdges/edges)² restarts, up to mostRestarts. That is at most 0.2 s of work.
	singleSearchEdges = 10_000
	mostRestarts      = 200

	// A search stops once an iteration raises Q by less than tolerancePerArc × arcs, or by less than
	// loosestTolerance. So a small graph is searched to the end, and a large one while it pays.
	tolerancePerArc  = 1e-8
	loosestTolerance = 4e-3

	rounding = 1e-7 // in Q, from weights summed in float32
)

// Leiden finds communities of high modularity, as [Modularity] defines it, with the algorithm of Traag,
// Waltman and van Eck (Sci. Rep. 9, 5233). It uses the weights. Every community is connected, and a node
// with no edge of a weight above 0 is a community of its own.
func Leiden(ctx context.Context, g *bigraph.Graph, options LeidenOptions) (*Partition, error) {
	resolution := cmp.Or(options.Resolution, 1)
	if !(resolution > 0) || math.IsInf(resolution, 1) {
		return nil, fault.Errorf("%v must be a finite number above 0", fault.Setting{Option: "Resolution"})
	}
	if options.Restarts < 0 {
		return nil, fault.Errorf("%v cannot be negative", fault.Setting{Option: "Restarts"})
	}
	first, err := newNetwork(ctx, g)
	if err != nil {
		return nil, err
	}
	restarts := cmp.Or(options.Restarts, defaultRestarts(g))
	best := bestOfRestarts(ctx, first, resolution, restarts, options)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if best.quality < rounding && resolution <= 1 {
		// Every grouping ties at 0, as in a star or a complete graph, and then nothing should be cut apart.
		components := g.FilterEdges(func(_ int, edge bigraph.Edge) bool { return edge.Weight > 0 }).Components()
		best.labels = slices.Concat(components.Top, components.Bottom)
	}
	return newPartition(g, best.labels), nil
}

func defaultRestarts(g *bigraph.Graph) int {
	ratio := singleSearchEdges / float64(g.NumEdges()+1)
	return int(min(max(1, ratio*ratio), mostRestarts))
}

// bestOfRestarts runs independent searches, and crosses the result of each with the best so far.
func bestOfRestarts(ctx context.Context, n *network, resolution float64, restarts int, options LeidenOptions) solution {
	const parallelArcs = 1 << 22 // a larger network keeps all cores busy, and its searches take much memory
	atOnce := mostRestarts
	if n.size > parallelArcs {
		atOnce = 1
	}
	levels := options.Progress.Counter("finding communities", 0) // their number is not known ahead
	best := solution{quality: math.Inf(-1)}
	crosser := newSearch(ctx, n, resolution, options.Seed, restarts)
	for first := 0; first < restarts && ctx.Err() == nil; first += atOnce {
		found := make([]solution, min(atOnce, restarts-first))
		_ = parallel.For(ctx, len(found), 1, func(_, i, _ int) {
			s := newSearch(ctx, n, resolution, options.Seed, first+i)
			s.levels = levels
			found[i] = s.run(n, first+i)
		})
		for i := 0; i < len(found) && ctx.Err() == nil; i++ {
			best = crosser.cross(n, best, found[i])
		}
	}
	return best
}

// cross returns a solution at least as good as either. The nodes that both put together become one node of a
// much smaller network, on which whole pieces can change community (Ovelgönne and Geyer-Schulz's core groups).
func (s *search) cross(n *network, a, b solution) solution {
	if b.quality > a.quality {
		a, b = b, a
	}
	if b.labels == nil {
		return a
	}
	pairs := make([]int64, n.nodes())
	for node := range pairs {
		pairs[node] = int64(a.labels[node])<<32 | int64(b.labels[node])
	}
	groups, count := numberLabels(pairs)
	cores := s.aggregate(n, groups, count)
	best := a
	starts := [][]int32{identity(count), inherit(a.labels, groups, count), inherit(b.labels, groups, count)}
	for _, start := range starts {
		crossed := s.converge(cores, start)
		if crossed.quality < best.quality+rounding {
			continue
		}
		labels := make([]int32, n.nodes())
		for node, group := range groups {
			labels[node] = crossed.labels[group]
		}
		best = s.converge(n, labels) // a core group need not be connected, and this makes the communities so
	}
	return best
}
