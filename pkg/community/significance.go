package community

import (
	"cmp"
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/model"
)

// Significance sets the modularity that [Leiden] finds in g beside that which it finds in randomized networks.
// A sparse random network has a high modularity too, so only the difference is evidence of communities.
//
// The comparison is fair only if every network is searched with the same effort. Unless options has Restarts,
// that effort is low, and so Observed may be a little under the best Q of g. If the null model drops
// the weights, as the default does, then g is searched without its own.
func Significance(ctx context.Context, g *bigraph.Graph, options LeidenOptions, ensemble model.Ensemble,
) (model.Significance, error) {
	const edgesInAll, mostQuickRestarts = 1500, 8 // about 2 ms of work
	options.Restarts = cmp.Or(options.Restarts, min(max(1, edgesInAll/(g.NumEdges()+1)), mostQuickRestarts))
	options.Progress = nil // the ensemble reports its own
	return ensemble.Test(ctx, g, func(sample *bigraph.Graph) (float64, error) {
		p, err := Leiden(ctx, sample, options)
		if err != nil {
			return 0, err
		}
		return p.Modularity, nil
	})
}

// DefaultSamples is a number of randomized networks that [Significance] searches within about a second:
// 99 for up to 2,000 edges, and 5 from 40,000. It is 0 for over 100,000 edges.
func DefaultSamples(g *bigraph.Graph) int {
	const edgesInAll, mostEdges, fewest, most = 200_000, 100_000, 5, 99
	if g.NumEdges() > mostEdges {
		return 0
	}
	return min(max(fewest, edgesInAll/(g.NumEdges()+1)), most)
}
