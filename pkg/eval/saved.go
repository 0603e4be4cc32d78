package eval

import (
	"context"
	"errors"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
)

// Saved lets a model that is fitted already take part in a comparison, under the
// protocols that rank. Its Fit learns nothing, and needs the Train of
// NewSplit(model.Graph, test). A top node that the model does not know gets the
// fallback, and a bottom node that it does not know is on no list.
func Saved(model *embedding.Model) embedding.Method { return saved{model} }

type saved struct{ model *embedding.Model }

func (s saved) Name() string { return s.model.Method }

// MarshalJSON keeps the runs of different models from being taken for each other.
func (saved) MarshalJSON() ([]byte, error) { return nil, errors.New("it is a saved model") }

func (s saved) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	own := s.model.Graph
	if g.NumEdges() != own.NumEdges() || g.NumTop() < own.NumTop() || g.NumBottom() < own.NumBottom() {
		return nil, errors.New("a saved model must be tested on a split whose training edges are its own")
	}
	return savedScorer{s.model.Scorer, own}, ctx.Err()
}

// A savedScorer knows only the first nodes of each side of a split: those of its own graph.
type savedScorer struct {
	embedding.Scorer
	graph *bigraph.Graph
}
