package metric

import (
	"context"
	"math"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/wedge"
)

// CommonNeighbors returns P(m), the distribution of the number of common
// neighbors over all unordered pairs of top nodes. It includes m = 0, as the
// paper's Eq. 33 does; AtLeast(1) gives the pairs that share a neighbor.
func CommonNeighbors(ctx context.Context, g *bigraph.Graph, options Options) (Distribution, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	index := wedge.NewIndex(g, wedge.Query{Least: 2})
	counts, err := index.Histogram(ctx, options.budget(), options.Progress)
	switch {
	case err != nil:
		return nil, err
	case counts == nil:
		return sampleCommonNeighbors(ctx, g, index, options)
	}
	return fromCounts(counts), nil
}

func sampleCommonNeighbors(ctx context.Context, g *bigraph.Graph, index *wedge.Index,
	options Options,
) (Distribution, error) {
	sample := index.Sample(options.sampleBudget(), options.Seed)
	type batch struct {
		row   []int
		pairs []estimate // by m; at 0 are all the pairs with m ≥ 1
	}
	pairs := make([]estimate, 1)
	err := wedge.Sweep[batch]{
		Nodes: sample.Nodes, Stage: "sampling common neighbors", Progress: options.Progress,
		Gather: func(b *batch, row wedge.Row) {
			b.row = grown(b.row, g.Degree(int(row.Node))+2)
			counts, most := b.row, int32(1)
			single := index.Wedges(row.Node) // less the wedges of the pairs with m ≥ 2
			for _, m := range row.Common {
				counts[m]++
				most = max(most, m)
				single -= int(m)
			}
			counts[0], counts[1] = single+len(row.Common), single
			b.pairs = grown(b.pairs, int(most)+1)
			chance := sample.Chance(row.Node)
			for m, count := range counts[:most+1] {
				b.pairs[m].add(float64(count), chance)
				counts[m] = 0
			}
		},
		Emit: func(b *batch) error {
			pairs = grown(pairs, len(b.pairs))
			for m, e := range b.pairs {
				pairs[m].sum += e.sum
				pairs[m].variance += e.variance
			}
			b.pairs = b.pairs[:0]
			return nil
		},
	}.Run(ctx, index)
	if err != nil {
		return nil, err
	}
	var d Distribution
	for m, e := range pairs {
		count := int64(math.Round(e.sum))
		if n := int64(g.NumTop()); m == 0 {
			count = max(0, n*(n-1)/2-count)
		}
		if count > 0 || e.variance > 0 {
			d = append(d, Frequency{Value: m, Count: count, StdErr: e.stdErr()})
		}
	}
	return d.normalize(), nil
}

// An estimate is a sum over all nodes, made from those of a [wedge.Sample].
type estimate struct{ sum, variance float64 }

func (e *estimate) add(y, chance float64) {
	y /= chance
	e.sum += y
	e.variance += (1 - chance) * y * y
}

func (e estimate) stdErr() float64 { return math.Sqrt(e.variance) }
