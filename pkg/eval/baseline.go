package eval

import (
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// Popularity scores a pair by the degree of its bottom node: the same list for all.
type Popularity struct{}

// Name is "popularity".
func (Popularity) Name() string { return "popularity" }

// Fit implements embedding.Method.
func (Popularity) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	return product(g, func(int) int { return 1 }, g.Transpose().Degree), ctx.Err()
}

// Degree scores a pair by (top degree + 1)(bottom degree + 1). It ranks a top
// node's list as Popularity does, and is hard to beat against uniform non-edges.
type Degree struct{}

// Name is "degree".
func (Degree) Name() string { return "degree" }

// Fit implements embedding.Method.
func (Degree) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	return product(g,
		func(top int) int { return g.Degree(top) + 1 },
		func(bottom int) int { return g.Transpose().Degree(bottom) + 1 }), ctx.Err()
}

// product is the embedding with one number a node.
func product(g *bigraph.Graph, top, bottom func(node int) int) *embedding.Embedding {
	column := func(nodes int, value func(int) int) embedding.Matrix {
		m := embedding.Matrix(linalg.NewMatrix(nodes, 1))
		for node := range nodes {
			m.Data[node] = float32(value(node))
		}
		return m
	}
	return &embedding.Embedding{Top: column(g.NumTop(), top), Bottom: column(g.NumBottom(), bottom)}
}
