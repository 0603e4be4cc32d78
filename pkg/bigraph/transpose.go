package bigraph

import (
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// transposed is a counting sort by neighbor. Each worker takes a band of rows
// and has its own cursor into every column, so the result is sorted.
func (r Rows) transposed(columns int) Rows {
	edges := len(r.Neighbors)
	bands := max(1, min(parallel.Workers(), edges/(columns+1<<14)))
	firstRow := func(band int) int { return r.rowFrom(edges * band / bands) }
	cursors := make([][]int64, bands)
	parallel.Do(bands, 1, func(_, band, _ int) {
		counts := memory.Make[int64](columns)
		for _, column := range r.Neighbors[r.Offsets[firstRow(band)]:r.Offsets[firstRow(band+1)]] {
			counts[column]++
		}
		cursors[band] = counts
	})
	t := allocate(startsFromCounts(cursors, columns), r.Weights != nil, r.Times != nil)
	parallel.Do(bands, 1, func(_, band, _ int) {
		// The edges go through place as lists, whose loops have no branch at the end of each row.
		var rows [pieceSize]int32
		row := firstRow(band)
		for lo, end := r.Offsets[row], r.Offsets[firstRow(band+1)]; lo < end; lo += pieceSize {
			piece := EdgeList{r.Neighbors, r.Neighbors, r.Weights, r.Times}.Slice(int(lo), int(min(lo+pieceSize, end)))
			piece.Bottom = rows[:len(piece.Top)]
			row = r.rowsOf(piece.Bottom, lo, row)
			t.place(piece, cursors[band])
		}
	})
	return t
}

// rowsOf sets the row of each edge from first on, searching from a given row, and returns the last.
func (r Rows) rowsOf(rows []int32, first int64, row int) int {
	for r.Offsets[row+1] <= first {
		row++
	}
	clear(rows)
	for rows[0] = int32(row); r.Offsets[row+1] < first+int64(len(rows)); row++ {
		rows[r.Offsets[row+1]-first] = int32(row + 1)
	}
	latest := int32(0)
	for i, start := range rows {
		latest = max(latest, start)
		rows[i] = latest
	}
	return row
}

// startsFromCounts turns each band's count of edges a row into the position of
// its first edge in that row, and returns the rows' offsets.
func startsFromCounts(counts [][]int64, rows int) []int64 {
	offsets := memory.Make[int64](rows + 1)
	var at int64
	for row := range rows {
		for _, band := range counts {
			band[row], at = at, at+band[row]
		}
		offsets[row+1] = at
	}
	return offsets
}

func allocate(offsets []int64, weighted, timed bool) Rows {
	edges := offsets[len(offsets)-1]
	rows := Rows{Offsets: offsets, Neighbors: memory.Make[int32](int(edges))}
	if weighted {
		rows.Weights = memory.Make[float32](int(edges))
	}
	if timed {
		rows.Times = memory.Make[float64](int(edges))
	}
	return rows
}
