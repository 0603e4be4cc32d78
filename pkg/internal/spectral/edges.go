package spectral

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/cluster"
	"github.com/twomode-go/twomode/pkg/internal/collective"
	"github.com/twomode-go/twomode/pkg/internal/forest"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph"
)

// edges are one rank's view of a graph. Every rank holds all the arrays that go by
// node, and reads only the edges of its own rows.
type edges struct {
	graph  *bigraph.Graph
	team   cluster.Team
	starts [2][]int     // by side, the first node that each rank owns
	rows   bigraph.Rows // those of the rank's own top nodes
	// weigh, if not nil, has replaced the graph's weights in rows.
	weigh func(bigraph.Edge) float32

	preparing sync.Mutex
	prepared  *linalg.Stream
	dense     [2]linalg.Matrix // by the side of the rows
}

func newEdges(g *bigraph.Graph, team cluster.Team) *edges {
	e := &edges{graph: g, team: team, rows: g.Rows()}
	e.starts[bigraph.Top] = collective.Divide(team, e.rows.Offsets)
	for rank := range team.Size() + 1 {
		e.starts[bigraph.Bottom] = append(e.starts[bigraph.Bottom], g.NumBottom()*rank/team.Size())
	}
	if team.Size() == 1 {
		return e
	}
	own := e.owned(bigraph.Top)
	first, end := e.rows.Offsets[own.lo], e.rows.Offsets[own.hi]
	offsets := slices.Clone(e.rows.Offsets[own.lo : own.hi+1])
	e.rows = bigraph.Rows{Offsets: offsets, Neighbors: e.rows.Neighbors[first:end]}
	for i := range e.rows.Offsets {
		e.rows.Offsets[i] -= first
	}
	if g.Weighted() {
		e.rows.Weights = g.Rows().Weights[first:end]
	}
	return e
}

// A run is the nodes of one side from lo up to hi.
type run struct{ lo, hi int }

func (r run) len() int                      { return r.hi - r.lo }
func (r run) of(values []float32) []float32 { return values[r.lo:r.hi] }

func (e *edges) owned(side bigraph.Side) run {
	return run{e.starts[side][e.team.Rank()], e.starts[side][e.team.Rank()+1]}
}

// eachRow visits the rank's own rows, until ctx is done.
func (e *edges) eachRow(ctx context.Context, visit func(top int, bottoms []int32, weights []float32)) {
	own := e.owned(bigraph.Top)
	for top := own.lo; top < own.hi && (top%64 != 0 || ctx.Err() == nil); top++ {
		visit(top, e.graph.Neighbors(top), e.graph.Weights(top))
	}
}

// A weightRange has the least weight above 0 and the greatest, which are 1 if there is none.
type weightRange struct {
	least, most float32
	zeros       bool
}

func (e *edges) weightRange(ctx context.Context) weightRange {
	if !e.graph.Weighted() {
		return weightRange{least: 1, most: 1}
	}
	// Floats that are not negative are ordered as their bits. Subtracting 1 wraps the bits
	// of 0 around to the greatest value, so that a minimum skips them without a branch.
	lowest, lowestAbove0, highest := uint32(math.MaxUint32), math.Float32bits(math.MaxFloat32), uint32(0)
	e.eachRow(ctx, func(_ int, _ []int32, weights []float32) {
		a, b, c := lowest, lowestAbove0-1, highest
		for _, weight := range weights {
			bits := math.Float32bits(weight) &^ (1 << 31)
			a, b, c = min(a, bits), min(b, bits-1), max(c, bits)
		}
		lowest, lowestAbove0, highest = a, b+1, c
	})
	found := []float64{ // the minima are negated, so that one maximum over the ranks serves all three
		-float64(lowest), -float64(math.Float32frombits(lowestAbove0)), float64(math.Float32frombits(highest)),
	}
	e.team.Reduce(cluster.Max, found)
	if found[2] == 0 {
		return weightRange{1, 1, true}
	}
	return weightRange{float32(-found[1]), float32(found[2]), found[0] == 0}
}

// degrees sums the weights of each node, counting none as under least.
func (e *edges) degrees(ctx context.Context, least float32) (ofTops, ofBottoms []float64) {
	all := memory.Make[float64](e.graph.NumTop() + e.graph.NumBottom())
	ofTops, ofBottoms = all[:e.graph.NumTop()], all[e.graph.NumTop():]
	e.eachRow(ctx, func(top int, bottoms []int32, weights []float32) {
		sum := 0.0
		for i, bottom := range bottoms {
			weight := float64(least)
			if weights != nil && weights[i] != 0 {
				weight = float64(weights[i])
			}
			sum, ofBottoms[bottom] = sum+weight, ofBottoms[bottom]+weight
		}
		ofTops[top] = sum
	})
	e.team.Reduce(cluster.Sum, all)
	return ofTops, ofBottoms
}

// reweighted returns the edges of a weighted graph with the weights that weigh gives.
func (e *edges) reweighted(weigh func(bigraph.Edge) float32) *edges {
	if e.team.Size() == 1 {
		return newEdges(e.graph.Reweighted(weigh), e.team)
	}
	r := newEdges(e.graph, e.team)
	r.weigh, r.rows.Weights = weigh, make([]float32, 0, len(r.rows.Neighbors))
	e.eachRow(context.Background(), func(top int, bottoms []int32, weights []float32) {
		for i, bottom := range bottoms {
			edge := bigraph.Edge{Top: top, Bottom: int(bottom), Weight: weights[i]}
			r.rows.Weights = append(r.rows.Weights, weigh(edge))
		}
	})
	return r
}

// among copies the edges among some nodes, for this rank to work on alone.
func (e *edges) among(tops, bottoms []int32) *edges {
	g := e.graph.Subgraph(tops, bottoms)
	if e.weigh != nil {
		g = g.Reweighted(func(edge bigraph.Edge) float32 {
			edge.Top, edge.Bottom = int(tops[edge.Top]), int(bottoms[edge.Bottom])
			return e.weigh(edge)
		})
	}
	return newEdges(g, cluster.Alone)
}

// components joins nodes by the rank's own edges. Then each node is joined to the
// lowest root that any rank has for it, until all have the same.
func (e *edges) components(ctx context.Context) (*bigraph.Components, error) {
	trees := forest.New(e.graph.NumTop(), e.graph.NumBottom())
	e.eachRow(ctx, func(top int, bottoms []int32, _ []float32) { trees.Join(top, bottoms) })
	for differ := e.team.Size() > 1; differ && ctx.Err() == nil; {
		roots := trees.Roots()
		negated, anyDiffers := make([]float64, len(roots)), []float64{0}
		for node, root := range roots {
			negated[node] = -float64(root)
		}
		e.team.Reduce(cluster.Max, negated)
		if ctx.Err() != nil {
			break
		}
		for node, lowest := range negated {
			if uint32(-lowest) != roots[node] {
				trees.Unite(uint32(node), uint32(-lowest))
				anyDiffers[0] = 1
			}
		}
		e.team.Reduce(cluster.Max, anyDiffers)
		differ = anyDiffers[0] > 0
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return rawgraph.Components(e.graph, trees.Roots()), nil
}
