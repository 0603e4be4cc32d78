package latent

import (
	"context"
	"math"
)

const (
	steepBeta    = 3 // up to here, nodes that move alone undo local folds
	stepsPerBeta = 8 // above 2: the rounds of a cycle, and the sweeps after them
	mostRounds   = 40
	mostCycles   = 5
	leastRise    = 0.02 // of β in a cycle, to be worth another
	noisyRise    = 100  // over the edges: what chance adds to β in a small graph

	leastReach, mostReach = 3, 60   // of runs
	leastKnot, mostKnot   = -0.5, 3 // in octaves
)

// untangle moves whole groups of nodes, in cycles that go on while β rises.
// Each ends with plain sweeps, which ease stretched arcs and give β from the posterior's samples.
func (f *fitting) untangle(ctx context.Context) error {
	for range mostCycles {
		before := f.beta()
		steps := int(stepsPerBeta * (before - 2))
		if err := f.anneal(ctx, min(steps, mostRounds)); err != nil {
			return err
		}
		var betas []float64
		for sweep := range steps {
			f.report.Report("settling the map", sweep, steps)
			if err := f.sweep(ctx, sweepKind{hot: true, resize: true, narrow: true, free: f.free}); err != nil {
				return err
			}
			betas = append(betas, float64(f.beta()))
		}
		if f.setBeta(meanOfLast(betas, steps/2)); f.beta() < before*(1+max(leastRise, noisyRise/float32(f.edges))) {
			break
		}
	}
	return nil
}

// anneal softens the curve and steepens it again, while groups of all sizes move.
// The nodes around a misplaced group have made room for it, and under the steep
// curve that would outweigh what the right place offers.
func (f *fitting) anneal(ctx context.Context, rounds int) error {
	steep := float64(f.beta())
	soft, cooling := max(steepBeta, steep/2), rounds*2/3
	for round := range rounds {
		f.report.Report("untangling the map", round, rounds)
		kind := sweepKind{hot: true, resize: true, narrow: true, free: f.free}
		if round <= cooling {
			f.setBeta(steep * math.Pow(soft/steep, float64(cooling-round)/float64(cooling)))
			kind.free = freeMu
		}
		size := math.Mod(float64(round)*math.Phi, 1) // covers 0 to 1 evenly, however few the rounds
		for _, c := range f.chains {
			if err := c.moveGroups(ctx, c.runs(int(leastReach*math.Pow(mostReach/leastReach, size)))); err != nil {
				return err
			}
			if err := c.moveGroups(ctx, c.knots(float32(leastKnot+(mostKnot-leastKnot)*size))); err != nil {
				return err
			}
		}
		if err := f.sweep(ctx, kind); err != nil {
			return err
		}
	}
	return nil
}
