package gebe

import (
	"context"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// A part is a component that the vectors miss. HW = W·H′, where H′ is the bottom
// side's H, so the transposed view gives columns of the same MHP.
type part struct {
	views   [2]Proximity // by the side that is on top
	members [2][]int32   // by side
}

// partOf returns a node's component, and its number there.
func (e *Embedding) partOf(side bigraph.Side, node int) (*part, int32) {
	component := [2][]int32{e.components().Top, e.components().Bottom}[side][node]
	known, found := e.parts.Load(component)
	if !found {
		tops, bottoms := e.components().Members(int(component))
		w, omega := e.w().Part(tops, bottoms), e.settings.Omega
		known, _ = e.parts.LoadOrStore(component, &part{[2]Proximity{{w, omega}, {w.T(), omega}}, [2][]int32{tops, bottoms}})
	}
	p := known.(*part)
	number, _ := slices.BinarySearch(p.members[side], int32(node))
	return p, int32(number)
}

// exactly drops the error of a measure, which a part's own nodes and normalized weights cannot cause.
func exactly(measure embedding.Matrix, _ error) embedding.Matrix { return measure }

// Score implements embedding.Scorer.
func (e *Embedding) Score(top, bottom int) float32 {
	if !e.Misses(bigraph.Top, top) {
		return e.Embedding.Score(top, bottom)
	}
	p, number := e.partOf(bigraph.Top, top)
	column, inside := slices.BinarySearch(p.members[bigraph.Bottom], int32(bottom))
	if !inside {
		return 0
	}
	return exactly(p.views[bigraph.Top].MHP(context.Background(), number)).Data[column]
}

// ScoreRows implements embedding.Scorer.
func (e *Embedding) ScoreRows(dst []float32, tops []int32) { e.scoreAll(dst, bigraph.Top, tops) }

// ScoreColumns implements embedding.ColumnScorer.
func (e *Embedding) ScoreColumns(dst []float32, bottoms []int32) {
	e.scoreAll(dst, bigraph.Bottom, bottoms)
}

func (e *Embedding) scoreAll(dst []float32, side bigraph.Side, nodes []int32) {
	rows, numbers, missed := map[*part][]int{}, map[*part][]int32{}, 0
	for row, node := range nodes {
		if e.Misses(side, int(node)) {
			p, number := e.partOf(side, int(node))
			rows[p], numbers[p], missed = append(rows[p], row), append(numbers[p], number), missed+1
		}
	}
	view := embedding.Embedding{Top: e.Side(side), Bottom: e.Side(side.Other())}
	if missed < len(nodes) {
		view.ScoreRows(dst, nodes)
	}
	for p := range rows {
		exact := exactly(p.views[side].MHP(context.Background(), numbers[p]...))
		for i, row := range rows[p] {
			scores := dst[row*view.Bottom.Rows:][:view.Bottom.Rows]
			clear(scores)
			for j, other := range p.members[side.Other()] {
				scores[other] = exact.Row(i)[j]
			}
		}
	}
}

// Similarities implements embedding.Patched, by MHS within the node's component.
func (e *Embedding) Similarities(ctx context.Context, side bigraph.Side, node int) ([]embedding.Scored, error) {
	p, number := e.partOf(side, node)
	return p.views[side].SimilarTo(ctx, number, p.members[side])
}

// findInverseSquares returns 1/σ², from V = Ψ·σ·√Λ with Ψ orthonormal.
func (e *Embedding) findInverseSquares() []float32 {
	squares, inverses := make([]float64, e.Dim()), make([]float32, e.Dim())
	for bottom := range e.Bottom.Rows {
		for i, v := range e.Bottom.Row(bottom) {
			squares[i] += float64(v) * float64(v)
		}
	}
	for i, square := range squares {
		if square > 1e-6*e.Eigenvalues[i] {
			inverses[i] = float32(e.Eigenvalues[i] / square)
		}
	}
	return inverses
}

// foldIn returns the row w of W that a history would be, and each edge's part of
// the vector w·V/σ², which is the row of U for a node that was fitted.
func (e *Embedding) foldIn(history embedding.History) (row []float32, parts linalg.Matrix) {
	row, parts = e.scaler().Row(history.Bottoms, history.Weights), linalg.Pick(e.Bottom, history.Bottoms)
	kernel.Scale(float32(1/e.settings.Largest), row, row)
	linalg.ScaleRows(parts, parts, row)
	linalg.ScaleColumns(parts, e.inverseSquares())
	return row, parts
}

// missedEdges calls add with H′ for each edge of history that the vectors miss, and the bottom nodes of its part.
func (e *Embedding) missedEdges(history embedding.History, add func(edge int, h []float32, bottoms []int32)) {
	for edge, bottom := range history.Bottoms {
		if e.Misses(bigraph.Bottom, int(bottom)) {
			p, number := e.partOf(bigraph.Bottom, int(bottom))
			add(edge, exactly(p.views[bigraph.Bottom].H(context.Background(), number)).Data, p.members[bigraph.Bottom])
		}
	}
}

// ScoreHistory scores every bottom node for a top node with these edges.
func (e *Embedding) ScoreHistory(dst []float32, history embedding.History) {
	row, parts := e.foldIn(history)
	vector := make([]float32, e.Dim())
	for edge := range row {
		kernel.Axpy(1, parts.Row(edge), vector)
	}
	for bottom := range dst {
		if dst[bottom] = 0; !e.Misses(bigraph.Bottom, bottom) {
			dst[bottom] = kernel.Dot(vector, e.Bottom.Row(bottom))
		}
	}
	e.missedEdges(history, func(edge int, h []float32, bottoms []int32) {
		for j, bottom := range bottoms {
			dst[bottom] += row[edge] * h[j]
		}
	})
}

// Explain has a row for each of bottoms, with what each edge of history adds to its score.
func (e *Embedding) Explain(history embedding.History, bottoms []int32) embedding.Matrix {
	row, parts := e.foldIn(history)
	shares := linalg.NewMatrix(len(bottoms), len(row))
	linalg.MulTransposedAdd(shares, linalg.Pick(e.Bottom, bottoms), parts)
	e.missedEdges(history, func(edge int, h []float32, members []int32) {
		for i, bottom := range bottoms {
			if j, inside := slices.BinarySearch(members, bottom); inside {
				shares.Row(i)[edge] = row[edge] * h[j]
			}
		}
	})
	return shares
}
