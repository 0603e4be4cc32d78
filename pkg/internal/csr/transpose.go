package csr

import (
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// Transposed is a counting sort by neighbor. Each worker takes a band of rows
// and has its own cursor into every column, so the result is sorted.
func (r Rows) Transposed(columns int) Rows {
	edges := len(r.Neighbors)
	bands := max(1, min(parallel.Workers(), edges/(columns+sortGrain))) // a band has more edges than cursors
	firstRow := func(band int) int { return r.FirstRowFrom(edges * band / bands) }
	firstEdge := func(band int) int { return int(r.Offsets[firstRow(band)]) }

	cursors := make([][]int64, bands)
	parallel.Do(bands, 1, func(_, band, _ int) {
		counts := memory.Make[int64](columns)
		for _, column := range r.Neighbors[firstEdge(band):firstEdge(band+1)] {
			counts[column]++
		}
		cursors[band] = counts
	})

	transpose := allocate(countsToCursors(cursors, columns), r.Weights != nil, r.Times != nil)
	all := List{Top: r.Neighbors, Bottom: r.Neighbors, Weights: r.Weights, Times: r.Times} // Bottom is replaced below
	parallel.Do(bands, 1, func(_, band, _ int) {
		// The edges are placed as lists, whose loops have no branch at the end of each row.
		var rows [pieceSize]int32
		row, end := firstRow(band), firstEdge(band+1)
		for lo := firstEdge(band); lo < end; lo += pieceSize {
			piece := all.Slice(lo, min(lo+pieceSize, end))
			piece.Bottom = rows[:len(piece.Top)]
			row = r.fillRowNumbers(piece.Bottom, int64(lo), row)
			transpose.place(piece, cursors[band])
		}
	})
	return transpose
}

// fillRowNumbers sets rows[i] to the row of edge first+i. It searches from a given row on, and returns the last.
func (r Rows) fillRowNumbers(rows []int32, first int64, row int) int {
	for r.Offsets[row+1] <= first {
		row++
	}
	// Mark the first edge of each row, and then take the running maximum.
	clear(rows)
	rows[0] = int32(row)
	for r.Offsets[row+1] < first+int64(len(rows)) {
		row++
		rows[r.Offsets[row]-first] = int32(row)
	}
	latest := int32(0)
	for i, mark := range rows {
		latest = max(latest, mark)
		rows[i] = latest
	}
	return row
}

// Groups lists in row c, in rising order, the nodes whose group is c.
func Groups(groupOf []int32, groups int) Rows {
	offsets := make([]int64, len(groupOf)+1)
	for node := range offsets {
		offsets[node] = int64(node)
	}
	return Rows{Offsets: offsets, Neighbors: groupOf}.Transposed(groups)
}
