package embedding

import "github.com/twomode-go/twomode/pkg/bigraph"

// A ColumnScorer has a faster way than pair by pair to score every top node.
type ColumnScorer interface {
	Scorer
	// ScoreColumns scores each of bottoms against every top node, a row of dst for each.
	ScoreColumns(dst []float32, bottoms []int32)
}

// Transpose turns a Scorer of g into one of g.Transpose(), with the same score for each
// pair, unless a ColumnScorer says otherwise.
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
	if fast, ok := t.scorer.(ColumnScorer); ok {
		fast.ScoreColumns(dst, bottoms)
		return
	}
	for row, bottom := range bottoms {
		for top := range t.tops {
			dst[row*t.tops+top] = t.scorer.Score(top, int(bottom))
		}
	}
}
