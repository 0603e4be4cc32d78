package community

import (
	"cmp"
	"context"
	"math"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A network is one level of the Leiden algorithm. At the first level its nodes are the graph's top nodes and
// then its bottom nodes. At each later one a node is a group of those, and its inner edges are left out.
type network struct {
	arcs    [][]arc // each edge is listed at both its ends
	degrees []degree
	size    int // the number of arcs
}

type arc struct {
	to     int32
	weight float32 // above 0
}

// A degree is the weighted degree of a group's top nodes, and that of its bottom nodes.
type degree struct{ top, bottom float64 }

func (d degree) plus(e degree) degree  { return degree{d.top + e.top, d.bottom + e.bottom} }
func (d degree) minus(e degree) degree { return degree{d.top - e.top, d.bottom - e.bottom} }

// cross is m times the weight that is expected between two groups, by their degrees alone.
func (d degree) cross(e degree) float64 { return d.top*e.bottom + d.bottom*e.top }

func (n *network) nodes() int { return len(n.arcs) }

// arcGrain is about how many arcs a worker takes at a time: some 50 µs of work.
const arcGrain = 1 << 14

// grain is the number of nodes that have arcGrain arcs on average.
func (n *network) grain() int { return 1 + n.nodes()*arcGrain/(n.size+n.nodes()+1) }

// newNetwork copies the edges whose weight is above 0.
func newNetwork(ctx context.Context, g *bigraph.Graph) (*network, error) {
	nodes := g.NumTop() + g.NumBottom()
	if nodes > math.MaxInt32 {
		return nil, &fault.TooLargeError{What: "nodes", Size: float64(nodes), Limit: math.MaxInt32}
	}
	const bytesPerEdge, bytesPerNode = 48, 160 // the transpose, and three levels of arcs at once
	need := bytesPerEdge*float64(g.NumEdges()) + bytesPerNode*float64(nodes)
	if err := memory.Check("finding communities", need); err != nil {
		return nil, err
	}
	scale := 1.0 // a power of 2, so it changes no digit, that keeps sums of weights within a float32
	if g.Weighted() && g.TotalWeight() > 0 {
		scale = math.Ldexp(1, -math.Ilogb(g.TotalWeight()))
	}
	n := &network{arcs: make([][]arc, nodes), degrees: make([]degree, nodes), size: 2 * g.NumEdges()}
	topErr := n.addSide(ctx, g, bigraph.Top, scale)
	bottomErr := n.addSide(ctx, g.Transpose(), bigraph.Bottom, scale)
	return n, cmp.Or(topErr, bottomErr)
}

// addSide copies the rows of the view that has the given side on top.
func (n *network) addSide(ctx context.Context, view *bigraph.Graph, side bigraph.Side, scale float64) error {
	first, firstOpposite := 0, int32(view.NumTop())
	if side == bigraph.Bottom {
		first, firstOpposite = view.NumBottom(), 0
	}
	all, offsets := memory.Make[arc](view.NumEdges()), view.Rows().Offsets
	return parallel.For(ctx, view.NumTop(), n.grain(), func(_, lo, hi int) {
		for node := lo; node < hi; node++ {
			row, weights, sum := all[offsets[node]:offsets[node]], view.Weights(node), 0.0
			for i, neighbor := range view.Neighbors(node) {
				weight := float32(scale * float64(kernel.WeightAt(weights, i)))
				if weight > 0 {
					row = append(row, arc{firstOpposite + neighbor, weight})
					sum += float64(weight)
				}
			}
			n.arcs[first+node] = row
			if side == bigraph.Top {
				n.degrees[first+node].top = sum
			} else {
				n.degrees[first+node].bottom = sum
			}
		}
	})
}

// totals sums the degrees of each of so many groups.
func (n *network) totals(group []int32, groups int) []degree {
	totals := memory.Make[degree](groups)
	for node, d := range n.degrees {
		totals[group[node]] = totals[group[node]].plus(d)
	}
	return totals
}

// A tally sums the weights of some arcs by the group that they lead to. It is one worker's scratch space.
type tally struct {
	weights []float32 // by group; 0 between uses
	groups  []int32   // those met so far, in order, and room for all the others
	met     int
	arcs    []arc    // of the aggregate network, before they are copied out
	fetched int32    // keeps the compiler from dropping the loads that warm the cache
	_       [64]byte // keeps two workers' tallies off one cache line
}

func (t *tally) reserve(groups int) {
	if len(t.weights) < groups {
		t.weights, t.groups = memory.Make[float32](groups), make([]int32, groups+1)
	}
}

// visit returns nodes[at], for a caller that goes through them in order. Their rows lie far apart, so it
// loads a block of rows at a time, which lets the cache misses overlap.
func (t *tally) visit(n *network, nodes []int32, at int64) int32 {
	const block = 64
	if at%block == 0 {
		fetched := t.fetched
		for _, node := range nodes[at:min(at+block, int64(len(nodes)))] {
			if row := n.arcs[node]; len(row) > 0 {
				fetched += row[0].to + row[len(row)-1].to
			}
		}
		t.fetched = fetched
	}
	return nodes[at]
}

// add is the inner loop of every step. It always stores the group and only sometimes counts it, as a
// branch on whether the group is new would often be mispredicted.
func (t *tally) add(arcs []arc, group []int32) {
	weights, groups, met := t.weights, t.groups, t.met
	for _, a := range arcs {
		g := group[a.to]
		sum := weights[g]
		groups[met] = g
		met += int((math.Float32bits(sum) - 1) >> 31) // 1 if sum is 0
		weights[g] = sum + a.weight
	}
	t.met = met
}

// drain lists the groups that were met. The caller must take the weight of each.
func (t *tally) drain() []int32 {
	met := t.met
	t.met = 0
	return t.groups[:met]
}

// take returns the weight of a group, and sets it back to 0.
func (t *tally) take(group int32) float32 {
	weight := t.weights[group]
	t.weights[group] = 0
	return weight
}
