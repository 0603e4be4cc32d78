package sample

import (
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// A Walker steps from a node to a neighbor, in proportion to the edge's weight.
type Walker struct {
	rows  bigraph.Rows
	slots Table // a Table for each row, end to end; nil if there are no weights
}

// NewWalker returns a Walker on rows, whose weights must be above 0. If ctx
// is done before it returns, the Walker's tables are incomplete.
func NewWalker(ctx context.Context, rows bigraph.Rows) *Walker {
	w := &Walker{rows: rows}
	if rows.Weights != nil {
		w.slots = make(Table, len(rows.Weights))
		for node := 1; node < len(rows.Offsets) && ctx.Err() == nil; node++ {
			lo, hi := rows.Offsets[node-1], rows.Offsets[node]
			fill(w.slots[lo:hi], rows.Weights[lo:hi])
		}
	}
	return w
}

// Step draws a neighbor of a node that has one.
func (w *Walker) Step(s *Source, node int32) int32 {
	lo, hi := w.rows.Offsets[node], w.rows.Offsets[node+1]
	if w.slots == nil {
		return w.rows.Neighbors[lo+int64(s.IntN(int(hi-lo)))]
	}
	return w.rows.Neighbors[lo+int64(w.slots[lo:hi].Draw(s))]
}

// Walk fills walk with a random walk from start, which must have a neighbor.
// The weight of the edge just taken is multiplied by back for the next step.
func (w *Walker) Walk(s *Source, walk []int32, start int32, back float32) {
	walk[0] = start
	for i := 1; i < len(walk); i++ {
		walk[i] = w.Step(s, walk[i-1])
		// Rejection gives the bias without a table for each edge. A leaf can only go back.
		for i > 1 && back != 1 && w.degree(walk[i-1]) > 1 && rejects(s, walk[i] == walk[i-2], back) {
			walk[i] = w.Step(s, walk[i-1])
		}
	}
}

func rejects(s *Source, goesBack bool, back float32) bool {
	if goesBack {
		return back < 1 && s.Float32() >= back
	}
	return back > 1 && s.Float32()*back >= 1
}

func (w *Walker) degree(node int32) int64 { return w.rows.Offsets[node+1] - w.rows.Offsets[node] }
