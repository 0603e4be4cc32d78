package tuned

import (
	"errors"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/archive"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
	"github.com/twomode-go/twomode/pkg/recommend/tuned/internal/format1"
)

type stored struct {
	Report
	Settings *settings `json:"chosen"` // absent in format 1
}

func init() { archive.Register("tuned", (*Scorer).store, restore) }

func (s *Scorer) store(a *archive.Archive) {
	a.PutUnembedded(s.Local.Marks)
	switch rows := s.rows.(type) {
	case *format1.Scorer:
		rows.Store(a)
	case *engine:
		a.PutSettings(stored{s.Report, &rows.settings})
		if r := rows.ranker; r != nil {
			a.PutMatrix("ranker_weights", r.weights)
			archive.Put(a, "ranker_output", r.output)
		}
	}
}

var errContradiction = errors.New("its settings contradict each other")

func restore(a *archive.Archive, g *bigraph.Graph) (*Scorer, error) {
	var file stored
	var vectors embedding.Embedding
	a.Settings(&file)
	vectors.Top, vectors.Bottom, vectors.SingularValues = a.Vectors(g)
	unembedded := a.Unembedded(g)
	if a.Err() != nil {
		return nil, a.Err()
	}
	if len(vectors.SingularValues) != vectors.Dim() || g.NumEdges() == 0 {
		return nil, errContradiction
	}
	var rows embedding.Scorer
	var err error
	if file.Settings == nil {
		file.Served = byRanker
		rows, err = format1.Restore(a, g, vectors, unembedded)
	} else {
		rows, err = restoreEngine(a, g, file, vectors)
	}
	if err != nil {
		return nil, err
	}
	return newScorer(g, rows, file.Report, vectors, unembedded), nil
}

func restoreEngine(a *archive.Archive, g *bigraph.Graph, file stored, vectors embedding.Embedding) (*engine, error) {
	const mostPower = 8
	s := *file.Settings
	timed := s.Horizon > 0 && s.HalfLife > 0 && g.Rows().Times != nil
	known := slices.Contains([]string{byRanker, byWalk, byTrend, byPopularity}, file.Served)
	if !known || !timed && (s.Horizon != 0 || s.Repeats) || s.Power < 0 || s.Power > mostPower ||
		s.Weights.Good < 0 || s.Weights.Quantiles != nil && len(s.Weights.Quantiles) == 0 {
		return nil, errContradiction
	}
	x := newIndex(g, s)
	if file.Served != byRanker {
		return newEngine(x, file.Served, nil), nil
	}
	x.setVectors(vectors)
	r := &ranker{weights: a.Matrix("ranker_weights", archive.AnyLength, x.featureCount())}
	r.output = archive.Get[float32](a, "ranker_output", r.weights.Rows)
	return newEngine(x, byRanker, r), a.Err()
}

// featureCount is the number of features that the ranker of this index sees.
func (x *index) featureCount() int {
	w := x.open(ranking.History{})
	defer w.close()
	w.walk()
	w.chooseHead()
	return w.describe().Rows
}
