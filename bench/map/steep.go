package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/embedding/latent"
)

// steepCircles says how far off β is on circles whose nodes can hardly move past each other.
func steepCircles() {
	const firstSeed, seeds, tolerance = 401, 6, 5 // the last in percent
	harness.Header("Network", "Mean degree", "β is off by", "Within 5%", "In its 90% interval")
	for _, c := range []struct {
		nodes                               int
		gammaTop, gammaBottom, degree, beta float64
	}{
		{1500, 2.5, 2.5, 10, 6}, {1500, 2.1, 2.1, 10, 8}, {1500, 2.8, 2.8, 8, 10},
		{1000, poisson, poisson, 10, 7}, {2000, 2.4, poisson, 8, 10}, {2000, 2.2, poisson, 5, 7},
	} {
		var network planted
		var percents []float64
		within, covered := 0, 0
		for seed := range uint64(seeds) {
			network = draw(c.nodes, c.nodes, c.gammaTop, c.gammaBottom, c.degree, c.beta, firstSeed+seed)
			m := harness.Must(latent.Infer(context.Background(), network.graph, latent.Options{}))
			percent := 100 * (m.Beta/c.beta - 1)
			percents = append(percents, percent)
			if math.Abs(percent) <= tolerance {
				within++
			}
			if m.BetaInterval[0] <= c.beta && c.beta <= m.BetaInterval[1] {
				covered++
			}
		}
		span := fmt.Sprintf("%+.1f%% to %+.1f%%", slices.Min(percents), slices.Max(percents))
		harness.Row(network.name, c.degree, span, fmt.Sprint(within, " of ", seeds), covered)
	}
}
