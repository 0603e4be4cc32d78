package trade

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/metric/centrality"
	"github.com/twomode-go/twomode/pkg/metric/internal/linear"
	"github.com/twomode-go/twomode/pkg/progress"
)

// FitnessOptions are the settings of [Fitness].
type FitnessOptions struct {
	// Rounds is the most rounds to take; 0 for 1000. They stop sooner once no score changes by 10⁻¹⁰.
	Rounds   int
	Progress progress.Func
}

const (
	defaultRounds = 1000 // bounds the time where some scores tend slowly to 0
	tolerance     = 1e-10
)

// Fitness is the fitness F of the top nodes and the complexity Q of the bottom ones (Tacchella et al.).
// Both start at 1, and each round computes, from the round before,
//
//	F = Σ Q over a top node's neighbors,   Q = 1 / Σ (1/F) over a bottom node's,
//
// and scales each side to a mean of 1. So a product is only as complex as its weakest exporter allows.
// In a sparse network many scores tend to 0, and their order then depends on the number of rounds.
//
// The graph must have no weights; see [Advantage]. A node with no edge scores 0, and is not in the mean.
func Fitness(ctx context.Context, g *bigraph.Graph, options FitnessOptions) (centrality.Scores, error) {
	if options.Rounds < 0 {
		return centrality.Scores{}, fault.Errorf("%v is %d: give a positive number, or 0 for the default",
			fault.Setting{Option: "Rounds"}, options.Rounds)
	}
	if err := checkSpecializations(ctx, g); err != nil {
		return centrality.Scores{}, err
	}
	ones := func(n int) []float64 { return slices.Repeat([]float64{1}, n) }
	scores := centrality.Scores{Top: ones(g.NumTop()), Bottom: ones(g.NumBottom())}
	next := centrality.Scores{Top: ones(g.NumTop()), Bottom: ones(g.NumBottom())}
	matrix, weakness := linear.Plain(g), make([]float64, g.NumTop())
	degrees, rounds := centrality.Degree(g), cmp.Or(options.Rounds, defaultRounds)
	for round := range rounds {
		if err := ctx.Err(); err != nil {
			return centrality.Scores{}, err
		}
		options.Progress.Report("finding fitness", round, rounds)
		const floor = 1e-290 // a score that tends to 0 stays here, so that sums of its inverse are finite
		for node, fitness := range scores.Top {
			weakness[node] = 1 / max(fitness, floor)
		}
		matrix.Mul(bigraph.Top, next.Top, scores.Bottom)
		matrix.Mul(bigraph.Bottom, next.Bottom, weakness)
		for node, sum := range next.Bottom {
			if sum > 0 {
				next.Bottom[node] = 1 / sum
			}
		}
		scaleToMeanOne(next.Top, degrees.Top)
		scaleToMeanOne(next.Bottom, degrees.Bottom)
		scores, next = next, scores
		if max(largestChange(scores.Top, next.Top), largestChange(scores.Bottom, next.Bottom)) < tolerance {
			break
		}
	}
	return scores, nil
}

func largestChange(a, b []float64) float64 { return floats.Distance(a, b, math.Inf(1)) }

func scaleToMeanOne(scores, degrees []float64) {
	linked := floats.Count(func(degree float64) bool { return degree > 0 }, degrees)
	floats.Scale(float64(linked)/floats.Sum(scores), scores)
}
