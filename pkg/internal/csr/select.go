package csr

import (
	"context"
	"math/bits"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// An EdgeSet selects edges. It has a bit for each edge index, and at least one spare bit after them.
type EdgeSet []uint64

// edgeGrain is how many edges a worker takes at a time. They fill whole words of an EdgeSet.
const edgeGrain = 1 << 15

// NewEdgeSet returns an empty selection among the given number of edges.
func NewEdgeSet(edges int) EdgeSet { return make(EdgeSet, edges/64+1) }

// AddIf selects an edge if chosen is true. It has no branch, since a choice of edges is seldom predictable.
func (s EdgeSet) AddIf(index int, chosen bool) {
	var bit uint64
	if chosen {
		bit = 1
	}
	s[index>>6] |= bit << (index & 63)
}

// Has reports whether an edge is selected.
func (s EdgeSet) Has(index int) bool { return s[index>>6]>>(index&63)&1 != 0 }

// Invert selects exactly the edges that were not selected, given the number of all.
func (s EdgeSet) Invert(edges int) {
	for i := range s {
		s[i] = ^s[i]
	}
	s[edges/64] &= 1<<(edges%64) - 1
}

// Filter keeps every row, and the edges that keep accepts. It calls keep from several goroutines.
func (r Rows) Filter(keep func(index, row int) bool) Rows { return r.SelectEdges(r.Choose(keep)) }

// Choose selects the edges that keep accepts. It calls keep from several goroutines.
func (r Rows) Choose(keep func(index, row int) bool) EdgeSet {
	set := NewEdgeSet(len(r.Neighbors))
	parallel.Do(len(r.Neighbors), edgeGrain, func(_, index, end int) {
		for row := r.FirstRowFrom(index+1) - 1; index < end; row++ {
			for rowEnd := min(end, int(r.Offsets[row+1])); index < rowEnd; index++ {
				set.AddIf(index, keep(index, row))
			}
		}
	})
	return set
}

// SelectEdges keeps every row, and the edges in a set. If that is all of them, it returns r itself.
func (r Rows) SelectEdges(set EdgeSet) Rows {
	before := make([]int64, len(set)+1) // how many are kept before each word
	for i, word := range set {
		before[i+1] = before[i] + int64(bits.OnesCount64(word))
	}
	if before[len(set)] == int64(len(r.Neighbors)) {
		return r
	}
	offsets := memory.Make[int64](len(r.Offsets))
	for row, start := range r.Offsets {
		word, lowerBits := start>>6, uint64(1)<<(start&63)-1
		offsets[row] = before[word] + int64(bits.OnesCount64(set[word]&lowerBits))
	}
	kept := allocate(offsets, r.Weights != nil, r.Times != nil)
	parallel.Do(len(set), edgeGrain/64, func(_, lo, hi int) {
		compact(kept.Neighbors, r.Neighbors, before[lo], 64*lo, set[lo:hi])
		compact(kept.Weights, r.Weights, before[lo], 64*lo, set[lo:hi])
		compact(kept.Times, r.Times, before[lo], 64*lo, set[lo:hi])
	})
	return kept
}

// compact copies to dst[at:] those values of src[first:] whose bit is set.
func compact[T any](dst, src []T, at int64, first int, set EdgeSet) {
	if src == nil {
		return
	}
	for i, word := range set {
		values := src[first+64*i:]
		if word == 1<<64-1 {
			at += int64(copy(dst[at:], values[:64]))
			continue
		}
		for ; word != 0; word &= word - 1 {
			dst[at] = values[bits.TrailingZeros64(word)]
			at++
		}
	}
}

// SelectRows copies the given rows, in the given order.
func (r Rows) SelectRows(rows []int32) Rows {
	offsets := memory.Make[int64](len(rows) + 1)
	for i, row := range rows {
		offsets[i+1] = offsets[i] + r.Offsets[row+1] - r.Offsets[row]
	}
	kept := allocate(offsets, r.Weights != nil, r.Times != nil)
	parallel.Do(len(kept.Neighbors), edgeGrain, func(_, lo, hi int) {
		for next, end := kept.FirstRowFrom(lo), kept.FirstRowFrom(hi); next < end; {
			// A run of consecutive rows is one copy.
			first := next
			next++
			for next < end && rows[next] == rows[next-1]+1 {
				next++
			}
			at, from, to := offsets[first], r.Offsets[rows[first]], r.Offsets[rows[next-1]+1]
			copy(kept.Neighbors[at:], r.Neighbors[from:to])
			if r.Weights != nil {
				copy(kept.Weights[at:], r.Weights[from:to])
			}
			if r.Times != nil {
				copy(kept.Times[at:], r.Times[from:to])
			}
		}
	})
	return kept
}

// columnsPerSearch is about how many entries of a table are filled in the time of one binary search.
const columnsPerSearch = 64

// SelectColumns keeps the edges to some distinct columns, and gives kept[i] the number i.
func (r Rows) SelectColumns(kept []int32, columns int) Rows {
	// With few edges, as in one small component, a search for each costs less than a table of all the columns.
	sorted := slices.IsSorted(kept)
	var table []int32
	if !sorted || len(r.Neighbors) > columns/columnsPerSearch {
		table = slices.Repeat([]int32{-1}, columns)
		for i, column := range kept {
			table[column] = int32(i)
		}
	}
	set := NewEdgeSet(len(r.Neighbors))
	renumbered := memory.Make[int32](len(r.Neighbors))
	parallel.Do(len(renumbered), edgeGrain, func(_, lo, hi int) {
		for i, column := range r.Neighbors[lo:hi] {
			number := int32(-1)
			if table != nil {
				number = table[column]
			} else if at, found := slices.BinarySearch(kept, column); found {
				number = int32(at)
			}
			renumbered[lo+i] = number
			set.AddIf(lo+i, number >= 0)
		}
	})
	r.Neighbors = renumbered
	r = r.SelectEdges(set)
	if !sorted {
		r.Weights, r.Times = slices.Clone(r.Weights), slices.Clone(r.Times) // they may still be the caller's
		_, _ = r.Sort(context.Background(), len(kept))
	}
	return r
}
