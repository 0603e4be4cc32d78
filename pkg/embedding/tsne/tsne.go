// Package tsne lays an embedding out in the plane, to be looked at.
//
// It is t-SNE (van der Maaten and Hinton, 2008) on the cosines of the vectors:
// nodes with similar vectors land close together. Distances between clusters, and
// the axes, mean nothing. All pairs are summed, so a picture holds only the
// best-connected nodes of a side.
package tsne

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
	"github.com/twomode-go/twomode/pkg/progress"
)

// The number of nodes in a picture, and its limit: ten times the nodes take a hundred times as long.
const (
	defaultNodes = 1000
	maxNodes     = 10_000
)

// leastLength is the shortest vector that float32 can safely scale to length 1.
const leastLength = 1e-30

// Options are the settings of Layout.
type Options struct {
	Side     bigraph.Side
	Nodes    int // the most to lay out, up to 10,000; 0 for 1,000. Time grows as its square.
	Seed     uint64
	Progress progress.Func
}

// A Picture places node Nodes[i] at (X[i], Y[i]). It is a series for gonum/plot.
type Picture struct {
	Nodes []int32 // by falling degree
	X, Y  []float64
}

// Len is the number of nodes.
func (p *Picture) Len() int { return len(p.Nodes) }

// XY is the place of node Nodes[i].
func (p *Picture) XY(i int) (x, y float64) { return p.X[i], p.Y[i] }

// Layout places the nodes of highest degree among those that have a vector.
func Layout(ctx context.Context, model *embedding.Model, options Options) (*Picture, error) {
	switch {
	case model == nil || model.Graph == nil || model.Scorer == nil:
		return nil, errors.New("a picture needs a fitted model")
	case options.Side != bigraph.Top && options.Side != bigraph.Bottom:
		return nil, fmt.Errorf("there is no side %d", options.Side)
	case options.Nodes < 0 || options.Nodes > maxNodes:
		return nil, fmt.Errorf("a picture holds up to %d nodes, not %d", maxNodes, options.Nodes)
	}
	embedded, err := model.Vectors()
	if err != nil {
		return nil, err
	}
	vectors, g := linalg.Matrix(embedded.Side(options.Side)), model.Graph.From(options.Side)
	local := ranking.HooksOf(model.Scorer).Local
	degrees, hasVector := make([]float32, g.NumTop()), make([]bool, g.NumTop())
	for node := range degrees {
		degrees[node] = float32(g.Degree(node))
		hasVector[node] = linalg.Norm(vectors.Row(node)) > leastLength && !local.Unembedded(options.Side, node)
	}
	busiest := ranking.Best(degrees, cmp.Or(options.Nodes, defaultNodes), nil, hasVector)
	picture := &Picture{Nodes: ranking.NodesOf(busiest)}
	p, err := affinities(ctx, embedding.Matrix(linalg.Pick(vectors, picture.Nodes)))
	if err != nil {
		return nil, err
	}
	places, err := descend(ctx, p, options)
	if err != nil {
		return nil, err
	}
	for _, place := range places {
		picture.X, picture.Y = append(picture.X, float64(place.X)), append(picture.Y, float64(place.Y))
	}
	return picture, nil
}
