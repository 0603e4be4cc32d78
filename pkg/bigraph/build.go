package bigraph

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// MaxNodes is the most nodes that one side can have.
const MaxNodes = math.MaxInt32

// An EdgeList holds edges by node number, in any order, a slice a column.
type EdgeList struct {
	Top, Bottom []int32
	Weights     []float32 // nil when all are 1
	Times       []float64 // nil when edges have no time
}

// FromEdges builds the graph of all the lists' edges. A repeated pair becomes one
// edge with the summed weight and the earliest time.
func FromEdges(top, bottom *Names, lists ...EdgeList) (*Graph, error) {
	return FromEdgesContext(context.Background(), top, bottom, lists...)
}

// FromEdgesContext is [FromEdges] for lists long enough to be worth cancelling.
func FromEdgesContext(ctx context.Context, top, bottom *Names, lists ...EdgeList) (*Graph, error) {
	rows, err := gather(ctx, top.Len(), bottom.Len(), lists)
	if err != nil {
		return nil, err
	}
	repeats, err := rows.sort(ctx, bottom.Len())
	if err != nil {
		return nil, err
	}
	if !repeats {
		return newGraph(top, bottom, rows), nil
	}
	if rows = rows.merged(); slices.Contains(rows.Weights, float32(math.Inf(1))) {
		return FromRows(top, bottom, rows) // which names the pair
	}
	return newGraph(top, bottom, rows), nil
}

const pieceSize = 1 << 11

// gather is a counting sort by top node. Each worker takes a band of the edges and
// has its own cursor into every row, so a row keeps the order of the lists.
func gather(ctx context.Context, tops, bottoms int, lists []EdgeList) (Rows, error) {
	var pieces []EdgeList
	edges, weighted, timed := 0, false, false
	for _, list := range lists {
		n := len(list.Top)
		if len(list.Bottom) != n || list.Weights != nil && len(list.Weights) != n || list.Times != nil && len(list.Times) != n {
			return Rows{}, errors.New("the columns of an edge list differ in length")
		}
		edges, weighted, timed = edges+n, weighted || list.Weights != nil, timed || list.Times != nil
		for lo := 0; lo < n; lo += pieceSize {
			pieces = append(pieces, list.slice(lo, min(lo+pieceSize, n)))
		}
	}
	bands := max(1, min(parallel.Workers(), edges/(2*tops+sortGrain)))
	cursors, failures := make([][]int64, bands), make([]error, bands)
	eachPiece := func(visit func(piece EdgeList, cursors []int64) error) error {
		parallel.Do(bands, 1, func(_, band, _ int) {
			if cursors[band] == nil {
				cursors[band] = memory.Make[int64](tops)
			}
			for i := len(pieces) * band / bands; i < len(pieces)*(band+1)/bands && failures[band] == nil; i++ {
				failures[band] = cmp.Or(visit(pieces[i], cursors[band]), ctx.Err())
			}
		})
		return cmp.Or(failures...)
	}
	if err := eachPiece(func(piece EdgeList, counts []int64) error { return piece.count(counts, bottoms) }); err != nil {
		return Rows{}, err
	}
	rows := allocate(startsFromCounts(cursors, tops), weighted, timed)
	return rows, eachPiece(func(piece EdgeList, cursors []int64) error {
		rows.place(piece, cursors)
		return nil
	})
}

func (l EdgeList) slice(lo, hi int) EdgeList {
	l.Top, l.Bottom = l.Top[lo:hi], l.Bottom[lo:hi]
	if l.Weights != nil {
		l.Weights = l.Weights[lo:hi]
	}
	if l.Times != nil {
		l.Times = l.Times[lo:hi]
	}
	return l
}

// count checks the edges, and adds them to their top nodes' counts.
func (l EdgeList) count(counts []int64, bottoms int) error {
	for i, top := range l.Top {
		if bottom := l.Bottom[i]; uint(top) >= uint(len(counts)) || uint(bottom) >= uint(bottoms) {
			return fmt.Errorf("edge (%d, %d) lies outside a graph of %d × %d nodes", top, bottom, len(counts), bottoms)
		}
		counts[top]++
	}
	for i, weight := range l.Weights {
		if !validWeight(weight) {
			return fmt.Errorf("edge (%d, %d) has weight %v: weights must be finite and not negative", l.Top[i], l.Bottom[i], weight)
		}
	}
	return nil
}

// place copies each edge to the cursor of its row. It goes a column at a time, in
// loops so short that many of their scattered accesses are under way at once.
func (r Rows) place(l EdgeList, cursors []int64) {
	var places [pieceSize]int64
	for i, top := range l.Top {
		places[i] = cursors[top]
		cursors[top]++
	}
	scatter(r.Neighbors, places[:], l.Bottom)
	if r.Weights != nil && l.Weights == nil {
		l.Weights = slices.Repeat([]float32{1}, len(l.Top))
	}
	scatter(r.Weights, places[:], l.Weights)
	scatter(r.Times, places[:], l.Times)
}

func scatter[T any](to []T, places []int64, values []T) {
	for i, value := range values {
		to[places[i]] = value
	}
}

func validWeight(w float32) bool { return w >= 0 && w <= math.MaxFloat32 }

// merged folds the repeats in sorted rows, in place.
func (r Rows) merged() Rows {
	var from, to int64
	for row := range len(r.Offsets) - 1 {
		for end := r.Offsets[row+1]; from < end; to++ {
			first := from
			for from++; from < end && r.Neighbors[from] == r.Neighbors[first]; {
				from++
			}
			if from-first > 1 && r.Weights == nil {
				r.Weights = slices.Repeat([]float32{1}, len(r.Neighbors))
			}
			r.Neighbors[to] = r.Neighbors[first]
			if r.Weights != nil {
				sum := 0.0
				for _, w := range r.Weights[first:from] {
					sum += float64(w)
				}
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

// FromRows checks rows and makes them a graph, without copying.
func FromRows(top, bottom *Names, rows Rows) (*Graph, error) {
	edges := len(rows.Neighbors)
	if len(rows.Offsets) != top.Len()+1 || !spans(rows.Offsets, edges) ||
		rows.Weights != nil && len(rows.Weights) != edges || rows.Times != nil && len(rows.Times) != edges {
		return nil, errors.New("the offsets, neighbors and weights of the rows do not fit together")
	}
	for row := range top.Len() {
		previous := int32(-1)
		for index := rows.Offsets[row]; index < rows.Offsets[row+1]; index++ {
			neighbor := rows.Neighbors[index]
			if neighbor <= previous || int(neighbor) >= bottom.Len() {
				return nil, fmt.Errorf("the neighbors of %q are not distinct bottom nodes in rising order", top.Name(row))
			}
			if rows.Weights != nil && !validWeight(rows.Weights[index]) {
				return nil, fmt.Errorf("the weight between %q and %q comes to %v: it must lie between 0 and %.2g",
					top.Name(row), bottom.Name(int(neighbor)), rows.Weights[index], math.MaxFloat32)
			}
			previous = neighbor
		}
	}
	return newGraph(top, bottom, rows), nil
}
