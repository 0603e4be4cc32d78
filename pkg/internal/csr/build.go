package csr

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A Store is edge lists that need not be in memory. They should be many, and of like length.
type Store struct {
	Lists, Edges int
	// Read returns list i, the same each time, and may reuse the arrays of one that it
	// returned before. It is called from several goroutines.
	Read func(i int, used List) (List, error)
}

// FromLists is [FromStore] for lists in memory.
func FromLists(ctx context.Context, tops, bottoms Namer, lists ...List) (Rows, error) {
	var pieces []List
	edges := 0
	for _, list := range lists {
		if err := list.checkLengths(); err != nil {
			return Rows{}, err
		}
		edges += len(list.Top)
		pieces = slices.AppendSeq(pieces, list.pieces())
	}
	read := func(i int, _ List) (List, error) { return pieces[i], nil }
	return FromStore(ctx, tops, bottoms, Store{Lists: len(pieces), Edges: edges, Read: read})
}

// FromStore checks the edges and sorts them into rows. It holds only a few lists at a time, and reads
// each twice. A repeated pair becomes one edge, with the summed weight.
// If there are times, the repeats stay, as events for [Rows.MergeEvents].
func FromStore(ctx context.Context, tops, bottoms Namer, store Store) (Rows, error) {
	rows, err := groupByTop(ctx, tops, bottoms, store)
	if err != nil {
		return Rows{}, err
	}
	repeats, err := rows.Sort(ctx, bottoms.Len())
	if err != nil || !repeats {
		return rows, err
	}
	if rows.Weights == nil {
		rows.Weights = slices.Repeat([]float32{1}, len(rows.Neighbors))
	}
	if rows.Times == nil {
		rows = rows.mergeRepeats()
	}
	merged, _ := rows.MergeEvents()
	if slices.ContainsFunc(merged.Weights, func(sum float32) bool { return !ValidWeight(sum) }) {
		return Rows{}, merged.Check(ctx, tops, bottoms, 0, merged.Len()) // its message names the pair
	}
	return rows, nil
}

// groupByTop is a counting sort by top node. Each worker takes a band of the lists and
// has its own cursor into every row, so a row keeps the order of the lists.
func groupByTop(ctx context.Context, tops, bottoms Namer, store Store) (Rows, error) {
	// A band's cursors take as much memory as two edges a top node.
	bands := max(1, min(parallel.Workers(), store.Edges/(2*tops.Len()+sortGrain)))
	cursors := make([][]int64, bands)
	parallel.Do(bands, 1, func(_, band, _ int) { cursors[band] = memory.Make[int64](tops.Len()) })

	var weighted, timed, untimed atomic.Bool
	err := store.each(ctx, bands, func(band int, list List) error {
		weighted.CompareAndSwap(false, list.Weights != nil)
		timed.CompareAndSwap(false, list.Times != nil)
		untimed.CompareAndSwap(false, len(list.Times) < len(list.Top))
		return list.checkAndCount(cursors[band], tops, bottoms)
	})
	if err != nil {
		return Rows{}, err
	}
	if timed.Load() && untimed.Load() {
		return Rows{}, errors.New("some of the edge lists have times, and others do not")
	}

	rows := allocate(countsToCursors(cursors, tops.Len()), weighted.Load(), timed.Load())
	err = store.each(ctx, bands, func(band int, list List) error {
		for piece := range list.pieces() {
			rows.place(piece, cursors[band])
		}
		return nil
	})
	return rows, err
}

// each visits every list: the bands in parallel, and the lists of a band in order.
func (s Store) each(ctx context.Context, bands int, visit func(band int, list List) error) error {
	visitBand := func(band int) (err error) {
		var list List
		for i := s.Lists * band / bands; i < s.Lists*(band+1)/bands; i++ {
			if list, err = s.Read(i, list); err != nil {
				return err
			}
			if err := cmp.Or(visit(band, list), ctx.Err()); err != nil {
				return err
			}
		}
		return nil
	}
	failures := make([]error, bands)
	parallel.Do(bands, 1, func(_, band, _ int) { failures[band] = visitBand(band) })
	return cmp.Or(failures...)
}

// countsToCursors turns each band's count of edges in a row into the position of
// the band's first edge in that row, and returns the rows' offsets.
func countsToCursors(bands [][]int64, rows int) (offsets []int64) {
	offsets = memory.Make[int64](rows + 1)
	var position int64
	for row := range rows {
		for _, band := range bands {
			count := band[row]
			band[row] = position
			position += count
		}
		offsets[row+1] = position
	}
	return offsets
}

// place copies each edge of a piece to the cursor of its row. It goes a column at a time, in
// loops so short that many of their scattered accesses are under way at once.
func (r Rows) place(piece List, cursors []int64) {
	var positions [pieceSize]int64
	for i, top := range piece.Top {
		positions[i] = cursors[top]
		cursors[top]++
	}
	if r.Weights != nil && piece.Weights == nil {
		piece.Weights = slices.Repeat([]float32{1}, len(piece.Top))
	}
	scatter(r.Neighbors, positions[:], piece.Bottom)
	scatter(r.Weights, positions[:], piece.Weights)
	scatter(r.Times, positions[:], piece.Times)
}

func scatter[T any](to []T, positions []int64, values []T) {
	for i, value := range values {
		to[positions[i]] = value
	}
}

// MergeEvents makes one edge of each pair that timed rows repeat, with the summed weight, if there
// are weights, and the earliest time. It returns r itself if there is nothing to merge.
func (r Rows) MergeEvents() (merged Rows, repeats bool) {
	for row := 0; r.Times != nil && row < r.Len(); row++ {
		neighbors := r.Row(row)
		for i := 1; i < len(neighbors); i++ {
			if neighbors[i] == neighbors[i-1] {
				return r.clone().mergeRepeats(), true
			}
		}
	}
	return r, false
}

// mergeRepeats makes one edge of each run of equal neighbors in sorted rows, in place.
func (r Rows) mergeRepeats() Rows {
	var from, to int64
	for row := range r.Len() {
		for end := r.Offsets[row+1]; from < end; to++ {
			first, sum := from, 0.0
			for from < end && r.Neighbors[from] == r.Neighbors[first] {
				sum += float64(r.Weight(int(from)))
				from++
			}
			r.Neighbors[to] = r.Neighbors[first]
			if r.Weights != nil {
				r.Weights[to] = float32(sum)
			}
			if r.Times != nil {
				r.Times[to] = slices.Min(r.Times[first:from])
			}
		}
		r.Offsets[row+1] = to
	}
	r.Neighbors = r.Neighbors[:to]
	if r.Weights != nil {
		r.Weights = r.Weights[:to]
	}
	if r.Times != nil {
		r.Times = r.Times[:to]
	}
	return r
}
