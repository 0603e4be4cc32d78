package spectral

import (
	"context"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A node's row of the singular vectors shrinks geometrically with its distance from the
// graph's core, while the solver's error is about the same in every row. The row of a
// remote node is then mostly error, which anything that looks at directions magnifies.
// Such a row is called faint, and is found again from the rows of its neighbors.
//
// The constants come from comparing condmat's and hep-th's rows with a float64 solution.
const (
	// The error of a row is about the solver's bound times the typical length of a row. One
	// that is faintMargin times as long has a cosine of about 0.999 with the true row.
	faintMargin = 50
	// mostFaint is the longest faint row, as a share of the typical one. A run that was allowed
	// a larger error is left as it was asked for.
	mostFaint = 0.05
	// updates is how often a faint row is recomputed once its neighbors reach it.
	updates = 6
	// Rows beyond mostRounds steps from the core, or shorter than leastRow, become zeros.
	mostRounds = 50
	leastRow   = 1e-20
)

// faintRows are those of one side.
type faintRows struct {
	vectors linalg.Matrix
	scales  []float32 // by column
	nodes   []int32   // those still to be recomputed
	done    []uint8   // by node: how often it has been recomputed, or updates if it is not faint
	entries map[int32][]entry
}

// An entry is an element of the matrix, in the row or column of a faint node.
type entry struct {
	other int32
	value float32
}

// RebuildFaintRows recomputes the rows that are too short to be trusted, outward from the
// others, by left = m·right·diag(toLeft) and right = mᵀ·left·diag(toRight). Bound is the
// solver's relative error. Rows of zeros stay so.
func (m *Matrix) RebuildFaintRows(
	ctx context.Context, left, right linalg.Matrix, toLeft, toRight []float32, bound float64,
) error {
	share := min(mostFaint, faintMargin*max(bound, roundoff))
	sides := [2]*faintRows{newFaintRows(left, toLeft, share), newFaintRows(right, toRight, share)}
	if len(sides[0].nodes)+len(sides[1].nodes) == 0 {
		return nil
	}
	if m.side == bigraph.Bottom {
		m, sides = m.T(), [2]*faintRows{sides[1], sides[0]}
	}
	tops, bottoms := sides[0], sides[1]
	m.collectEntries(ctx, tops, bottoms)
	for round := 0; round < mostRounds && ctx.Err() == nil; round++ {
		if tops.update(bottoms)+bottoms.update(tops) == 0 {
			break
		}
	}
	return ctx.Err()
}

// newFaintRows finds the rows that are shorter than a share of the root mean square, and clears them.
func newFaintRows(vectors linalg.Matrix, scales []float32, share float64) *faintRows {
	squares := make([]float32, vectors.Rows)
	linalg.ForRows(vectors, func(lo, hi int) {
		for node := lo; node < hi; node++ {
			squares[node] = kernel.Dot(vectors.Row(node), vectors.Row(node))
		}
	})
	total, held := 0.0, 0.0
	for _, square := range squares {
		if square > 0 {
			total += float64(square)
			held++
		}
	}
	f := &faintRows{vectors: vectors, scales: scales, done: slices.Repeat([]uint8{updates}, vectors.Rows)}
	least := float32(share * share * total / math.Max(1, held))
	for node, square := range squares {
		if square < least && linalg.Norm(vectors.Row(node)) > 0 {
			f.nodes = append(f.nodes, int32(node))
			f.done[node] = 0
			clear(vectors.Row(node))
		}
	}
	return f
}

// collectEntries copies the entries of the faint nodes, in one pass that needs no transposed graph.
func (m *Matrix) collectEntries(ctx context.Context, tops, bottoms *faintRows) {
	tops.entries = make(map[int32][]entry, len(tops.nodes))
	bottoms.entries = make(map[int32][]entry, len(bottoms.nodes))
	for top := 0; top < m.graph.NumTop() && (top%1024 != 0 || ctx.Err() == nil); top++ {
		faintTop, weights := tops.done[top] == 0, m.graph.Weights(top)
		if !faintTop && len(bottoms.nodes) == 0 {
			continue
		}
		for i, bottom := range m.graph.Neighbors(top) {
			if !faintTop && bottoms.done[bottom] != 0 {
				continue
			}
			value := kernel.WeightAt(weights, i)
			if m.weigh != nil {
				value = m.weigh(bigraph.Edge{Top: top, Bottom: int(bottom), Weight: value})
			}
			value *= m.top.factors[top] * m.bottom.factors[bottom]
			if faintTop {
				tops.entries[int32(top)] = append(tops.entries[int32(top)], entry{bottom, value})
			}
			if bottoms.done[bottom] == 0 {
				bottoms.entries[bottom] = append(bottoms.entries[bottom], entry{int32(top), value})
			}
		}
	}
}

// update recomputes each faint row that a neighbor has reached, and returns their number.
func (f *faintRows) update(other *faintRows) (count int) {
	reached := make([]bool, len(f.nodes))
	parallel.Do(len(f.nodes), 256, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			reached[i] = f.recompute(f.nodes[i], other)
		}
	})
	for i, node := range f.nodes {
		if reached[i] {
			f.done[node]++
			count++
		}
	}
	f.nodes = slices.DeleteFunc(f.nodes, func(node int32) bool { return f.done[node] == updates })
	return count
}

// recompute reports whether the row now has a direction.
func (f *faintRows) recompute(node int32, other *faintRows) bool {
	entries := f.entries[node]
	if !slices.ContainsFunc(entries, func(e entry) bool { return other.done[e.other] > 0 }) {
		return false
	}
	row := f.vectors.Row(int(node))
	clear(row)
	for _, e := range entries {
		kernel.Axpy(e.value, other.vectors.Row(int(e.other)), row)
	}
	kernel.Multiply(f.scales, row)
	if linalg.Norm(row) < leastRow {
		clear(row)
		return false
	}
	return true
}
