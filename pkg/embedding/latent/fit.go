package latent

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/progress"
)

const (
	leastSweeps, mostSweeps = 10, 30
	cheapWork               = 2e5 // edges times sweeps that a small graph gets, as they take no time
	sweepsPerBeta           = 8   // above 1: under a steep curve, nodes move slowly
	coldSweeps              = 2
	betaWindow              = 4   // β is the mean over this many sweeps
	shapeEdges              = 1e6 // β and μ are fitted to a sample of about this many
)

// fit samples the posterior, and then climbs to the nearest peak. β comes from the
// samples alone: at the peak the positions have been fitted to the very edges that
// would measure it, which makes it too high.
func (c *chain) fit(ctx context.Context, free freedom, report progress.Func) error {
	sweeps := leastSweeps
	if free != fixedShape {
		sweeps = int(clamp(cheapWork/float64(len(c.sides[0].neighbors)), leastSweeps, mostSweeps))
	}
	var betas []float64
	for sweep := 0; sweep < sweeps; sweep++ {
		report.Report("fitting the map", sweep, sweeps+coldSweeps)
		if sweep%3 == 2 && sweep+2 < sweeps {
			c.even()
		}
		if err := c.sweep(ctx, sweepKind{hot: true, resize: sweep%2 == 0, free: free}); err != nil {
			return err
		}
		betas = append(betas, float64(c.beta))
		if free != fixedShape {
			sweeps = max(sweeps, min(mostSweeps, int(sweepsPerBeta*(c.beta-1))))
		}
	}
	c.beta = meanOfLast(betas, betaWindow)
	if free != fixedShape && c.beta > steepBeta {
		if err := c.untangle(ctx, free, report); err != nil {
			return err
		}
	}
	free = min(free, freeMu)
	for sweep := range coldSweeps {
		if err := c.sweep(ctx, sweepKind{resize: true, free: free}); err != nil {
			return err
		}
		report.Report("fitting the map", sweeps+sweep+1, sweeps+coldSweeps)
	}
	return nil
}

func meanOfLast(values []float64, count int) float32 {
	return float32(stat.Mean(values[len(values)-count:], nil))
}

// A sweepKind says what a sweep changes besides the angles, and how.
type sweepKind struct {
	hot    bool // draw from the posterior, or else climb it
	resize bool // κ
	narrow bool // the trials of κ, as its posterior narrows with √β
	free   freedom
}

// sweep moves every node once.
func (c *chain) sweep(ctx context.Context, kind sweepKind) error {
	stride := int32(1 + len(c.sides[0].neighbors)/shapeEdges)
	share := float32(1)
	if kind.narrow {
		share = float32(math.Sqrt(2 / float64(c.beta)))
	}
	for _, side := range []bigraph.Side{bigraph.Bottom, bigraph.Top} {
		measure := side == bigraph.Top && kind.free != fixedShape
		stencil, err := c.run(ctx, pass{side, rough, func(w *walker, node int32) {
			w.hot = kind.hot
			w.step(node)
			if kind.resize {
				w.resize(node, share)
			}
			if measure && node%stride == 0 {
				w.weighShapes(node)
			}
			w.jump(node, c.jumps)
		}})
		if err != nil {
			return err
		}
		if measure {
			c.shape = c.improved(stencil, kind.free)
			c.jumps = newJumps(c.beta)
		}
	}
	return nil
}

// logLikelihood is the natural logarithm of the chance of exactly the component's edges.
func (c *chain) logLikelihood(ctx context.Context) (float64, error) {
	stencil, err := c.run(ctx, pass{bigraph.Top, fine, (*walker).weighShapes})
	return stencil[stencilCenter] * math.Ln2, err
}
