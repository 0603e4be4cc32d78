package gebe

import (
	"context"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/spectral"
)

// Factors implements embedding.Factored.
func (e *Embedding) Factors() *embedding.Embedding { return &e.Embedding }

// Misses implements embedding.Patched.
func (e *Embedding) Misses(side bigraph.Side, node int) bool {
	return e.missed[side][node] != 0 || e.graph.From(side).Degree(node) == 0
}

// within has the exact measures of a component, with a side on top. HW = W·H′, where
// H′ is the bottom side's H, so from the bottom it gives columns of the same MHP.
func (e *Embedding) within(part *spectral.Part, side bigraph.Side) *Proximity {
	return &Proximity{part.From(side), e.settings.Omega}
}

// exactly drops the error of a measure, which a part's own nodes and normalized weights cannot cause.
func exactly(measure embedding.Matrix, _ error) embedding.Matrix { return measure }

// Score implements embedding.Scorer.
func (e *Embedding) Score(top, bottom int) float32 {
	if e.missed[bigraph.Top][top] == 0 {
		return e.Embedding.Score(top, bottom)
	}
	part := e.parts.Of(bigraph.Top, int32(top))
	column, inside := slices.BinarySearch(part.Members[bigraph.Bottom], int32(bottom))
	if !inside {
		return 0
	}
	return exactly(e.within(part, bigraph.Top).MHP(context.Background(), part.Numbers(bigraph.Top, int32(top))...)).Data[column]
}

// ScoreRows implements embedding.Scorer.
func (e *Embedding) ScoreRows(dst []float32, tops []int32) {
	embedding.ScorePatched(e, bigraph.Top, dst, tops, e.Embedding.ScoreRows)
}

// ScoreColumns implements embedding.ColumnScorer.
func (e *Embedding) ScoreColumns(dst []float32, bottoms []int32) {
	embedding.ScorePatched(e, bigraph.Bottom, dst, bottoms, embedding.Transpose(&e.Embedding, e.graph).ScoreRows)
}

// ScoreMissed implements embedding.Patched, by MHP within each node's component.
func (e *Embedding) ScoreMissed(ctx context.Context, side bigraph.Side, nodes []int32, use func(i int, row embedding.MissedRow)) error {
	return e.parts.Each(ctx, side, nodes, func(part *spectral.Part, places []int, some []int32) {
		mhp := exactly(e.within(part, side).MHP(context.WithoutCancel(ctx), part.Numbers(side, some...)...))
		for i, place := range places {
			use(place, embedding.MissedRow{Nodes: part.Members[side.Other()], Scores: mhp.Row(i)})
		}
	})
}

// Background implements embedding.Patched. No path leaves a component, so there is none.
func (e *Embedding) Background(bigraph.Side) []float32 { return nil }

// Similarities implements embedding.Patched, by MHS within the node's component.
func (e *Embedding) Similarities(ctx context.Context, side bigraph.Side, node int) ([]int32, []float32, error) {
	part := e.parts.Of(side, int32(node))
	scores, err := e.within(part, side).SimilarTo(ctx, part.Numbers(side, int32(node))[0])
	return part.Members[side], scores, err
}
