package gebe

import (
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
)

// Score is the dot product of the two vectors, or the exact MHP if the vectors do not hold the top node.
func (e *Embedding) Score(top, bottom int) float32 {
	if e.Local.Unembedded(bigraph.Top, top) {
		return e.Local.Score(top, bottom)
	}
	return e.Embedding.Score(top, bottom)
}

// ScoreRows implements embedding.Scorer.
func (e *Embedding) ScoreRows(dst []float32, tops []int32) {
	e.Embedding.ScoreRows(dst, tops)
	e.Local.Overwrite(dst, bigraph.Top, tops)
}

func (e *Embedding) scoreColumns(dst []float32, bottoms []int32) {
	embedding.Transpose(&e.Embedding, e.graph).ScoreRows(dst, bottoms)
	e.Local.Overwrite(dst, bigraph.Bottom, bottoms)
}

// fill makes lists by a search of the vectors, or within a node's component if the vectors do not hold it.
func (e *Embedding) fill(ctx context.Context, side bigraph.Side, batch ranking.Batch) (ranking.Batch, error) {
	local := e.Local
	exact, embedded := batch.Partition(func(i int) bool { return local.Unembedded(side, int(batch.Nodes[i])) })
	err := local.Rows(ctx, side, exact.Nodes, func(i int, others []int32, scores []float32) {
		exact.Lists[i].OfferSparse(scores, others, batch.Length)
		batch.Done.Add(1)
	})
	if err != nil {
		return batch, err
	}
	return embedded.Search(ctx, linalg.Matrix(e.Side(side)), linalg.Matrix(e.Side(side.Other())))
}
