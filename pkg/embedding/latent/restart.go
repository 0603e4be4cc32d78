package latent

import (
	"context"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/model"
)

// restart makes more maps from other seeds, and measures how far they put each node from its place here.
func (m *Map) restart(ctx context.Context, options Options, clustering clusteringTest) error {
	var gaps []float64
	squares := [2][]float64{make([]float64, len(m.Top.Kappa)), make([]float64, len(m.Bottom.Kappa))}
	for range options.Restarts {
		options.Seed = nextSeed(options.Seed)
		other, err := fitMap(ctx, m.Graph, options, clustering)
		if err != nil {
			return err
		}
		if _, err := other.AlignTo(m); err != nil {
			return err
		}
		m.eachInLargest(func(side bigraph.Side, node int) {
			gap := model.AngleBetween(m.side(side).Direction[node], other.side(side).Direction[node])
			gaps = append(gaps, gap)
			squares[side][node] += gap * gap / float64(options.Restarts)
		})
	}
	slices.Sort(gaps)
	m.RestartGap = gaps[len(gaps)/2]
	// Two maps each have their own error, so the gap between them has twice the variance.
	factor := spreadOfNormal(m.Dim) / math.Sqrt2
	m.eachInLargest(func(side bigraph.Side, node int) {
		spread := &m.side(side).Spread[node]
		*spread = min(math.Pi, max(*spread, factor*math.Sqrt(squares[side][node])))
	})
	return nil
}
