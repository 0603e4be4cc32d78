// Package tuned is the recommender that tunes itself.
//
// A list is made in two stages, and costs by the top node's neighborhood, not by the
// size of the graph. First, short walks from the node's edges find about two hundred
// candidates. Then a small neural network, the ranker, orders them by what the walks,
// the singular vectors and the times say of each.
//
// The ranker learns from edges held out of the graph itself: the latest, if there are
// times. It is served only if it beats popularity, the trend and the first stage alone
// on edges that it was not taught on. Last, all but the ranker is fitted to the whole graph.
package tuned

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/progress"
)

// defaultBudget is the estimated work, in core-seconds, that a fit aims to keep to.
const defaultBudget = 40

// Method is the tuned recommender. The zero value is right for most uses.
type Method struct {
	// Dim is the number of singular vectors; 0 for as many, up to 512, as the graph and the budget call for.
	Dim int `json:"dim"`
	// Budget is work as estimated from counts, in core-seconds; 0 for 40. A larger
	// one teaches the ranker on more top nodes, and keeps more vectors on large graphs.
	Budget   float64       `json:"budget"`
	Seed     uint64        `json:"seed"`
	Progress progress.Func `json:"-"`
}

var errNoEdge = errors.New("the graph has no edge to learn from")

// Name is "tuned".
func (Method) Name() string { return "tuned" }

// Fit implements embedding.Method. The Scorer is a *Scorer.
func (m Method) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	switch {
	case m.Dim < 0 || m.Dim > mostRank:
		return nil, fmt.Errorf("the dimension is %d: it must be from 1 to %d", m.Dim, mostRank)
	case !(m.Budget >= 0) || math.IsInf(m.Budget, 0):
		return nil, fmt.Errorf("the budget is %v: it must be a positive number", m.Budget)
	case g.NumEdges() == 0:
		return nil, errNoEdge
	}
	t, err := m.newTuner(ctx, g, newPlan(g, m.Dim, cmp.Or(m.Budget, defaultBudget)))
	if err != nil {
		return nil, err
	}
	// Neither training nor a decomposition keeps all cores busy, so the whole graph is decomposed meanwhile.
	var whole wholeGraph
	var wholeErr error
	var background sync.WaitGroup
	silent := m
	silent.Progress = nil
	background.Go(func() { whole, wholeErr = silent.prepare(ctx, g, t.settings) })
	r, report, err := t.learn(ctx)
	background.Wait()
	if err = cmp.Or(err, wholeErr); err != nil {
		return nil, err
	}
	return whole.scorer(r, report), nil
}

// A wholeGraph is the part of a model that needs no held-out edges.
type wholeGraph struct {
	index      *index
	unembedded [2][]uint8
}

func (m Method) prepare(ctx context.Context, g *bigraph.Graph, s settings) (wholeGraph, error) {
	x := newIndex(g, s)
	vectors, unembedded, err := m.decompose(ctx, x)
	if err == nil {
		x.setVectors(vectors)
	}
	return wholeGraph{x, unembedded}, err
}

func (w wholeGraph) scorer(r *ranker, report Report) *Scorer {
	return newScorer(w.index.graph, newEngine(w.index, report.Served, r), report, w.index.vectors, w.unembedded)
}

// Work estimates the core-seconds of Fit, from counts alone.
func (m Method) Work(g *bigraph.Graph) float64 {
	return newPlan(g, m.Dim, cmp.Or(m.Budget, defaultBudget)).work
}

// A refit is the method with the settings and the ranker of an earlier fit. It holds out no edges.
type refit struct {
	Method
	earlier *engine
	report  Report
}

func (r refit) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	s := r.earlier.settings
	switch {
	case g.NumEdges() == 0:
		return nil, errNoEdge
	case s.Horizon > 0 && g.Rows().Times == nil:
		return nil, errors.New("the earlier model learned from times, and these edges have none: read them too")
	case !s.Weights.flat() && !g.Weighted():
		return nil, errors.New("the earlier model learned from weights, and these edges have none: read them too")
	}
	whole, err := r.prepare(ctx, g, s)
	if err != nil {
		return nil, err
	}
	r.report.Reused = true
	return whole.scorer(r.earlier.ranker, r.report), nil
}
