package bigraph

import (
	"sort"

	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// transposed is a counting sort by neighbor. Each worker takes a band of rows
// and has its own cursor into every column, so the result is sorted.
func (r Rows) transposed(columns int) Rows {
	edges := len(r.Neighbors)
	bands := max(1, min(parallel.Workers(), edges/(columns+1<<14)))
	firstRow := func(band int) int {
		return sort.Search(len(r.Offsets)-1, func(row int) bool { return r.Offsets[row] >= int64(edges*band/bands) })
	}
	cursors := make([][]int64, bands)
	parallel.Do(bands, 1, func(_, band, _ int) {
		counts := make([]int64, columns)
		for _, column := range r.Neighbors[r.Offsets[firstRow(band)]:r.Offsets[firstRow(band+1)]] {
			counts[column]++
		}
		cursors[band] = counts
	})
	t := allocate(startsFromCounts(cursors, columns), r.Weights != nil, r.Times != nil)
	parallel.Do(bands, 1, func(_, band, _ int) {
		cursor := cursors[band]
		for row, end := firstRow(band), firstRow(band+1); row < end; row++ {
			for from := r.Offsets[row]; from < r.Offsets[row+1]; from++ {
				column := r.Neighbors[from]
				to := cursor[column]
				cursor[column]++
				t.Neighbors[to] = int32(row)
				if r.Weights != nil {
					t.Weights[to] = r.Weights[from]
				}
				if r.Times != nil {
					t.Times[to] = r.Times[from]
				}
			}
		}
	})
	return t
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
