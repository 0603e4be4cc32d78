package latent

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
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

// A fitting is the chains of one or more components, which keep the same β and μ.
type fitting struct {
	chains []*chain
	edges  int
	free   freedom
	report progress.Func
}

func (f *fitting) beta() float32 { return f.chains[0].beta }

func (f *fitting) setBeta(beta float64) {
	for _, c := range f.chains {
		c.beta = float32(beta)
	}
}

// sample draws from the posterior. β comes from the samples alone: at a peak the positions
// have been fitted to the very edges that would measure it, which makes it too high.
func (f *fitting) sample(ctx context.Context) error {
	sweeps := leastSweeps
	if f.free != fixedShape {
		sweeps = int(clamp(cheapWork/float64(f.edges), leastSweeps, mostSweeps))
	}
	var betas []float64
	for sweep := 0; sweep < sweeps; sweep++ {
		f.report.Report("fitting the map", sweep, sweeps)
		if sweep%3 == 2 && sweep+2 < sweeps {
			for _, c := range f.chains {
				c.even()
			}
		}
		if err := f.sweep(ctx, sweepKind{hot: true, resize: sweep%2 == 0, free: f.free}); err != nil {
			return err
		}
		betas = append(betas, float64(f.beta()))
		if f.free != fixedShape {
			sweeps = max(sweeps, min(mostSweeps, int(sweepsPerBeta*(f.beta()-1))))
		}
	}
	f.setBeta(meanOfLast(betas, betaWindow))
	return nil
}

// climb goes from a sample to the nearest peak.
func (f *fitting) climb(ctx context.Context) error {
	for sweep := range coldSweeps {
		f.report.Report("finishing the map", sweep, coldSweeps)
		if err := f.sweep(ctx, sweepKind{resize: true, free: min(f.free, freeMu)}); err != nil {
			return err
		}
	}
	return nil
}

func meanOfLast(values []float64, count int) float64 {
	return stat.Mean(values[len(values)-count:], nil)
}

// A sweepKind says what a sweep changes besides the angles, and how.
type sweepKind struct {
	hot    bool // draw from the posterior, or else climb it
	resize bool // κ
	narrow bool // the trials of κ, as its posterior narrows with √β
	free   freedom
}

// sweep moves every node once, and then β and μ.
func (f *fitting) sweep(ctx context.Context, kind sweepKind) error {
	stride, share := int32(1+f.edges/shapeEdges), float32(1)
	if kind.narrow {
		share = float32(math.Sqrt(2 / float64(f.beta())))
	}
	var stencil [lanes]float64
	for _, side := range []bigraph.Side{bigraph.Bottom, bigraph.Top} {
		measure := side == bigraph.Top && kind.free != fixedShape
		for _, c := range f.chains {
			tally, err := c.run(ctx, pass{side, rough, func(w *walker, node int32) {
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
			floats.Add(stencil[:], tally[:])
		}
	}
	if kind.free != fixedShape {
		jumps := newJumps(f.chains[0].improved(stencil, kind.free).beta)
		for _, c := range f.chains {
			c.shape, c.jumps = c.improved(stencil, kind.free), jumps
		}
	}
	return nil
}

// logLikelihood is the natural logarithm of the chance of exactly the component's edges.
func (c *chain) logLikelihood(ctx context.Context) (float64, error) {
	stencil, err := c.run(ctx, pass{bigraph.Top, fine, (*walker).weighShapes})
	return stencil[stencilCenter] * math.Ln2, err
}
