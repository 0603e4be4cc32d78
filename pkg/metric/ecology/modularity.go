package ecology

import (
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/community"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// prepareModularity gives the web the full search, and each randomized web a single run of it.
//
// A longer search finds a higher Q in any web, by up to a standard deviation of the null model. So each
// randomized web is credited with what the full search gains over a single run in the real one.
// The test then compares searches of equal effort.
func prepareModularity(ctx context.Context, web *bigraph.Graph, options Options) (measure, error) {
	const fullSearch, singleRun = 0, 1 // as restarts
	search := func(g *bigraph.Graph, restarts int, seed uint64) (float64, error) {
		if !web.Weighted() {
			g = g.Unweighted() // Patefield's model would add weights
		}
		p, err := community.Leiden(ctx, g, community.LeidenOptions{Restarts: restarts, Seed: seed})
		if err != nil {
			return 0, err
		}
		return p.Modularity, nil
	}
	best, err := search(web, fullSearch, options.Seed)
	if err != nil || options.NoNull {
		return measure{value: best}, err
	}
	const samplesPerRun = 32 // so the gain costs 3% more
	runs, gain := parallel.Chunks(options.Samples, samplesPerRun), 0.0
	for run := range runs {
		q, err := search(web, singleRun, options.Seed+uint64(run))
		if err != nil {
			return measure{}, err
		}
		gain += (best - q) / float64(runs)
	}
	return measure{best, func(g *bigraph.Graph) (float64, error) {
		q, err := search(g, singleRun, options.Seed)
		return q + gain, err
	}}, nil
}
