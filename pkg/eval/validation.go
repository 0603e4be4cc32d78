package eval

import (
	"cmp"
	"fmt"
	"math/rand/v2"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// Streams keep the random choices that share a seed independent.
const (
	validationStream = iota + 0x6576616c00 // "eval" in ASCII
	nonEdgeStream
)

// ValidationOptions say what NewValidation holds out.
type ValidationOptions struct {
	Users int     // the most top nodes to hold out edges of; 0 for 2,000
	Share float64 // the expected share of such a node's edges; 0 for 0.1
	// Latest holds out the latest Share of all events instead, if the graph has times that differ.
	Latest bool
	Seed   uint64
}

// The defaults of ValidationOptions. With 2,000 users the standard error of a recall is about 0.01 or less.
const (
	defaultUsers           = 2000
	defaultValidationShare = 0.1
)

// A Validation is a cheap test that a method makes from its own training edges: it
// fits Train, and scores the result with [Rank] as often as it likes.
type Validation struct {
	Split
	// Tops are the top nodes that have edges in Test, in rising order. A graph that is
	// too small to validate on has none.
	Tops []int32
}

// NewValidation holds out some edges of a random sample of top nodes, so a large
// graph loses few. Unless Latest is set, every top node keeps an edge. It panics if
// Users is negative, or if Share is not between 0 and 1.
func NewValidation(g *bigraph.Graph, options ValidationOptions) *Validation {
	wanted, share := cmp.Or(options.Users, defaultUsers), cmp.Or(options.Share, defaultValidationShare)
	if wanted < 0 || !(share > 0 && share <= 1) {
		panic(fmt.Sprintf("eval: cannot hold out a share %v of the edges of %d nodes", share, wanted))
	}
	rng := rand.New(rand.NewPCG(options.Seed, validationStream))
	if options.Latest {
		if train, later, err := splitByTime(g, share); err == nil {
			split := splitOf(train, ofSomeTops(later, wanted, rng))
			split.Seed = options.Seed
			return &Validation{split, linked(split.Test)}
		}
	}
	holds := make([]bool, g.NumEdges())
	for _, top := range rng.Perm(g.NumTop()) {
		degree := g.Degree(top)
		held := min(int(share*float64(degree)+rng.Float64()), degree-1)
		if held <= 0 {
			continue
		}
		for _, edge := range rng.Perm(degree)[:held] {
			holds[int(g.Rows().Offsets[top])+edge] = true
		}
		wanted--
		if wanted == 0 {
			break
		}
	}
	train := g.FilterEdges(func(index int, _ bigraph.Edge) bool { return !holds[index] })
	test := g.FilterEdges(func(index int, _ bigraph.Edge) bool { return holds[index] })
	return &Validation{Split{Train: train, Test: test, Seed: options.Seed}, linked(test)}
}

// ofSomeTops keeps the edges of a random sample of the top nodes that have any.
func ofSomeTops(g *bigraph.Graph, count int, rng *rand.Rand) *bigraph.Graph {
	tops, kept := linked(g), make([]bool, g.NumTop())
	for _, i := range rng.Perm(len(tops))[:min(count, len(tops))] {
		kept[tops[i]] = true
	}
	return g.FilterEdges(func(_ int, e bigraph.Edge) bool { return kept[e.Top] })
}
