package embedding

import (
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
)

// Transpose turns a Scorer of g into one of g.Transpose(), with the same score for each
// pair. Only the tuned recommender differs, as it leaves out its ranker.
func Transpose(scorer Scorer, g *bigraph.Graph) Scorer {
	if e, ok := scorer.(*Embedding); ok {
		return &Embedding{e.Bottom, e.Top, e.SingularValues}
	}
	return transposed{scorer, g.NumTop()}
}

type transposed struct {
	scorer Scorer
	tops   int
}

func (t transposed) Score(bottom, top int) float32 { return t.scorer.Score(top, bottom) }

func (t transposed) ScoreRows(dst []float32, bottoms []int32) {
	if columns := ranking.HooksOf(t.scorer).Columns; columns != nil {
		columns(dst, bottoms)
		return
	}
	for row, bottom := range bottoms {
		for top := range t.tops {
			dst[row*t.tops+top] = t.scorer.Score(top, int(bottom))
		}
	}
}
