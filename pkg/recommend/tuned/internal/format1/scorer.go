package format1

import (
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
)

// A Scorer is a stored recommender. The ranker only permutes the filter's scores
// among the best unseen nodes of a row, so reasons and columns are the filter's.
type Scorer struct {
	settings  settings
	linear    *linear
	ranker    *ranker // nil if there is none
	describer *describer
}

// Hooks are the scorer's, without an owner.
func (s *Scorer) Hooks() ranking.Hooks {
	return ranking.Hooks{Columns: s.columns, History: s.scoreHistory, Reasons: s.explain}
}

// Score implements embedding.Scorer, at the cost of a whole row.
func (s *Scorer) Score(top, bottom int) float32 {
	row := make([]float32, s.linear.graph.NumBottom())
	s.ScoreRows(row, []int32{int32(top)})
	return row[bottom]
}

// ScoreRows implements embedding.Scorer.
func (s *Scorer) ScoreRows(dst []float32, tops []int32) {
	s.score(dst, s.linear.queries(tops))
}

// scoreHistory scores every bottom node for a top node with these edges.
func (s *Scorer) scoreHistory(dst []float32, history ranking.History) {
	s.score(dst, []query{s.linear.query(history)})
}

func (s *Scorer) score(dst []float32, queries []query) {
	s.linear.score(dst, queries, func(row int, scores []float32, w walked) {
		q := queries[row]
		if s.ranker == nil || linalg.Norm(q.vector) == 0 || len(q.bottoms) == len(scores) {
			return
		}
		head := ranking.Best(scores, headLength, q.bottoms, nil)
		merits := s.ranker.merits(s.describer.describe(q, head, w))
		for place, entry := range ranking.Best(merits, len(head), nil, nil) {
			scores[head[entry.Node].Node] = head[place].Score
		}
	})
}

// eachKernelRow hands use, for each of bottoms, what a unit of every bottom node adds to its score, but for popularity.
func (s *Scorer) eachKernelRow(bottoms []int32, use func(i int, adds []float32)) {
	v := s.linear
	rows := min(len(bottoms), ranking.RowsAtOnce(len(v.boosts)))
	buffer := make([]float32, rows*len(v.boosts))
	for first := 0; first < len(bottoms); first += rows {
		some := bottoms[first:min(first+rows, len(bottoms))]
		v.spread(buffer, v.unitQueries(some), func(row int, adds []float32, _ walked) {
			kernel.Scale(v.boosts[some[row]], adds, adds) // the filter is symmetric
			use(first+row, adds)
		})
	}
}

// explain has a row for each of bottoms, with what each edge of history adds to its
// score by the filter. The popularity term is left out.
func (s *Scorer) explain(history ranking.History, bottoms []int32) linalg.Matrix {
	q, shares := s.linear.query(history), linalg.NewMatrix(len(bottoms), len(history.Bottoms))
	s.eachKernelRow(bottoms, func(i int, adds []float32) {
		for edge, bottom := range q.bottoms {
			shares.Row(i)[edge] = q.x[edge] * adds[bottom]
		}
	})
	return shares
}

// columns scores by the filter alone.
func (s *Scorer) columns(dst []float32, bottoms []int32) {
	v := s.linear
	kernels, product := panel(v.graph.NumBottom()), panel(v.graph.NumTop())
	s.eachKernelRow(bottoms, func(i int, adds []float32) {
		popularity, lane := v.popularity(v.counts[bottoms[i]]), i%lanes
		for bottom, add := range adds {
			kernels.Row(bottom)[lane] = add + popularity*v.popularityWeight(bottom)
		}
		if lane == lanes-1 || i == len(bottoms)-1 {
			multiply(v.matrix(), product, kernels)
			kernel.Transpose(dst[(i-lane)*product.Rows:], product.Rows, product.Data, lanes, product.Rows, lane+1)
		}
	})
}

// A ranker is a network of one hidden layer, from a candidate's features to its merit.
type ranker struct {
	weights    linalg.Matrix // features × hidden
	bias, tail []float32
}

func (r *ranker) merits(features linalg.Matrix) []float32 {
	hidden, merits := linalg.NewMatrix(features.Rows, len(r.bias)), make([]float32, features.Rows)
	for i := range merits {
		copy(hidden.Row(i), r.bias)
	}
	linalg.MulAdd(hidden, features, r.weights)
	kernel.Gate(hidden.Data, hidden.Data, hidden.Data, 0)
	for i := range merits {
		merits[i] = kernel.Dot(hidden.Row(i), r.tail)
	}
	return merits
}
