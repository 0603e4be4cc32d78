package csr

import (
	"context"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

const (
	// sortGrain is about the number of edges that are sorted together. Their 20 bytes each of scratch fit an L2 cache.
	sortGrain = 1 << 14
	// maxDigitBits is the widest digit of the radix sort. Its 8 KiB of counters fit an L1 cache.
	maxDigitBits = 11
)

// Sort orders each row by neighbor, in place and stably, and reports whether any row repeats a neighbor.
func (r Rows) Sort(ctx context.Context, columns int) (repeats bool, err error) {
	var found atomic.Bool
	sorters := parallel.PerWorker[rowSorter]()
	err = parallel.For(ctx, len(r.Neighbors), sortGrain, func(worker, lo, hi int) {
		offsets := r.Offsets[r.FirstRowFrom(lo) : r.FirstRowFrom(hi)+1]
		if r.strictlySorted(offsets) {
			return
		}
		sorters[worker].sort(r, offsets, columns)
		if !r.strictlySorted(offsets) {
			found.Store(true)
		}
	})
	return found.Load(), err
}

// strictlySorted reports whether the neighbors rise, without repeats, in each of the rows with these offsets.
func (r Rows) strictlySorted(offsets []int64) bool {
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
	keys, spare []uint64 // neighbor<<32 | position in the run
	rowOf       []int32
	cursors     []uint32
	weights     []float32
	times       []float64
}

func (s *rowSorter) sort(r Rows, offsets []int64, columns int) {
	lo, hi := offsets[0], offsets[len(offsets)-1]
	neighbors := r.Neighbors[lo:hi]
	keys := resize(&s.keys, len(neighbors))
	spare := resize(&s.spare, len(neighbors))
	rowOf := resize(&s.rowOf, len(neighbors))
	cursors := resize(&s.cursors, len(offsets)-1)
	for row := range cursors {
		cursors[row] = uint32(offsets[row] - lo)
		for i := offsets[row] - lo; i < offsets[row+1]-lo; i++ {
			keys[i] = uint64(neighbors[i])<<32 | uint64(i)
			rowOf[i] = int32(row)
		}
	}

	neighborBits := bits.Len(uint(columns - 1))
	passes := (neighborBits + maxDigitBits - 1) / maxDigitBits
	for pass := range passes {
		digitBits := (neighborBits + passes - 1) / passes
		radixPass(spare, keys, 32+pass*digitBits, digitBits)
		keys, spare = spare, keys
	}

	for _, key := range keys {
		row := rowOf[uint32(key)]
		place := cursors[row]
		cursors[row] = place + 1
		neighbors[place] = int32(key >> 32)
		spare[place] = key
	}
	if r.Weights != nil {
		reorder(r.Weights[lo:hi], spare, &s.weights)
	}
	if r.Times != nil {
		reorder(r.Times[lo:hi], spare, &s.times)
	}
}

// radixPass is a stable counting sort on digitBits bits of each key, from shift up.
func radixPass(to, from []uint64, shift, digitBits int) {
	var starts [1 << maxDigitBits]uint32
	// The constant masks change nothing, but let the compiler drop its checks from the loops.
	shift &= 63
	mask := uint64(1<<digitBits-1) & (1<<maxDigitBits - 1)
	for _, key := range from {
		starts[key>>shift&mask]++
	}
	position := uint32(0)
	for digit, count := range starts[:mask+1] {
		starts[digit] = position
		position += count
	}
	for _, key := range from {
		start := &starts[key>>shift&mask]
		to[*start] = key
		*start++
	}
}

// reorder sets value i to the old value at the position in the low half of key i.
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
