package latent

import (
	"context"
	"math"
)

// These were tuned on planted networks with a high β.
const (
	steepBeta    = 3 // up to here, nodes that move alone undo local folds
	stepsPerBeta = 8 // a cycle has this many rounds, and as many sweeps, for each unit of β above 2
	mostRounds   = 40
	mostCycles   = 5
	leastRise    = 0.02 // the share by which β must rise in a cycle for another to follow
	noisyRise    = 100  // divided by the edges, the share by which β rises by chance in a small graph

	leastReach, mostReach     = 3, 60   // of arcGroups, in nodes
	leastOctaves, mostOctaves = -0.5, 3 // of shortEdgeGroups
)

// untangle moves whole groups of nodes, in cycles that go on while β rises.
// Each ends with plain sweeps, which ease stretched arcs and give β from the posterior's samples.
func (e *ensemble) untangle(ctx context.Context) error {
	for range mostCycles {
		before := e.beta()
		steps := int(stepsPerBeta * (before - 2))
		if err := e.anneal(ctx, min(steps, mostRounds)); err != nil {
			return err
		}
		var betas []float64
		for sweep := range steps {
			e.report.Report("settling the map", sweep, steps)
			if err := e.sweep(ctx, sweepKind{sampling: true, kappa: true, narrow: true, free: e.free}); err != nil {
				return err
			}
			betas = append(betas, float64(e.beta()))
		}
		e.setBeta(meanOfLast(betas, steps/2))
		if e.beta() < before*(1+max(leastRise, noisyRise/float32(e.edges))) {
			break
		}
	}
	return nil
}

// anneal lowers β and raises it again, while groups of all sizes move. The nodes around a
// misplaced group have adapted to it, and at a high β that would outweigh the gain of moving it.
func (e *ensemble) anneal(ctx context.Context, rounds int) error {
	steep := float64(e.beta())
	soft, cooling := max(steepBeta, steep/2), rounds*2/3
	for round := range rounds {
		e.report.Report("untangling the map", round, rounds)
		kind := sweepKind{sampling: true, kappa: true, narrow: true, free: e.free}
		if round <= cooling {
			e.setBeta(steep * math.Pow(soft/steep, float64(cooling-round)/float64(cooling)))
			kind.free = freeMu
		}
		size := math.Mod(float64(round)*math.Phi, 1) // covers 0 to 1 evenly, however few the rounds
		reach := int(leastReach * math.Pow(mostReach/leastReach, size))
		octaves := float32(leastOctaves + (mostOctaves-leastOctaves)*size)
		for _, c := range e.chains {
			if err := c.moveGroups(ctx, c.arcGroups(reach)); err != nil {
				return err
			}
			if err := c.moveGroups(ctx, c.shortEdgeGroups(octaves)); err != nil {
				return err
			}
		}
		if err := e.sweep(ctx, kind); err != nil {
			return err
		}
	}
	return nil
}
