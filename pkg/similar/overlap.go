package similar

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/neighbors"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// These were chosen by the measure of bench/similar, on other held-out users than it reports on.
const (
	// Shrinkage favors popular nodes, and a small graph has counts too small to outweigh much of it.
	mostShrinkage     = 100
	nodesPerShrinkage = 30
	fewEdges          = 20       // a node with this many gives its indirect matches half their weight
	enoughEdges       = 4        // a candidate with this many has full evidence
	traceShare        = 1.0 / 30 // an edge that weighs this share of a heavy one counts half
	heavyQuantile     = 0.9      // of the weights: a heavy one
)

// At fullDensity, that an edge exists says little, and no overlap is a matter of luck. The
// settings move with the density towards a plain cosine of the weights, which they reach there.
const fullDensity = 0.5

// overlap scores the top nodes of a graph against each other, by the direct term of [Index].
type overlap struct {
	forward, backward bigraph.Rows // by top node and by bottom node, with saturated weights
	votes             []float32    // by bottom node: what sharing it is worth
	norms             []float32    // by top node: √cᵢᵢ
	degrees           []uint8      // by top node, up to enoughEdges
	shrinkage         float32      // h
	sparseness        float32      // from 1 for an empty graph to 0 at fullDensity

	sums     *neighbors.Pool
	dense    *neighbors.Dense // nil unless it is faster than walking
	skybands sync.Map         // skybandKey → func() []int32
}

func newOverlap(g *bigraph.Graph) *overlap {
	g = g.Positive()
	tops, bottoms, edges := linked(g), linked(g.Transpose()), float64(g.NumEdges())
	sparseness := max(0, 1-edges/max(1, tops*bottoms)/fullDensity)
	o := &overlap{
		forward: g.Rows(), backward: g.Transpose().Rows(), sparseness: float32(sparseness),
		shrinkage: float32(sparseness * min(mostShrinkage, bottoms/nodesPerShrinkage)),
	}
	if g.Weighted() && edges > 0 {
		saturate := newSaturation(o.forward.Weights, math.Pow(traceShare, sparseness))
		o.forward.Weights, o.backward.Weights = saturate(o.forward.Weights), saturate(o.backward.Weights)
	}
	meanDegree := edges / max(1, bottoms)
	o.votes = make([]float32, g.NumBottom())
	wedges := 0.0
	for bottom := range o.votes {
		degree := float64(g.Transpose().Degree(bottom))
		o.votes[bottom] = float32(math.Sqrt(2 * meanDegree / (degree + meanDegree)))
		wedges += degree * degree
	}
	o.measure(g)
	o.sums, o.dense = neighbors.NewPool(g.NumTop()), neighbors.NewDense(g, o.forward.Weights, o.votes, wedges)
	return o
}

// linked counts the top nodes that have an edge.
func linked(g *bigraph.Graph) (count float64) {
	for top := range g.NumTop() {
		if g.Degree(top) > 0 {
			count++
		}
	}
	return count
}

// newSaturation returns the map w ↦ w/(w + half) of BM25, where half is a share of a
// heavy weight, scaled so that the heavy weight becomes 1. No single weight can then outvote the rest.
func newSaturation(weights []float32, share float64) func([]float32) []float32 {
	const (
		sampleSize = 4096 // gives a quantile to within about 0.01
		least      = 1e-6 // so that no product of two weights and a vote underflows to 0
	)
	var sample []float32
	for i := 0; i < len(weights); i += len(weights)/sampleSize + 1 {
		sample = append(sample, weights[i])
	}
	slices.Sort(sample)
	half := share * float64(sample[int(heavyQuantile*float64(len(sample)))])
	scale := 1 + share
	return func(weights []float32) []float32 {
		saturated := make([]float32, len(weights))
		parallel.Do(len(weights), 1<<15, func(_, lo, hi int) {
			for i, weight := range weights[lo:hi] {
				saturated[lo+i] = max(least, float32(scale*float64(weight)/(float64(weight)+half)))
			}
		})
		return saturated
	}
}

// measure fills in all that goes by top node.
func (o *overlap) measure(g *bigraph.Graph) {
	o.norms, o.degrees = make([]float32, g.NumTop()), make([]uint8, g.NumTop())
	parallel.Do(g.NumTop(), 1<<11, func(_, lo, hi int) {
		for top := lo; top < hi; top++ {
			bottoms, weights := rowOf(o.forward, int32(top))
			var size float32
			for e, bottom := range bottoms {
				weight := kernel.WeightAt(weights, e)
				size += o.votes[bottom] * weight * weight
			}
			o.norms[top] = float32(math.Sqrt(float64(size)))
			o.degrees[top] = uint8(min(len(bottoms), enoughEdges))
		}
	})
}

func rowOf(rows bigraph.Rows, node int32) (nodes []int32, weights []float32) {
	lo, hi := rows.Offsets[node], rows.Offsets[node+1]
	if rows.Weights != nil {
		weights = rows.Weights[lo:hi]
	}
	return rows.Neighbors[lo:hi], weights
}

// steps is the work of finding a node's overlaps.
func (o *overlap) steps(node int32) float64 {
	if o.dense != nil {
		return o.dense.Steps()
	}
	_, steps := o.hubOf(node)
	return float64(steps)
}

// eachNearest calls use, on all cores, with the n best direct matches of nodes[i].
func (o *overlap) eachNearest(ctx context.Context, nodes []int32, n int, use func(i int, nearest matches)) error {
	choose := func(i int, sum *neighbors.Sum) { use(i, o.nearest(sum, nodes[i], n)) }
	if o.dense != nil {
		return o.dense.Each(ctx, nodes, o.sums, choose)
	}
	return o.sums.Each(ctx, len(nodes), func(i int, sum *neighbors.Sum) {
		o.walk(sum, nodes[i], n)
		choose(i, sum)
	})
}

// walk adds up a node's overlaps with all the nodes that could be among its n best.
func (o *overlap) walk(sum *neighbors.Sum, node int32, n int) {
	bottoms, weights := rowOf(o.forward, node)
	hub, _ := o.hubOf(node)
	for e, bottom := range bottoms {
		if e != hub {
			others, theirWeights := rowOf(o.backward, bottom)
			sum.AddRow(o.votes[bottom]*kernel.WeightAt(weights, e), others, theirWeights)
		}
	}
	if hub != noHub {
		o.addHub(sum, bottoms[hub], o.votes[bottoms[hub]]*kernel.WeightAt(weights, hub), n)
	}
}

// nearest turns a node's overlaps into its direct scores, and returns the n best.
func (o *overlap) nearest(sum *neighbors.Sum, node int32, n int) matches {
	// A candidate needs more edges of its own the more this node has.
	bottoms, _ := rowOf(o.forward, node)
	needed := min(math.Sqrt(float64(len(bottoms))), enoughEdges)
	norm := o.norms[node]
	itself := norm * norm / (norm*norm + o.shrinkage)
	var scales [enoughEdges + 1]float32
	for degree := range scales {
		evidence := float32(min(1, float64(degree)/needed))
		scales[degree] = evidence * evidence / itself
	}
	for _, other := range sum.Nodes() {
		scale := scales[o.degrees[other]] / (norm*o.norms[other] + o.shrinkage)
		sum.Set(other, scale*sum.At(other))
	}
	sum.Hide(node)
	return sum.Largest(nil, n)
}

// matches are a node's best direct matches, best first.
type matches []neighbors.Entry

// passedOn returns those that take part in the second step.
func (m matches) passedOn() matches { return m[:min(passedCount, len(m))] }

func (m matches) total() (sum float32) {
	for _, match := range m {
		sum += match.Value
	}
	return sum
}

// indirect is λ, the weight of a node's indirect matches. The fewer edges it has, the less its own say.
func (o *overlap) indirect(node int32) float32 {
	bottoms, _ := rowOf(o.forward, node)
	return o.sparseness * fewEdges / float32(fewEdges+len(bottoms))
}
