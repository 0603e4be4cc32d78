// Package format1 serves the tuned models of model file format 1, so that a stored model
// keeps its lists. It cannot fit one.
//
// With A the normalized weights, x a top node's row of it, P = AᵀA, Q the leading
// eigenvectors of P and d the degrees of the bottom nodes, such a model scores
//
//	x·(c₁P + c₂P² + Q·g·Qᵀ)·dᵇ + c₀·Σx·d,
//
// and a small network then reorders the head of each list. Every constant in this
// package is part of the format, and must not change.
package format1

import (
	"cmp"
	"encoding/json"
	"errors"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/archive"
	"github.com/twomode-go/twomode/pkg/internal/proximity"
)

type settings struct {
	Normalization normalization `json:"weighing"`
	Filter        filter        `json:"filter"`
	Largest       float64       `json:"largest"`
	Walks         bool          `json:"walks"`  // whether the filter has the terms in P
	Formed        bool          `json:"formed"` // whether the ranker was trained without the nearest top nodes
	Reranked      bool          `json:"reranked"`

	stored json.RawMessage // all of them, as in the file
}

// Restore reads the scorer of g, whose vectors and marks of unembedded nodes are read already.
func Restore(a *archive.Archive, g *bigraph.Graph, vectors embedding.Embedding, marks [2][]uint8) (*Scorer, error) {
	s := &Scorer{settings: settings{stored: a.JSON}}
	how := &s.settings
	a.Settings(how)
	if how.Reranked {
		s.ranker = &ranker{weights: a.Matrix("ranker_weights", featureCount, archive.AnyLength)}
		s.ranker.bias = archive.Get[float32](a, "ranker_bias", s.ranker.weights.Cols)
		s.ranker.tail = archive.Get[float32](a, "ranker_tail", s.ranker.weights.Cols)
	}
	if a.Err() != nil {
		return nil, a.Err()
	}
	if how.Largest <= 0 || how.Reranked && !how.Walks {
		return nil, errors.New("its settings contradict each other")
	}
	svd := newDecomposition(g.Positive(), how.Normalization)
	svd.setVectors(how.Largest, vectors, marks)
	s.linear = newLinear(svd, how.Filter, how.Walks)
	size := float64(cmp.Or(how.Filter.Walks[0], 1))
	s.linear.local = proximity.NewLocal(svd.graph, marks, svd.matrix, []float64{0, size, size / 2})
	if s.ranker != nil {
		s.describer = newDescriber(s.linear, !how.Formed)
	}
	return s, nil
}

// Store writes what Restore reads.
func (s *Scorer) Store(a *archive.Archive) {
	a.PutSettings(s.settings.stored)
	if r := s.ranker; r != nil {
		a.PutMatrix("ranker_weights", r.weights)
		archive.Put(a, "ranker_bias", r.bias)
		archive.Put(a, "ranker_tail", r.tail)
	}
}
