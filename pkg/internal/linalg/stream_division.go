package linalg

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A division shares the columns of a transposed product among the threads.
type division struct {
	parts     []columnRange
	revisions int // how many divisions came before it
}

// A columnRange is one thread's part.
type columnRange struct {
	lo, hi int
	edges  int
	hubs   []int32 // its columns that are too long to be summed in one go
	ends   []uint8 // by span: how many edges lie in this range and before it
}

// divideByEdges gives each thread as many edges, and at least a few of a typical row.
func (s *Stream) divideByEdges(ctx context.Context) error {
	const leastEdges = 4
	edges := len(s.rows.Neighbors)
	typicalSpan := min(maxSpan, edges/len(s.rows.Offsets))
	threads := min(parallel.Workers(), max(2, typicalSpan/leastEdges))
	whole := columnRange{hi: len(s.degrees), edges: edges}
	return s.divide(ctx, &division{parts: make([]columnRange, threads)}, []columnRange{whole}, []float64{1})
}

// rebalance divides the columns again if the threads took unequal times. An edge of a rare column
// misses the cache, and how much more that costs depends on the machine.
func (s *Stream) rebalance(ctx context.Context, old *division, seconds []float64) error {
	const (
		tolerated     = 1.04 // the slowest thread's time over the mean
		mostRevisions = 8    // each costs about a tenth of a product, and noise alone could call for more
	)
	mean := floats.Sum(seconds) / float64(len(seconds))
	if slices.Max(seconds) <= tolerated*mean || old.revisions == mostRevisions {
		return nil
	}
	revised := &division{parts: make([]columnRange, len(old.parts)), revisions: old.revisions + 1}
	return s.divide(ctx, revised, old.parts, seconds)
}

// divide fills in d and puts it to use. Its parts cost alike, if each old range's cost is spread evenly over its edges.
func (s *Stream) divide(ctx context.Context, d *division, old []columnRange, costs []float64) error {
	share := floats.Sum(costs) / float64(len(d.parts))
	last, spent := len(d.parts)-1, 0.0
	for i, from := range old {
		for column := from.lo; column < from.hi; column++ {
			degree := int(s.degrees[column])
			part := &d.parts[min(int(spent/share), last)]
			part.hi = column + 1
			part.edges += degree
			if degree > hubDegree {
				part.hubs = append(part.hubs, int32(column))
			}
			spent += costs[i] * float64(degree) / float64(max(1, from.edges))
		}
	}
	end := 0
	for i := range d.parts {
		part := &d.parts[i]
		part.lo, part.hi = end, max(end, part.hi) // a hub may leave the next part empty
		part.ends = make([]uint8, len(s.spans))
		end = part.hi
	}
	err := parallel.For(ctx, len(s.spans), batchSpans, func(_, lo, hi int) {
		for at := lo; at < hi; at++ {
			columns := s.rows.Neighbors[s.spans[at].Start:][:s.spans[at].Count]
			for _, part := range d.parts[:last] {
				count, _ := slices.BinarySearch(columns, int32(part.hi))
				part.ends[at] = uint8(count)
			}
			d.parts[last].ends[at] = uint8(len(columns))
		}
	})
	if err == nil {
		s.division.Store(d)
	}
	return err
}
