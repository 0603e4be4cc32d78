package eval

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
)

// Streams keep the random choices that share a seed independent.
const (
	validationStream = iota + 0x6576616c00
	nonEdgeStream
)

// ValidationOptions say what NewValidation holds out.
type ValidationOptions struct {
	Users int     // the most top nodes to hold out edges of; 0 for 2,000
	Share float64 // the expected share of such a node's edges; 0 for 0.1
	N     int     // the length of a list; 0 for DefaultN
	Seed  uint64
}

// A Validation is a cheap test that a method makes from its own training edges: it
// fits Train, and scores the result as often as it likes.
type Validation struct {
	Split
	Tops []int32 // the top nodes that have edges in Test, in rising order
	n    int
}

// NewValidation holds out some edges of a random sample of top nodes, so a large
// graph loses few. Every top node keeps an edge.
func NewValidation(g *bigraph.Graph, options ValidationOptions) *Validation {
	rng := rand.New(rand.NewPCG(options.Seed, validationStream))
	wanted, share := cmp.Or(options.Users, 2000), cmp.Or(options.Share, 0.1)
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
		if wanted--; wanted == 0 {
			break
		}
	}
	train, test := g.Partition(holds)
	return &Validation{Split{Train: train, Test: test, Seed: options.Seed}, linked(test), options.N}
}

// Users is the number of top nodes that Score averages over. It is 0 for a graph
// too small to validate on.
func (v *Validation) Users() int { return len(v.Tops) }

// Score is full ranking of the held-out edges.
func (v *Validation) Score(ctx context.Context, scorer embedding.Scorer) (Metrics, error) {
	return Rank(ctx, scorer, v.Split, RankOptions{N: v.n})
}
