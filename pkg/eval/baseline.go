package eval

import (
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// The baselines, which every comparison includes.
var (
	// Popularity scores a pair by the degree of its bottom node: the same list for all.
	Popularity embedding.Method = popularity{}
	// Degree scores a pair by (top degree + 1)(bottom degree + 1). It ranks a top
	// node's list as Popularity does, and is hard to beat against uniform non-edges.
	Degree embedding.Method = degreeProduct{}
)

type popularity struct{}

func (popularity) Name() string { return "popularity" }

func (popularity) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	return product(g, func(int) int { return 1 }, g.Transpose().Degree), ctx.Err()
}

type degreeProduct struct{}

func (degreeProduct) Name() string { return "degree" }

func (degreeProduct) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	ofTop := func(top int) int { return g.Degree(top) + 1 }
	ofBottom := func(bottom int) int { return g.Transpose().Degree(bottom) + 1 }
	return product(g, ofTop, ofBottom), ctx.Err()
}

// product returns the one-dimensional embedding that scores a pair by top(u)·bottom(v).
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
