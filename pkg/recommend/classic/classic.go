// Package classic has simple recommenders that are hard to beat: [Walk] (RP3β),
// [EASE], [Trending] and [Blocks].
//
// They ignore weights: an edge is an edge. In the first three, a parameter that is left at 0
// is chosen by NDCG on edges held out of the graph, which are the latest if it has times.
package classic

import (
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/eval"
)

// leastUsers with held-out edges are needed to tell settings apart.
const leastUsers = 30

// choose returns the settings whose scorer does best on held-out edges, or the first if the graph is too small.
func choose[S any](
	ctx context.Context, g *bigraph.Graph, seed uint64, settings []S,
	fit func(*bigraph.Graph, S) (embedding.Scorer, error),
) (S, error) {
	best, bestNDCG := settings[0], 0.0
	v := eval.NewValidation(g, eval.ValidationOptions{Latest: true, Seed: seed})
	if len(v.Tops) < leastUsers {
		return best, ctx.Err()
	}
	for _, setting := range settings {
		scorer, err := fit(v.Train, setting)
		if err != nil {
			return best, err
		}
		metrics, err := eval.Rank(ctx, scorer, v.Split, eval.RankOptions{})
		if err != nil {
			return best, err
		}
		if metrics.NDCG > bestNDCG {
			best, bestNDCG = setting, metrics.NDCG
		}
	}
	return best, nil
}
