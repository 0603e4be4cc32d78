package csr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A Namer counts the nodes of one side, and names them in errors.
type Namer interface {
	Len() int
	Name(node int) string
}

// ValidWeight reports whether a weight is finite and not negative.
func ValidWeight(w float32) bool { return w >= 0 && w <= math.MaxFloat32 }

// WeightError is the error for a weight that is not valid.
func WeightError(top, bottom string, weight float32) error {
	return fmt.Errorf("the weight between %q and %q comes to %v: it must lie between 0 and %.2g",
		top, bottom, weight, math.MaxFloat32)
}

func timeError(top, bottom string) error {
	return fmt.Errorf("the time of the edge between %q and %q is not a number", top, bottom)
}

// ValidOffsets reports whether offsets start at 0, never fall, and end at length.
func ValidOffsets(offsets []int64, length int) bool {
	return len(offsets) > 0 && offsets[0] == 0 && offsets[len(offsets)-1] == int64(length) && slices.IsSorted(offsets)
}

// absentOrOfLength reports whether an optional column is nil or has the given length.
func absentOrOfLength[T any](column []T, length int) bool {
	return column == nil || len(column) == length
}

// CheckShape checks the offsets and the lengths of the slices. It reads no edge.
func (r Rows) CheckShape(rows int) error {
	edges := len(r.Neighbors)
	if r.Len() == rows && ValidOffsets(r.Offsets, edges) &&
		absentOrOfLength(r.Weights, edges) && absentOrOfLength(r.Times, edges) {
		return nil
	}
	return errors.New("the offsets, neighbors and weights of the rows do not fit together")
}

// Check checks the edges of the rows from first up to end. The shape must be right.
func (r Rows) Check(ctx context.Context, tops, bottoms Namer, first, end int) error {
	const grain = 1 << 10 // rows
	failures := make([]error, parallel.Chunks(end-first, grain))
	columns := bottoms.Len()
	err := parallel.For(ctx, end-first, grain, func(_, lo, hi int) {
		for row := first + lo; row < first+hi; row++ {
			if err := r.checkRow(row, columns, tops, bottoms); err != nil {
				failures[lo/grain] = err
				return
			}
		}
	})
	return cmp.Or(err, cmp.Or(failures...))
}

func (r Rows) checkRow(row, columns int, tops, bottoms Namer) error {
	lo, hi := r.Offsets[row], r.Offsets[row+1]
	if lo == hi {
		return nil
	}
	if !r.strictlySorted(r.Offsets[row:row+2]) || int(r.Neighbors[hi-1]) >= columns {
		return fmt.Errorf("the neighbors of %q are not distinct bottom nodes in rising order", tops.Name(row))
	}
	for i := lo; r.Weights != nil && i < hi; i++ {
		if !ValidWeight(r.Weights[i]) {
			return WeightError(tops.Name(row), bottoms.Name(int(r.Neighbors[i])), r.Weights[i])
		}
	}
	for i := lo; r.Times != nil && i < hi; i++ {
		if math.IsNaN(r.Times[i]) {
			return timeError(tops.Name(row), bottoms.Name(int(r.Neighbors[i])))
		}
	}
	return nil
}

func (l List) checkLengths() error {
	edges := len(l.Top)
	if len(l.Bottom) == edges && absentOrOfLength(l.Weights, edges) && absentOrOfLength(l.Times, edges) {
		return nil
	}
	return errors.New("the columns of an edge list differ in length")
}

// checkAndCount checks the edges, and adds them to their top nodes' counts.
func (l List) checkAndCount(counts []int64, tops, bottoms Namer) error {
	if err := l.checkLengths(); err != nil {
		return err
	}
	columns := bottoms.Len()
	for i, top := range l.Top {
		bottom := l.Bottom[i]
		if uint(top) >= uint(len(counts)) || uint(bottom) >= uint(columns) {
			return fmt.Errorf("edge (%d, %d) lies outside a graph of %d × %d nodes", top, bottom, len(counts), columns)
		}
		counts[top]++
	}
	for i, weight := range l.Weights {
		if !ValidWeight(weight) {
			return WeightError(tops.Name(int(l.Top[i])), bottoms.Name(int(l.Bottom[i])), weight)
		}
	}
	if i := slices.IndexFunc(l.Times, math.IsNaN); i >= 0 {
		return timeError(tops.Name(int(l.Top[i])), bottoms.Name(int(l.Bottom[i])))
	}
	return nil
}
