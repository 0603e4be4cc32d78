package embedding

import (
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// Reorder returns a copy of g in which top nodes that share neighbors have near numbers.
// It is faster to embed if there are millions of bottom nodes, as more of their vectors stay in cache.
func Reorder(ctx context.Context, g *bigraph.Graph) (*bigraph.Graph, error) {
	order, err := linalg.ClusterRows(ctx, g)
	if err != nil {
		return nil, err
	}
	return g.Permuted(ctx, order)
}
