package latent

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/progress"
)

// The numbers of sweeps were tuned on planted networks.
const (
	leastSweeps, mostSweeps = 10, 30
	cheapWork               = 2e5 // edges times sweeps; a small graph gets more sweeps, up to this much work
	sweepsPerBeta           = 8   // for each unit of β above 1, as nodes move slowly under a steep curve
	equalizeEvery           = 3   // sweeps
	lastPlainSweeps         = 2   // have no equalizing
	climbSweeps             = 2
	betaWindow              = 4   // β is the mean over this many sweeps
	stencilEdges            = 1e6 // β and μ are fitted to a sample of about this many edges
)

// An ensemble is the chains of one or more components, which keep the same β and μ.
type ensemble struct {
	chains []*chain
	edges  int
	free   freedom
	report progress.Func

	betaError float64 // as a share of β, from the latest sweep that measured it
}

func (e *ensemble) beta() float32 { return e.chains[0].beta }

// setBeta keeps each κ. Where that changes the nodes' LogScale, μ makes up for it on a typical edge.
func (e *ensemble) setBeta(beta float64) {
	factor := parameters{beta: float32(beta)}.stretch() / e.chains[0].stretch()
	lengths, sum := newEdgeLengths(float32(beta)), 0.0
	for _, c := range e.chains {
		c.beta, c.edgeLengths = float32(beta), lengths
		if factor != 1 {
			sum += c.stretchBy(factor)
		}
	}
	for _, c := range e.chains {
		c.logMu -= float32(sum / float64(e.edges))
	}
}

// stretchBy multiplies each LogScale, and returns the change summed over the ends of all edges.
func (c *chain) stretchBy(factor float32) (change float64) {
	for i := range c.sides {
		s := &c.sides[i]
		s.typicalKappa = exp2(factor * log2(s.typicalKappa))
		for node := range s.nodes {
			at := &s.nodes[node]
			change += float64((factor-1)*at.LogScale) * float64(len(s.neighborsOf(int32(node))))
			at.LogScale *= factor
		}
	}
	return change
}

// sample draws from the posterior. β comes from the samples alone: at a peak the positions
// have been fitted to the very edges that would measure it, which makes it too high.
func (e *ensemble) sample(ctx context.Context) error {
	sweeps := leastSweeps
	if e.free != fixedBoth {
		sweeps = int(clamp(cheapWork/float64(e.edges), leastSweeps, mostSweeps))
	}
	var betas []float64
	for sweep := 0; sweep < sweeps; sweep++ {
		e.report.Report("fitting the map", sweep, sweeps)
		if (sweep+1)%equalizeEvery == 0 && sweep+lastPlainSweeps < sweeps {
			for _, c := range e.chains {
				c.equalize()
			}
		}
		if err := e.sweep(ctx, sweepKind{sampling: true, kappa: sweep%2 == 0, free: e.free}); err != nil {
			return err
		}
		betas = append(betas, float64(e.beta()))
		if e.free != fixedBoth {
			sweeps = max(sweeps, min(mostSweeps, int(sweepsPerBeta*(e.beta()-1))))
		}
	}
	if e.free == freeBoth {
		e.setBeta(meanOfLast(betas, betaWindow))
	}
	return nil
}

// climb goes from a sample to the nearest peak.
func (e *ensemble) climb(ctx context.Context) error {
	for sweep := range climbSweeps {
		e.report.Report("finishing the map", sweep, climbSweeps)
		if err := e.sweep(ctx, sweepKind{kappa: true, free: min(e.free, freeMu)}); err != nil {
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
	sampling bool // draw from the posterior, or else climb it
	kappa    bool // update κ too
	narrow   bool // space the trials of κ closer, as its posterior narrows with √β
	free     freedom
}

// sweep moves every node once, and then β and μ.
func (e *ensemble) sweep(ctx context.Context, kind sweepKind) error {
	stride, share := int32(1+e.edges/stencilEdges), float32(1)
	if kind.narrow {
		share = float32(math.Sqrt(2 / float64(e.beta())))
	}
	var stencil [lanes]float64
	for _, side := range []bigraph.Side{bigraph.Bottom, bigraph.Top} {
		measure := side == bigraph.Top && kind.free != fixedBoth
		for _, c := range e.chains {
			tally, err := c.run(ctx, pass{side, rough, func(n *nodeSampler, node int32) {
				n.sampling = kind.sampling
				n.step(node)
				if kind.kappa {
					n.sampleKappa(node, share)
				}
				if measure && node%stride == 0 {
					n.addToStencil(node)
				}
				n.jump(node, c.edgeLengths)
			}})
			if err != nil {
				return err
			}
			floats.Add(stencil[:], tally[:])
		}
	}
	if kind.free != fixedBoth {
		from := e.chains[0].parameters
		to := from.newtonStep(stencil, kind.free)
		for _, c := range e.chains {
			c.logMu += to.logMu - from.logMu
		}
		e.setBeta(float64(to.beta))
		e.betaError = betaError(stencil)
	}
	return nil
}

// finish measures the nodes' spreads, and returns the natural logarithm of the chance of exactly the component's edges.
func (c *chain) finish(ctx context.Context) (logLikelihood float64, err error) {
	if _, err := c.run(ctx, pass{bigraph.Bottom, rough, (*nodeSampler).measureSpread}); err != nil {
		return 0, err
	}
	stencil, err := c.run(ctx, pass{bigraph.Top, fine, func(n *nodeSampler, node int32) {
		n.measureSpread(node)
		n.addToStencil(node)
	}})
	return stencil[stencilCenter] * math.Ln2, err
}
