// Package tuned is the recommender that tunes itself.
//
// A list is made in two stages, and costs by the top node's neighborhood, not by the
// size of the graph. First, short walks from the node's edges find about a hundred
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
	c, err := m.tune(ctx, g, newPlan(g, m.Dim, cmp.Or(m.Budget, defaultBudget)))
	if err != nil {
		return nil, err
	}
	return m.fit(ctx, g, c)
}

// fit fits what needs no held-out edges.
func (m Method) fit(ctx context.Context, g *bigraph.Graph, c choice) (embedding.Scorer, error) {
	x := newIndex(g, c.settings)
	vectors, unembedded, err := m.decompose(ctx, x)
	if err != nil {
		return nil, err
	}
	if c.ranker != nil {
		x.setVectors(vectors)
	}
	return newScorer(g, newEngine(x, c.report.Served, c.ranker), c.report, vectors, unembedded), nil
}

// Work estimates the core-seconds of Fit, from counts alone.
func (m Method) Work(g *bigraph.Graph) float64 {
	return newPlan(g, m.Dim, cmp.Or(m.Budget, defaultBudget)).work
}

// A refit is the method with the settings and the ranker of an earlier fit. It holds out no edges.
type refit struct {
	Method
	earlier choice
}

func (r refit) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	c := r.earlier
	c.report.Reused = true
	switch {
	case g.NumEdges() == 0:
		return nil, errNoEdge
	case c.settings.Horizon > 0 && g.Rows().Times == nil:
		return nil, errors.New("the earlier model learned from times, and these edges have none: read their times too")
	case !c.settings.Weights.flat() && !g.Weighted():
		return nil, errors.New("the earlier model learned from weights, and these edges have none: read their weights too")
	}
	return r.fit(ctx, g, c)
}
