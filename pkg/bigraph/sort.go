package bigraph

import (
	"context"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// sortGrain is about the number of edges that are sorted together, within one core's cache.
const sortGrain = 1 << 14

// sort orders each row by neighbor, keeping repeats in their order, and reports whether there are any.
func (r Rows) sort(ctx context.Context, columns int) (repeats bool, err error) {
	var found atomic.Bool
	sorters := parallel.PerWorker[rowSorter]()
	err = parallel.For(ctx, len(r.Neighbors), sortGrain, func(worker, lo, hi int) {
		offsets := r.Offsets[r.rowFrom(lo) : r.rowFrom(hi)+1]
		if !r.rise(offsets) {
			if sorters[worker].sort(r, offsets, columns); !r.rise(offsets) {
				found.Store(true)
			}
		}
	})
	return found.Load(), err
}

// rise reports whether the neighbors strictly rise in each of the rows with these offsets.
func (r Rows) rise(offsets []int64) bool {
	for row, end := range offsets[1:] {
		previous := int32(-1)
		for _, neighbor := range r.Neighbors[offsets[row]:end] {
			if neighbor <= previous {
				return false
			}
			previous = neighbor
		}
	}
	return true
}

// A rowSorter sorts a run of rows at once: all its edges by neighbor with a radix
// sort, and then back into their rows. Short rows would each cost a comparison
// sort several mispredicted branches an edge.
type rowSorter struct {
	keys, spare []uint64 // neighbor<<32 | place in the run
	rowOf       []int32
	cursors     []uint32
	weights     []float32
	times       []float64
}

func (s *rowSorter) sort(r Rows, offsets []int64, columns int) {
	lo, hi := offsets[0], offsets[len(offsets)-1]
	neighbors := r.Neighbors[lo:hi]
	keys, spare, rowOf := resize(&s.keys, len(neighbors)), resize(&s.spare, len(neighbors)), resize(&s.rowOf, len(neighbors))
	cursors := resize(&s.cursors, len(offsets)-1)
	for row := range cursors {
		cursors[row] = uint32(offsets[row] - lo)
		for i := offsets[row] - lo; i < offsets[row+1]-lo; i++ {
			keys[i], rowOf[i] = uint64(neighbors[i])<<32|uint64(i), int32(row)
		}
	}
	size := bits.Len(uint(columns - 1))
	passes := (size + maxDigit - 1) / maxDigit
	for pass := range passes {
		digit := (size + passes - 1) / passes
		radixPass(spare, keys, 32+pass*digit, digit)
		keys, spare = spare, keys
	}
	for _, key := range keys {
		cursor := &cursors[rowOf[uint32(key)]]
		neighbors[*cursor], spare[*cursor] = int32(key>>32), key
		*cursor++
	}
	if r.Weights != nil {
		reorder(r.Weights[lo:hi], spare, &s.weights)
	}
	if r.Times != nil {
		reorder(r.Times[lo:hi], spare, &s.times)
	}
}

const maxDigit = 11

// radixPass is a stable counting sort on digit bits of each key, from shift up.
func radixPass(to, from []uint64, shift, digit int) {
	var starts [1 << maxDigit]uint32
	shift, mask := shift&63, uint64(1<<digit-1)&(1<<maxDigit-1)
	for _, key := range from {
		starts[key>>shift&mask]++
	}
	at := uint32(0)
	for i, n := range starts[:mask+1] {
		starts[i], at = at, at+n
	}
	for _, key := range from {
		start := &starts[key>>shift&mask]
		to[*start] = key
		*start++
	}
}

// reorder moves to each place the value from the place that its key names.
func reorder[T any](values []T, keys []uint64, scratch *[]T) {
	old := resize(scratch, len(values))
	copy(old, values)
	for i, key := range keys {
		values[i] = old[uint32(key)]
	}
}

func resize[T any](scratch *[]T, n int) []T {
	*scratch = slices.Grow((*scratch)[:0], n)[:n]
	return *scratch
}
