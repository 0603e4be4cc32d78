package tuned

import (
	"errors"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/archive"
)

const kind = "tuned"

type stored struct {
	Report
	Largest float64 `json:"largest"`
}

func (s *Scorer) store(a *archive.Archive) {
	a.PutSettings(stored{s.Report, s.sieve.largest})
	a.PutUnembedded(s.sieve.missed)
	if r := s.ranker; r != nil {
		a.PutMatrix("ranker_weights", r.weights)
		archive.Put(a, "ranker_bias", r.bias)
		archive.Put(a, "ranker_tail", r.tail)
	}
}

func init() { archive.Register(kind, (*Scorer).store, restore) }

func restore(a *archive.Archive, g *bigraph.Graph) (*Scorer, error) {
	var settings stored
	a.Settings(&settings)
	var vectors embedding.Embedding
	vectors.Top, vectors.Bottom, vectors.SingularValues = a.Vectors(g)
	missed := a.Unembedded(g)
	var r *ranker
	if settings.Reranked {
		r = &ranker{weights: a.Matrix("ranker_weights", featureCount, archive.AnyLength)}
		r.bias, r.tail = archive.Get[float32](a, "ranker_bias", r.weights.Cols), archive.Get[float32](a, "ranker_tail", r.weights.Cols)
	}
	if a.Err() != nil {
		return nil, a.Err()
	}
	needsWalks, tooWide := settings.Reranked || settings.Formed, settings.Formed && g.NumBottom() > mostFormed
	if settings.Largest <= 0 || len(vectors.SingularValues) != vectors.Dim() || needsWalks && !settings.Walks || tooWide || g.NumEdges() == 0 {
		return nil, errors.New("its settings contradict each other")
	}
	s := newSpace(g.Positive(), settings.Weighing)
	s.adopt(settings.Largest, vectors, missed)
	return newScorer(s, settings.Report, r), nil
}
