package embedding

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
)

// A Model is a Scorer with the graph that it was fitted on, and how.
type Model struct {
	Graph   *bigraph.Graph
	Scorer  Scorer
	Method  string          // the method's name
	Options json.RawMessage // the method's options, as given

	rotation linalg.Matrix // of the vectors that the model shows; empty for none
}

// Fit fits a method to a graph.
func Fit(ctx context.Context, g *bigraph.Graph, method Method) (*Model, error) {
	if g == nil || method == nil {
		return nil, errors.New("a fit needs a graph and a method")
	}
	scorer, err := method.Fit(ctx, g)
	if err != nil {
		return nil, err
	}
	options, err := json.Marshal(method)
	if err != nil {
		return nil, fmt.Errorf("recording the options of %s: %w", method.Name(), err)
	}
	return &Model{Graph: g, Scorer: scorer, Method: method.Name(), Options: options}, nil
}

// Vectors returns the nodes' vectors, or an error if the method has none or they do not fit the graph.
func (m *Model) Vectors() (*Embedding, error) {
	vectorizer, ok := m.Scorer.(Vectorizer)
	if !ok {
		return nil, fmt.Errorf("method %s gives no vectors: use one that does, such as gebep", m.Method)
	}
	if err := vectorizer.Vectors().check(m.Graph); err != nil {
		return nil, err
	}
	return m.rotated(vectorizer.Vectors()), nil
}

// VectorsGiveScores reports whether the model has vectors whose dot products are its scores,
// judging by a sample of pairs. If not, a vector database would not give the model's lists.
func (m *Model) VectorsGiveScores() bool {
	const pairs, rounding = 16, 1e-3
	vectorizer, ok := m.Scorer.(Vectorizer)
	if !ok {
		return false
	}
	e, local := vectorizer.Vectors(), ranking.HooksOf(m.Scorer).Local
	for i := range pairs {
		top := i * m.Graph.NumTop() / pairs
		if top == m.Graph.NumTop() || m.Graph.Degree(top) == 0 || local.Unembedded(bigraph.Top, top) {
			continue
		}
		bottom := int(m.Graph.Neighbors(top)[0])
		bound := linalg.Norm(e.Top.Row(top)) * linalg.Norm(e.Bottom.Row(bottom))
		if math.Abs(float64(m.Scorer.Score(top, bottom)-e.Score(top, bottom))) > rounding*bound {
			return false
		}
	}
	return true
}
