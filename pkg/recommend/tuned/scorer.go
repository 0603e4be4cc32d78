package tuned

import (
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/spectral"
)

// A Scorer is the fitted recommender. The ranker only permutes the filter's scores
// among the best unseen nodes of a row, so reasons and columns are the filter's.
type Scorer struct {
	Report Report

	sieve     *sieve
	ranker    *ranker // nil if there is none
	describer *describer
}

func newScorer(space *space, report Report, ranker *ranker) *Scorer {
	s := &Scorer{Report: report, sieve: newSieve(space, report.Filter, report.Terms), ranker: ranker}
	s.sieve.parts = spectral.NewParts(space.graph, space.matrix)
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
	embedding.ScorePatched(s, bigraph.Top, dst, tops, func(dst []float32, tops []int32) { s.score(dst, s.sieve.queries(tops)) })
}

// ScoreHistory scores every bottom node for a top node with these edges.
func (s *Scorer) ScoreHistory(dst []float32, history embedding.History) {
	s.score(dst, []query{s.sieve.query(history)})
}

func (s *Scorer) score(dst []float32, queries []query) {
	s.sieve.score(dst, queries, func(row int, scores []float32, w walked) {
		q := queries[row]
		if s.ranker == nil || linalg.Norm(q.vector) == 0 || len(q.bottoms) == len(scores) {
			return
		}
		head := embedding.Best(scores, headLength, q.bottoms, nil)
		merits := s.ranker.merits(s.describer.describe(q, head, w))
		for place, entry := range embedding.Best(merits, len(head), nil, nil) {
			scores[head[entry.Node].Node] = head[place].Score
		}
	})
}

// eachKernelRow hands use, for each of bottoms, what a unit of every bottom node adds to its score, but for popularity.
func (s *Scorer) eachKernelRow(bottoms []int32, use func(i int, adds []float32)) {
	v := s.sieve
	rows := min(len(bottoms), embedding.RowsAtOnce(len(v.boosts)))
	buffer := make([]float32, rows*len(v.boosts))
	for first := 0; first < len(bottoms); first += rows {
		some := bottoms[first:min(first+rows, len(bottoms))]
		v.spread(buffer, v.unitQueries(some), func(row int, adds []float32, _ walked) {
			kernel.Scale(v.boosts[some[row]], adds, adds) // the filter is symmetric
			use(first+row, adds)
		})
	}
}

// Explain has a row for each of bottoms, with what each edge of history adds to its
// score by the filter. Popularity is nobody's reason, and is left out.
func (s *Scorer) Explain(history embedding.History, bottoms []int32) embedding.Matrix {
	q, shares := s.sieve.query(history), linalg.NewMatrix(len(bottoms), len(history.Bottoms))
	s.eachKernelRow(bottoms, func(i int, adds []float32) {
		for edge, bottom := range q.bottoms {
			shares.Row(i)[edge] = q.x[edge] * adds[bottom]
		}
	})
	return shares
}

// ScoreColumns implements embedding.ColumnScorer, by the filter alone.
func (s *Scorer) ScoreColumns(dst []float32, bottoms []int32) {
	embedding.ScorePatched(s, bigraph.Bottom, dst, bottoms, s.columns)
}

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

// Factors implements embedding.Factored. Only a filter without walks has any.
func (s *Scorer) Factors() *embedding.Embedding {
	v := s.sieve
	if s.Report.Walks {
		return nil
	}
	bottom := linalg.NewMatrix(v.basis.Dims())
	linalg.ScaleRows(bottom, v.basis, v.boosts)
	linalg.ScaleColumns(bottom, v.gains)
	return &embedding.Embedding{Top: v.vectors.Top, Bottom: bottom}
}

// Vectors returns the singular vectors of each side, times the singular values.
func (s *Scorer) Vectors() *embedding.Embedding { return &s.sieve.vectors }
