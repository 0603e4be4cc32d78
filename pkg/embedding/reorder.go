package embedding

import (
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/memory"
)

// Reorder returns a copy of g in which top nodes that share neighbors have near numbers.
// It is faster to embed if there are millions of bottom nodes, as more of their vectors stay in cache.
func Reorder(ctx context.Context, g *bigraph.Graph) (*bigraph.Graph, error) {
	order, err := linalg.ClusterRows(ctx, g)
	if err != nil {
		return nil, err
	}
	rows := g.Rows()
	bytes := 4*len(rows.Neighbors) + 4*len(rows.Weights) + 8*len(rows.Times)
	if err := memory.Check("reordering the network", float64(bytes)); err != nil {
		return nil, err
	}
	bottoms := make([]int32, g.NumBottom())
	for bottom := range bottoms {
		bottoms[bottom] = int32(bottom)
	}
	return g.Subgraph(order, bottoms), ctx.Err()
}
