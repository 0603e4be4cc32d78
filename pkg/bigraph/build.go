package bigraph

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"sync/atomic"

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
	var pieces []EdgeList
	edges := 0
	for _, list := range lists {
		if !list.even() {
			return nil, errUneven
		}
		edges += len(list.Top)
		pieces = slices.AppendSeq(pieces, list.pieces())
	}
	return FromStore(ctx, top, bottom, EdgeStore{len(pieces), edges, func(i int, _ EdgeList) (EdgeList, error) { return pieces[i], nil }})
}

// An EdgeStore is edge lists that need not be in memory. They should be many, and of like length.
type EdgeStore struct {
	Lists, Edges int
	// Read returns list i, the same each time, and may reuse the arrays of one that it
	// returned before. It is called from several goroutines.
	Read func(i int, used EdgeList) (EdgeList, error)
}

// FromStore is [FromEdges] that holds only a few lists at a time, and reads each twice.
func FromStore(ctx context.Context, top, bottom *Names, store EdgeStore) (*Graph, error) {
	rows, err := gather(ctx, top.Len(), bottom.Len(), store)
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
func gather(ctx context.Context, tops, bottoms int, store EdgeStore) (Rows, error) {
	bands := max(1, min(parallel.Workers(), store.Edges/(2*tops+sortGrain)))
	cursors, failures := make([][]int64, bands), make([]error, bands)
	eachList := func(visit func(list EdgeList, cursors []int64) error) error {
		parallel.Do(bands, 1, func(_, band, _ int) {
			if cursors[band] == nil {
				cursors[band] = memory.Make[int64](tops)
			}
			var list EdgeList
			for i := store.Lists * band / bands; i < store.Lists*(band+1)/bands && failures[band] == nil; i++ {
				if list, failures[band] = store.Read(i, list); failures[band] == nil {
					failures[band] = cmp.Or(visit(list, cursors[band]), ctx.Err())
				}
			}
		})
		return cmp.Or(failures...)
	}
	var weighted, timed, untimed atomic.Bool
	err := eachList(func(list EdgeList, counts []int64) error {
		weighted.CompareAndSwap(false, list.Weights != nil)
		timed.CompareAndSwap(false, list.Times != nil)
		untimed.CompareAndSwap(false, len(list.Times) < len(list.Top))
		return list.count(counts, bottoms)
	})
	if err == nil && timed.Load() && untimed.Load() {
		err = errors.New("some of the edge lists have times, and others do not")
	}
	if err != nil {
		return Rows{}, err
	}
	rows := allocate(startsFromCounts(cursors, tops), weighted.Load(), timed.Load())
	return rows, eachList(func(list EdgeList, cursors []int64) error {
		for piece := range list.pieces() {
			rows.place(piece, cursors)
		}
		return nil
	})
}

var errUneven = errors.New("the columns of an edge list differ in length")

func (l EdgeList) even() bool {
	n := len(l.Top)
	return len(l.Bottom) == n && (l.Weights == nil || len(l.Weights) == n) && (l.Times == nil || len(l.Times) == n)
}

func (l EdgeList) pieces() iter.Seq[EdgeList] {
	return func(yield func(EdgeList) bool) {
		for lo := 0; lo < len(l.Top) && yield(l.Slice(lo, min(lo+pieceSize, len(l.Top)))); {
			lo += pieceSize
		}
	}
}

// Slice is a view of the edges from lo up to hi.
func (l EdgeList) Slice(lo, hi int) EdgeList {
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
	if !l.even() {
		return errUneven
	}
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
