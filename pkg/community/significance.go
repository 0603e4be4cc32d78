package community

import (
	"cmp"
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/model"
)

// testRestarts is the default of the restarts that [Significance] gives each network, up to Leiden's own default.
const testRestarts = 2

// Significance sets the modularity that [Leiden] finds in g beside that which it finds in randomized networks.
// A sparse random network has a high modularity too, so only the difference is evidence of communities.
//
// The comparison is fair only if every network is searched with the same effort. Unless options has Restarts,
// that effort is low, and so Observed may be a little under the best Q of g. If the null model drops
// the weights, as the default does, then g is searched without its own.
func Significance(ctx context.Context, g *bigraph.Graph, options LeidenOptions, ensemble model.Ensemble,
) (model.Significance, error) {
	options.Restarts = cmp.Or(options.Restarts, min(testRestarts, defaultRestarts(g)))
	options.Progress = nil // the ensemble reports its own
	return ensemble.Test(ctx, g, func(sample *bigraph.Graph) (float64, error) {
		p, err := Leiden(ctx, sample, options)
		if err != nil {
			return 0, err
		}
		return p.Modularity, nil
	})
}
