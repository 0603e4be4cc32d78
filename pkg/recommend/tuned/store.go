package tuned

import (
	"errors"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
)

const kind = "tuned"

type stored struct {
	Report
	Largest float64 `json:"largest"`
}

// Store implements embedding.Storer.
func (s *Scorer) Store(a *embedding.Archive) string {
	a.PutSettings(stored{s.Report, s.sieve.largest})
	a.PutMissed(s.sieve.missed)
	if r := s.ranker; r != nil {
		a.PutMatrix("ranker_weights", r.weights)
		embedding.Put(a, "ranker_bias", r.bias)
		embedding.Put(a, "ranker_tail", r.tail)
	}
	return kind
}

func init() { embedding.RegisterKind(kind, restore) }

func restore(a *embedding.Archive, g *bigraph.Graph) (embedding.Scorer, error) {
	var settings stored
	a.Settings(&settings)
	vectors, missed := a.Vectors(g), a.Missed(g)
	var r *ranker
	if settings.Reranked {
		r = &ranker{weights: a.Matrix("ranker_weights", featureCount, embedding.AnyLength)}
		r.bias, r.tail = embedding.Get[float32](a, "ranker_bias", r.weights.Cols), embedding.Get[float32](a, "ranker_tail", r.weights.Cols)
	}
	if a.Err() != nil {
		return nil, a.Err()
	}
	needsWalks, tooWide := settings.Reranked || settings.Formed, settings.Formed && g.NumBottom() > mostFormed
	if settings.Largest <= 0 || len(vectors.SingularValues) != vectors.Dim() || needsWalks && !settings.Walks || tooWide || g.NumEdges() == 0 {
		return nil, errors.New("its settings contradict each other")
	}
	s := newSpace(g.Positive(), settings.Weighing)
	s.adopt(settings.Largest, *vectors, missed)
	return newScorer(s, settings.Report, r), nil
}
