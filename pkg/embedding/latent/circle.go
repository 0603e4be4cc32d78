package latent

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/progress"
)

// An inference holds the Map of a circle, and the state that is needed while it is fitted.
type inference struct {
	*Map
	options        Options
	components     []component // those that are not complete, and so have something to fit
	priors         [2]*prior
	edgeLengths    *edgeLengths // for Beta
	logLikelihoods []float64
	clustering     clusteringTest
}

// newInference starts every node at the κ that its degree suggests, and the nodes of a
// component all in one place. For a complete component that is the answer.
func newInference(g *bigraph.Graph, options Options, clustering clusteringTest) *inference {
	m, components := blankMap(g)
	s := &inference{Map: m, options: options, clustering: clustering, logLikelihoods: make([]float64, len(components))}
	s.Beta, s.BetaInterval = cmp.Or(options.Beta, 2), [2]float64{options.Beta, options.Beta}
	if options.Beta == 0 {
		s.BetaInterval = [2]float64{0, mostBeta} // until a component measures it
	}
	firstIncomplete := slices.IndexFunc(components, func(p component) bool { return !p.complete() })
	s.Mu = components[max(0, firstIncomplete)].roughMu(s.Beta)
	s.components = slices.DeleteFunc(components, component.complete)
	s.edgeLengths = newEdgeLengths(float32(s.Beta))
	for side, c := range []*Coordinates{&s.Top, &s.Bottom} {
		view := g.From(bigraph.Side(side))
		s.priors[side] = newPrior(view)
		c.Kappa, c.Theta = make([]float64, view.NumTop()), make([]float64, view.NumTop())
		c.Spread = slices.Repeat([]float64{coverage * math.Pi}, view.NumTop())
		for node, number := range c.Component {
			const goldenAngle = golden >> 32 // in positions
			c.Kappa[node] = math.Exp2(float64(s.priors[side].start[view.Degree(node)]))
			c.Theta[node] = angleOf(uint32(number) * goldenAngle)
		}
	}
	return s
}

// locate fits β and μ to the leading components together, and then maps each of the others.
func (s *inference) locate(ctx context.Context) error {
	count, free := leading(s.components), freeBoth
	if s.options.Beta != 0 {
		free = freeMu
	}
	if count > 0 {
		if err := s.fit(ctx, s.components[:count], &ensemble{free: free, report: s.options.Progress}); err != nil {
			return err
		}
	}
	others := s.components[count:]
	counter := s.options.Progress.Counter("mapping the other components", len(others))
	errs := make([]error, len(others))
	err := parallel.For(ctx, len(others), 1, func(_, lo, hi int) {
		errs[lo] = s.fit(ctx, others[lo:hi], &ensemble{free: fixedBoth})
		counter.Add(1)
	})
	s.LogLikelihood = floats.Sum(s.logLikelihoods)
	s.setRadii()
	s.setDirections()
	return cmp.Or(err, cmp.Or(errs...))
}

// fit maps some components, and updates whichever of β and μ are free.
func (s *inference) fit(ctx context.Context, components []component, e *ensemble) error {
	for i, p := range components {
		components[i].shuffle(s.options.Seed)
		c, err := s.start(ctx, components[i], e.report)
		if err != nil {
			return err
		}
		e.chains, e.edges = append(e.chains, c), e.edges+p.edges
	}
	if err := e.sample(ctx); err != nil {
		return err
	}
	if e.free != fixedBoth && e.beta() > steepBeta {
		// A tree or a star fits a steep curve too, and has no order that would repay the search.
		// A slight excess of clustering is enough, as giant hubs can hide most of a true circle's.
		evidence, err := s.clustering()
		if evidence.Clustering > evidence.Randomized {
			err = e.untangle(ctx)
		}
		if err != nil {
			return err
		}
	}
	if err := e.climb(ctx); err != nil {
		return err
	}
	first := e.chains[0]
	if e.free == freeBoth {
		const fourDecimals = 1e4
		s.Beta = math.Round(float64(first.beta)*fourDecimals) / fourDecimals
		s.edgeLengths = first.edgeLengths
		s.BetaInterval = betaInterval(s.Beta, s.Beta*e.betaError, 1)
	}
	if e.free != fixedBoth {
		s.Mu = math.Exp2((float64(first.logMu) - math.Log2(components[0].unit())) / float64(first.stretch()))
	}
	for i, c := range e.chains {
		if err := s.record(ctx, components[i], c); err != nil {
			return err
		}
	}
	return nil
}

// start orders a component's nodes, and returns a chain that begins there.
func (s *inference) start(ctx context.Context, p component, report progress.Func) (*chain, error) {
	g := s.Graph.Unweighted().Subgraph(p.members[0], p.members[1])
	positions, err := circularOrder(ctx, g, report)
	if err != nil {
		return nil, err
	}
	c, err := newChain(ctx, g, positions, s.priors, s.options.Seed+uint64(p.number))
	if err != nil {
		return nil, err
	}
	c.beta, c.edgeLengths = float32(s.Beta), s.edgeLengths
	c.logMu = float32(math.Log2(s.reach(s.Mu) * p.unit()))
	c.stretchBy(c.stretch())
	return c, nil
}

// shuffle renumbers the nodes. The order around the circle depends on their numbers, so with
// those of the file two seeds would agree far better than the map deserves.
func (p *component) shuffle(seed uint64) {
	rng := rand.New(rand.NewPCG(seed, uint64(p.number)))
	for side, members := range p.members {
		members = slices.Clone(members)
		rng.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
		p.members[side] = members
	}
}

// record copies a chain's coordinates and likelihood into the map.
func (s *inference) record(ctx context.Context, p component, c *chain) (err error) {
	s.logLikelihoods[p.number], err = c.finish(ctx)
	for side, fitted := range c.sides {
		to := s.side(bigraph.Side(side))
		for i, at := range fitted.nodes {
			node := p.members[side][fitted.numbers[i]]
			to.Kappa[node], to.Theta[node] = math.Exp2(float64(at.LogScale/c.stretch())), angleOf(at.Position)
			to.Spread[node] = wholeSpread(float64(fitted.spreads[i])*(2*math.Pi/turn), 1, len(c.nodes))
		}
	}
	return err
}

func (s *inference) setDirections() {
	for _, side := range bothSides {
		c := s.side(side)
		c.Direction = newDirections(len(c.Theta), 1)
		for node, direction := range c.Direction {
			direction[1], direction[0] = math.Sincos(c.Theta[node])
		}
	}
}
