package tuned

import (
	"cmp"

	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/proximity"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
)

// A Scorer is the fitted recommender. The ranker only permutes the filter's scores
// among the best unseen nodes of a row, so reasons and columns are the filter's.
type Scorer struct {
	Report Report

	hooks
	sieve     *sieve
	ranker    *ranker // nil if there is none
	describer *describer
}

type hooks = ranking.Hooks

func newScorer(space *space, report Report, ranker *ranker) *Scorer {
	s := &Scorer{Report: report, sieve: newSieve(space, report.Filter, report.termSet), ranker: ranker}
	size := float64(cmp.Or(report.Filter.Walks[0], 1))
	s.sieve.local = proximity.NewLocal(space.graph, space.missed, space.matrix, []float64{0, size, size / 2})
	similar := proximity.NewLocal(space.graph, space.missed, space.matrix, []float64{1, 1, 1.0 / 2, 1.0 / 6})
	s.hooks = hooks{Owner: s, Columns: s.columns, History: s.scoreHistory, Reasons: s.explain, Local: similar}
	if s.Report.Rank = space.vectors.Dim(); ranker != nil {
		s.describer = newDescriber(s.sieve)
	}
	return s
}

func (s *Scorer) String() string { return s.Report.String() }

// Score implements embedding.Scorer, at the cost of a whole row.
func (s *Scorer) Score(top, bottom int) float32 {
	row := make([]float32, s.sieve.graph.NumBottom())
	s.ScoreRows(row, []int32{int32(top)})
	return row[bottom]
}

// ScoresByRow tells package eval to ask for rows, not pairs.
func (s *Scorer) ScoresByRow() {}

// ScoreRows implements embedding.Scorer.
func (s *Scorer) ScoreRows(dst []float32, tops []int32) {
	s.score(dst, s.sieve.queries(tops))
}

// scoreHistory scores every bottom node for a top node with these edges.
func (s *Scorer) scoreHistory(dst []float32, history ranking.History) {
	s.score(dst, []query{s.sieve.query(history)})
}

func (s *Scorer) score(dst []float32, queries []query) {
	s.sieve.score(dst, queries, func(row int, scores []float32, w walked) {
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
	v := s.sieve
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
// score by the filter. Popularity is nobody's reason, and is left out.
func (s *Scorer) explain(history ranking.History, bottoms []int32) linalg.Matrix {
	q, shares := s.sieve.query(history), linalg.NewMatrix(len(bottoms), len(history.Bottoms))
	s.eachKernelRow(bottoms, func(i int, adds []float32) {
		for edge, bottom := range q.bottoms {
			shares.Row(i)[edge] = q.x[edge] * adds[bottom]
		}
	})
	return shares
}

// columns scores by the filter alone.
func (s *Scorer) columns(dst []float32, bottoms []int32) {
	v := s.sieve
	kernels, product := panel(v.graph.NumBottom()), panel(v.graph.NumTop())
	s.eachKernelRow(bottoms, func(i int, adds []float32) {
		popularity, lane := v.popularity(v.counts[bottoms[i]]), i%lanes
		for bottom, add := range adds {
			kernels.Row(bottom)[lane] = add + popularity*v.pull(bottom)
		}
		if lane == lanes-1 || i == len(bottoms)-1 {
			multiply(v.matrix(), product, kernels)
			kernel.Transpose(dst[(i-lane)*product.Rows:], product.Rows, product.Data, lanes, product.Rows, lane+1)
		}
	})
}

// Vectors returns the singular vectors of each side, times the singular values.
func (s *Scorer) Vectors() *embedding.Embedding { return &s.sieve.vectors }
