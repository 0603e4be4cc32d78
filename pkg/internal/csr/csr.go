// Package csr builds, sorts, transposes and filters compressed sparse rows: the
// storage of a bigraph.Graph, without its names.
package csr

import (
	"iter"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/memory"
)

// Rows converts to and from bigraph.Rows, which describes the layout.
type Rows struct {
	Offsets   []int64
	Neighbors []int32
	Weights   []float32
	Times     []float64
}

// A List converts to and from bigraph.EdgeList.
type List struct {
	Top, Bottom []int32
	Weights     []float32
	Times       []float64
}

// Len is the number of rows.
func (r Rows) Len() int { return len(r.Offsets) - 1 }

// Row lists the neighbors in a row. Appending to the result copies it.
func (r Rows) Row(row int) []int32 {
	lo, hi := r.Offsets[row], r.Offsets[row+1]
	return r.Neighbors[lo:hi:hi]
}

// Weight is the weight of the edge with the given index.
func (r Rows) Weight(index int) float32 {
	if r.Weights == nil {
		return 1
	}
	return r.Weights[index]
}

// Clipped has no spare capacity, so appending to one of its slices copies that slice.
func (r Rows) Clipped() Rows {
	return Rows{slices.Clip(r.Offsets), slices.Clip(r.Neighbors), slices.Clip(r.Weights), slices.Clip(r.Times)}
}

// clone shares no memory with r.
func (r Rows) clone() Rows {
	return Rows{slices.Clone(r.Offsets), slices.Clone(r.Neighbors), slices.Clone(r.Weights), slices.Clone(r.Times)}
}

// FirstRowFrom is the first row that starts at or after an edge index.
func (r Rows) FirstRowFrom(edge int) int {
	row, _ := slices.BinarySearch(r.Offsets, int64(edge))
	return row
}

// RowNumbers lists the row of each edge, given valid offsets.
func RowNumbers(offsets []int64) []int32 {
	rows := memory.Make[int32](int(offsets[len(offsets)-1]))
	for row, end := range offsets[1:] {
		for index := offsets[row]; index < end; index++ {
			rows[index] = int32(row)
		}
	}
	return rows
}

// allocate makes rows with the given offsets and zeroed edges.
func allocate(offsets []int64, weighted, timed bool) Rows {
	edges := int(offsets[len(offsets)-1])
	rows := Rows{Offsets: offsets, Neighbors: memory.Make[int32](edges)}
	if weighted {
		rows.Weights = memory.Make[float32](edges)
	}
	if timed {
		rows.Times = memory.Make[float64](edges)
	}
	return rows
}

// Slice is a view of the edges from lo up to hi.
func (l List) Slice(lo, hi int) List {
	l.Top, l.Bottom = l.Top[lo:hi:hi], l.Bottom[lo:hi:hi]
	if l.Weights != nil {
		l.Weights = l.Weights[lo:hi:hi]
	}
	if l.Times != nil {
		l.Times = l.Times[lo:hi:hi]
	}
	return l
}

// pieceSize is the number of edges placed at a time. Their 16 KiB of positions stay in the L1 cache.
const pieceSize = 1 << 11

// pieces cuts the list into views of at most pieceSize edges.
func (l List) pieces() iter.Seq[List] {
	return func(yield func(List) bool) {
		for lo := 0; lo < len(l.Top); lo += pieceSize {
			if !yield(l.Slice(lo, min(lo+pieceSize, len(l.Top)))) {
				return
			}
		}
	}
}
