// Package recommend serves a model by name: the best bottom nodes for a top node
// and the reverse, lists for a newcomer, the reasons for a list, and similar nodes.
//
// [Fit] learns from a graph, and [Load] opens a model file. A [Recommender] never
// changes, so any number of goroutines may share one.
//
// # Conventions
//
// A node is asked for by its name or its display label, and an unknown one is an
// error that lists the nearest. Lists are best first, with ties in node order, and
// are never padded.
package recommend

import (
	"context"

	"sync"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	_ "github.com/twomode-go/twomode/pkg/method" // so that Load knows every method's file
	"github.com/twomode-go/twomode/pkg/progress"
	"github.com/twomode-go/twomode/pkg/recommend/tuned"
	"github.com/twomode-go/twomode/pkg/similar"
)

// A Recommender serves a model.
type Recommender struct {
	*embedding.Model
	positive   func() *bigraph.Graph
	meanWeight func() float32
	degrees    [2]func() []float32 // by side, as scores
	indexes    [2]*similar.Index   // by side
}

// New serves a model.
func New(model *embedding.Model) *Recommender {
	positive := sync.OnceValue(model.Graph.Positive)
	meanWeight := sync.OnceValue(func() float32 { return float32(positive().TotalWeight() / float64(model.Graph.NumEdges())) })
	degrees := func(side bigraph.Side) func() []float32 {
		return sync.OnceValue(func() (scores []float32) {
			for _, degree := range model.Graph.Degrees(side) {
				scores = append(scores, float32(degree))
			}
			return scores
		})
	}
	return &Recommender{
		model, positive, meanWeight, [2]func() []float32{degrees(bigraph.Top), degrees(bigraph.Bottom)},
		[2]*similar.Index{similar.NewIndex(model.Graph, bigraph.Top), similar.NewIndex(model.Graph, bigraph.Bottom)},
	}
}

// Fit fits a method to g. With a nil method it is the self-tuning recommender.
func Fit(ctx context.Context, g *bigraph.Graph, method embedding.Method) (*Recommender, error) {
	if method == nil {
		method = tuned.Method{}
	}
	return serve(embedding.Fit(ctx, g, method))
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
	Reasons    int      // give each entry up to this many of the top node's own bottom nodes that led to it
	Progress   progress.Func
}

// A Recommendation is one entry of a list.
type Recommendation struct {
	Top, Bottom Node
	Score       float32
	// Popular marks an entry that is there by popularity alone, its Score being its
	// degree, because the node that the list is for has no edge to go by.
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
