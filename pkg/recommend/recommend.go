// Package recommend serves a model by name: the best bottom nodes for a top node
// and the reverse, lists for a newcomer, the reasons for a list, and similar nodes.
//
// [Fit] learns from a graph, and [Load] opens a model file. A [Recommender] never
// changes, so any number of goroutines may share one.
//
// # Conventions
//
// A node is asked for by its name or its display label, and an unknown one is an
// error that lists the nearest. Among candidates, denied nodes and a session's items, unknown
// names are skipped unless none is known. Lists are best first, with ties in node order, and
// are never padded.
package recommend

import (
	"context"
	"sync"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
	"github.com/twomode-go/twomode/pkg/method"
	"github.com/twomode-go/twomode/pkg/progress"
	"github.com/twomode-go/twomode/pkg/recommend/tuned"
	"github.com/twomode-go/twomode/pkg/similar"
)

// A Recommender serves a model.
type Recommender struct {
	*embedding.Model

	// Made on first use.
	positive   func() *bigraph.Graph
	meanWeight func() float32
	fallbacks  [2]func() []float32 // by side, for its nodes that have no edge
	indexes    [2]*similar.Index   // by side
}

// New serves a model.
func New(model *embedding.Model) *Recommender {
	g := model.Graph
	r := &Recommender{Model: model, positive: sync.OnceValue(g.Positive)}
	r.meanWeight = sync.OnceValue(func() float32 { return float32(r.positive().TotalWeight() / float64(g.NumEdges())) })
	for _, side := range []bigraph.Side{bigraph.Top, bigraph.Bottom} {
		r.indexes[side] = similar.NewIndex(g, side)
		r.fallbacks[side] = sync.OnceValue(func() []float32 {
			return ranking.Fallback(r.scorerFor(side), g.From(side))
		})
	}
	return r
}

// scorerFor has a side on top.
func (r *Recommender) scorerFor(side bigraph.Side) embedding.Scorer {
	if side == bigraph.Bottom {
		return embedding.Transpose(r.Scorer, r.Graph)
	}
	return r.Scorer
}

// Fit fits a method to g. With a nil method it is the self-tuning recommender.
func Fit(ctx context.Context, g *bigraph.Graph, m embedding.Method) (*Recommender, error) {
	if m == nil {
		m = tuned.Method{}
	}
	return serve(embedding.Fit(ctx, g, m))
}

// Refit fits the model's method to another graph, such as a day's longer log. It keeps the options and
// the settings that were chosen on held-out edges, and aligns any vectors to this model's.
func (r *Recommender) Refit(ctx context.Context, g *bigraph.Graph, report progress.Func) (*Recommender, error) {
	again, err := method.Again(r.Model, report)
	if err != nil {
		return nil, err
	}
	model, err := embedding.Fit(ctx, g, again)
	if err != nil {
		return nil, err
	}
	if _, hasVectors := model.Scorer.(embedding.Vectorizer); hasVectors {
		return serve(model.AlignedTo(r.Model))
	}
	return New(model), nil
}

// Load opens a model file that Save wrote.
func Load(path string) (*Recommender, error) { return serve(embedding.Load(path)) }

func serve(model *embedding.Model, err error) (*Recommender, error) {
	if err != nil {
		return nil, err
	}
	return New(model), nil
}

// Options shape a list.
type Options struct {
	N int // the most nodes in a list; 0 for 10
	// Side is that of the nodes that lists are made for. The lists hold nodes of the other.
	Side       bigraph.Side
	ShowSeen   bool     // also list the nodes that it already has an edge to
	Candidates []string // list only these; nil for any
	Deny       []string // never list these
	// Only lists just the nodes that have one of these values, for each attribute that it names.
	// Except never lists a node that has one.
	Only, Except []Tag
	// Fallback gives an unknown name the list of a node with no edge, where it would be an error.
	Fallback bool
	// Skipped, if not nil, is told the unknown names that were skipped, and among
	// what: "candidates", "denied nodes", "items" or, with Fallback, "names".
	Skipped  func(among string, names []string)
	Reasons  int // give each entry up to this many of the top node's own bottom nodes that led to it
	Progress progress.Func
}

// A Tag is a value of an attribute, such as the genre Comedy. A node has it if the value is its whole
// cell, or one of the parts that |, a semicolon or a comma separate. Case does not matter.
type Tag struct{ Attribute, Value string }

// A Recommendation is one entry of a list.
type Recommendation struct {
	Top, Bottom Node
	Score       float32
	// Popular marks an entry that is there by popularity alone, because the node that the list is for has
	// no edge to go by. Its Score is its degree, unless the model has learned what is popular now.
	Popular bool
	Because []Node // the strongest reason first
}

// A Node is a node as people know it.
type Node struct {
	Name  string
	Label string // the name again, if it has no label
}

func (n Node) String() string { return n.Label }

func nodeOf(names *bigraph.Names, node int) Node { return Node{names.Name(node), names.Label(node)} }
