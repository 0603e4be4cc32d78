package embedding

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// A Model is a Scorer with the graph that it was fitted on, and how.
type Model struct {
	Graph   *bigraph.Graph
	Scorer  Scorer
	Method  string          // the method's name
	Options json.RawMessage // the method's options, as given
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
	return &Model{g, scorer, method.Name(), options}, nil
}

// Vectors returns the nodes' vectors, or an error if the method has none or they do not fit the graph.
func (m *Model) Vectors() (*Embedding, error) {
	vectorizer, ok := m.Scorer.(Vectorizer)
	if !ok {
		return nil, fmt.Errorf("method %s gives no vectors: use one that does, such as gebep", m.Method)
	}
	return vectorizer.Vectors(), vectorizer.Vectors().check(m.Graph)
}
