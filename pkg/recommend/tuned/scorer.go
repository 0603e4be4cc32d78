package tuned

import (
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/proximity"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
	"github.com/twomode-go/twomode/pkg/internal/spectral"
	"github.com/twomode-go/twomode/pkg/recommend/tuned/internal/format1"
)

// A Scorer is the fitted recommender.
type Scorer struct {
	Report Report

	hooks
	rows    embedding.Scorer // an *engine, or a *format1.Scorer
	vectors embedding.Embedding
}

type hooks = ranking.Hooks

// similarPaths weigh the paths by which nodes of a small component are compared: Poisson, as in GEBE.
var similarPaths = []float64{1, 1, 1.0 / 2, 1.0 / 6, 1.0 / 24}

func newScorer(
	g *bigraph.Graph, rows embedding.Scorer, report Report, vectors embedding.Embedding, unembedded [2][]uint8,
) *Scorer {
	s := &Scorer{Report: report, rows: rows, vectors: vectors, hooks: ranking.HooksOf(rows)}
	switch rows := rows.(type) {
	case *format1.Scorer:
		s.hooks = rows.Hooks()
	case *engine:
		s.Again = func(method any) any {
			m, _ := method.(Method)
			return refit{m, rows, report}
		}
	}
	normalized := func() *spectral.Matrix { return spectral.Normalize(g, spectral.Symmetric) }
	s.Owner, s.Local = s, proximity.NewLocal(g, unembedded, normalized, similarPaths)
	return s
}

// String is the report's sentence.
func (s *Scorer) String() string { return s.Report.String() }

// Score implements embedding.Scorer, at the cost of a list.
func (s *Scorer) Score(top, bottom int) float32 { return s.rows.Score(top, bottom) }

// ScoreRows implements embedding.Scorer.
func (s *Scorer) ScoreRows(dst []float32, tops []int32) { s.rows.ScoreRows(dst, tops) }

// ScoresByRow tells package eval to ask for rows, not pairs.
func (s *Scorer) ScoresByRow() {}

// Vectors returns the singular vectors of each side, times the singular values.
// The ranker sees them, but their dot products are not its scores.
func (s *Scorer) Vectors() *embedding.Embedding { return &s.vectors }
