package ranking

import (
	"context"
	"slices"
	"sync"

	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

const (
	// bucketWidth nodes fill whole cache lines, and do not map a column to one cache set.
	bucketWidth = 240
	// listsAtOnce share one matrix product with a bucket.
	listsAtOnce = 256
	// leastSearched lists repay sorting the vectors by length, as measured beside a scan.
	leastSearched = 128
	// hiddenCost is how many nodes a scan scores in the time that a search passes over a hidden one.
	hiddenCost = 16
	// roundingMargin keeps the bound on a dot product true in float32.
	roundingMargin = 1.001
)

// A bucket is some nodes whose vectors are about equally long.
type bucket struct {
	nodes   []int32
	columns func() linalg.Matrix // their vectors, copied on first use
	longest float64              // of these vectors and all in later buckets
}

func bucketsOf(vectors linalg.Matrix) []bucket {
	lengths := make([]float32, vectors.Rows)
	linalg.ForRows(vectors, func(lo, hi int) {
		for node := lo; node < hi; node++ {
			lengths[node] = float32(linalg.Norm(vectors.Row(node)))
		}
	})
	var buckets []bucket
	for nodes := range slices.Chunk(Order(lengths), bucketWidth) {
		columns := sync.OnceValue(func() linalg.Matrix { return linalg.Transposed(linalg.Pick(vectors, nodes)) })
		buckets = append(buckets, bucket{nodes, columns, float64(lengths[nodes[0]])})
	}
	return buckets
}

// tooShort reports whether no node from this bucket on can enter the list of a vector of this length.
func (b *bucket) tooShort(list *Shortlist, length float64) bool {
	if b.longest == 0 { // all that are left score 0, and come in node order
		return !list.admits(KeyOf(b.nodes[0], 0))
	}
	return length*b.longest <= float64(list.threshold)
}

// Search fills lists by the dot products of each node's own vector with the others, and
// returns the lists that a scan fills faster. It is exact, and meets the other vectors
// longest first. As u·v ≤ ‖u‖‖v‖, a list is finished once the rest are too short to enter it.
func (b Batch) Search(ctx context.Context, own, others linalg.Matrix) (rest Batch, err error) {
	searched, rest := b.Partition(func(i int) bool { return hiddenCost*len(b.Lists[i].hidden) < b.Length })
	if len(searched.Nodes) < leastSearched {
		return b, nil
	}
	buckets := bucketsOf(others)
	return rest, parallel.For(ctx, len(searched.Nodes), listsAtOnce, func(_, lo, hi int) {
		search(ctx, linalg.Pick(own, searched.Nodes[lo:hi]), slices.Clone(searched.Lists[lo:hi]), buckets)
		b.Done.Add(hi - lo)
	})
}

// search fills a list for each row of vectors. It overwrites both vectors and the slice of lists.
func search(ctx context.Context, vectors linalg.Matrix, lists []*Shortlist, buckets []bucket) {
	lengths := make([]float64, len(lists))
	for i := range lengths {
		lengths[i] = roundingMargin * linalg.Norm(vectors.Row(i))
	}
	buffer := make([]float32, len(lists)*bucketWidth)
	for _, bucket := range buckets {
		for i := len(lists) - 1; i >= 0; i-- {
			if bucket.tooShort(lists[i], lengths[i]) {
				last := len(lists) - 1
				copy(vectors.Row(i), vectors.Row(last))
				lists[i], lengths[i] = lists[last], lengths[last]
				lists = lists[:last]
			}
		}
		if len(lists) == 0 || ctx.Err() != nil {
			return
		}
		scores := linalg.Matrix{Rows: len(lists), Cols: len(bucket.nodes), Data: buffer[:len(lists)*len(bucket.nodes)]}
		clear(scores.Data)
		linalg.MulAdd(scores, vectors.Slice(0, len(lists)), bucket.columns())
		for i, list := range lists {
			list.Offer(scores.Row(i), bucket.nodes)
		}
	}
}
