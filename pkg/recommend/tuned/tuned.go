// Package tuned is the recommender that tunes itself.
//
// With A the normalized weights, x a top node's row of it, P = AᵀA, Q the leading
// eigenvectors of P and d the degrees of the bottom nodes, it scores
//
//	x·(c₁P + c₂P² + Q·g·Qᵀ)·dᵇ + c₀·Σx·d.
//
// GEBEᵖ, popularity and the graph filters that lead the public benchmarks are all of
// this form. The power of the weights, the normalization, c, the staircase g and b
// are chosen on edges held out of the graph itself. A small network, learned on the
// same edges, then reorders the head of each list if that proves to help. Last,
// everything is fitted again on the whole graph.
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
	// Dim is the most eigenvectors; 0 for as many, up to 512, as the budget allows.
	Dim int `json:"dim"`
	// Budget is work as estimated from counts, in core-seconds; 0 for 40.
	// A larger one tries more settings, and keeps the walks on larger graphs.
	Budget   float64       `json:"budget"`
	Seed     uint64        `json:"seed"`
	Progress progress.Func `json:"-"`
}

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
		return nil, errors.New("the graph has no edge to learn from")
	}
	g = g.Positive()
	t := &tuner{Method: m, plan: newPlan(g, m.Dim, cmp.Or(m.Budget, defaultBudget))}
	report, ranker, err := t.tune(ctx, g)
	if err != nil {
		return nil, err
	}
	space, err := t.decompose(ctx, g, report.Weighing)
	if err != nil {
		return nil, err
	}
	return newScorer(space, report, ranker), nil
}

// Work estimates the core-seconds of Fit, from counts alone.
func (m Method) Work(g *bigraph.Graph) float64 {
	return newPlan(g, m.Dim, cmp.Or(m.Budget, defaultBudget)).work()
}
