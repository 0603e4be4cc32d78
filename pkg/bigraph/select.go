package bigraph

import (
	"context"
	"math/bits"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// An edgeSet has a bit for each edge index, and a spare word after them.
type edgeSet []uint64

// edgeGrain is how many edges a worker takes at a time. They fill whole words of an edgeSet.
const edgeGrain = 1 << 15

func newEdgeSet(edges int) edgeSet { return make(edgeSet, edges/64+1) }

// addIf has no branch, since a choice of edges is seldom predictable.
func (s edgeSet) addIf(index int, chosen bool) {
	var bit uint64
	if chosen {
		bit = 1
	}
	s[index>>6] |= bit << (index & 63)
}

// invert leaves the set with those of so many edges that it lacked.
func (s edgeSet) invert(edges int) edgeSet {
	for i := range s {
		s[i] = ^s[i]
	}
	s[edges/64] &= 1<<(edges%64) - 1
	return s
}

// only keeps every row, and the edges in a set.
func (r Rows) only(set edgeSet) Rows {
	before := make([]int64, len(set)+1) // how many are kept before each word
	for i, word := range set {
		before[i+1] = before[i] + int64(bits.OnesCount64(word))
	}
	if before[len(set)] == int64(len(r.Neighbors)) {
		return r
	}
	offsets := memory.Make[int64](len(r.Offsets))
	for row, at := range r.Offsets {
		offsets[row] = before[at>>6] + int64(bits.OnesCount64(set[at>>6]&(1<<(at&63)-1)))
	}
	kept := allocate(offsets, r.Weights != nil, r.Times != nil)
	parallel.Do(len(set), edgeGrain/64, func(_, lo, hi int) {
		compact(kept.Neighbors, r.Neighbors, before[lo], 64*lo, set[lo:hi])
		compact(kept.Weights, r.Weights, before[lo], 64*lo, set[lo:hi])
		compact(kept.Times, r.Times, before[lo], 64*lo, set[lo:hi])
	})
	return kept
}

// compact copies to to[at:] those values of from[first:] whose bit is set.
func compact[T any](to, from []T, at int64, first int, set edgeSet) {
	if from == nil {
		return
	}
	for i, word := range set {
		values := from[first+64*i:]
		if word == 1<<64-1 {
			at += int64(copy(to[at:], values[:64]))
			continue
		}
		for ; word != 0; word &= word - 1 {
			to[at] = values[bits.TrailingZeros64(word)]
			at++
		}
	}
}

// picked copies the given rows, in the given order.
func (r Rows) picked(ctx context.Context, rows []int32) (Rows, error) {
	offsets := memory.Make[int64](len(rows) + 1)
	for i, row := range rows {
		offsets[i+1] = offsets[i] + r.Offsets[row+1] - r.Offsets[row]
	}
	p := allocate(offsets, r.Weights != nil, r.Times != nil)
	return p, parallel.For(ctx, len(p.Neighbors), edgeGrain, func(_, lo, hi int) {
		for i, end := p.rowFrom(lo), p.rowFrom(hi); i < end; {
			first := i
			for i++; i < end && rows[i] == rows[i-1]+1; { // a run of rows is one copy
				i++
			}
			at, from, to := offsets[first], r.Offsets[rows[first]], r.Offsets[rows[i-1]+1]
			copy(p.Neighbors[at:], r.Neighbors[from:to])
			if r.Weights != nil {
				copy(p.Weights[at:], r.Weights[from:to])
			}
			if r.Times != nil {
				copy(p.Times[at:], r.Times[from:to])
			}
		}
	})
}

// within keeps the edges to some of the columns, given in rising order, and numbers those from 0.
func (r Rows) within(kept []int32, columns int) Rows {
	var numbers []int32
	if len(r.Neighbors) > columns/64 { // enough to pay for a table
		numbers = slices.Repeat([]int32{-1}, columns)
		for i, column := range kept {
			numbers[column] = int32(i)
		}
	}
	set, renumbered := newEdgeSet(len(r.Neighbors)), memory.Make[int32](len(r.Neighbors))
	parallel.Do(len(renumbered), edgeGrain, func(_, lo, hi int) {
		for i, column := range r.Neighbors[lo:hi] {
			number := int32(-1)
			if numbers != nil {
				number = numbers[column]
			} else if at, found := slices.BinarySearch(kept, column); found {
				number = int32(at)
			}
			renumbered[lo+i] = number
			set.addIf(lo+i, number >= 0)
		}
	})
	r.Neighbors = renumbered
	return r.only(set)
}

// rowFrom is the first row that starts at or after an edge.
func (r Rows) rowFrom(edge int) int {
	row, _ := slices.BinarySearch(r.Offsets, int64(edge))
	return row
}
