package latent

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/progress"
)

// An inference holds a Map and the state that is needed while it is fitted.
type inference struct {
	*Map
	options        Options
	components     []component // those that are not complete, and so have something to fit
	priors         [2]*prior
	edgeLengths    *edgeLengths // for Beta
	logLikelihoods []float64
	evidence       func() (Evidence, error) // runs the test at most once
}

// newInference starts every node at the κ that its degree suggests, and the nodes of a
// component all in one place. For a complete component that is the answer.
func newInference(ctx context.Context, g *bigraph.Graph, options Options) (*inference, error) {
	const bytesAnEdge, bytesANode = 80, 150 // bench/map -nodes measures the peak
	if g.NumEdges() == 0 {
		return nil, errors.New("the network has no edges, so there is nothing to map")
	}
	bytes := bytesAnEdge*float64(g.NumEdges()) + bytesANode*float64(g.NumTop()+g.NumBottom())
	if err := cmp.Or(options.Validate(), memory.Check("mapping the network", bytes)); err != nil {
		return nil, err
	}
	m, components := blankMap(g)
	s := &inference{Map: m, options: options, logLikelihoods: make([]float64, len(components))}
	s.evidence = sync.OnceValues(func() (Evidence, error) { return testClustering(ctx, g, options.Seed) })
	s.Beta = cmp.Or(options.Beta, 2)
	firstIncomplete := slices.IndexFunc(components, func(p component) bool { return !p.complete() })
	s.Mu = components[max(0, firstIncomplete)].roughMu(s.Beta)
	s.components, s.edgeLengths = slices.DeleteFunc(components, component.complete), newEdgeLengths(float32(s.Beta))
	for side, c := range []*Coordinates{&s.Top, &s.Bottom} {
		view := g.From(bigraph.Side(side))
		s.priors[side] = newPrior(view)
		c.Kappa, c.Theta = make([]float64, view.NumTop()), make([]float64, view.NumTop())
		for node, number := range c.Component {
			const goldenAngle = 0x9e3779b9
			c.Kappa[node] = math.Exp2(float64(s.priors[side].start[view.Degree(node)]))
			c.Theta[node] = angleOf(uint32(number) * goldenAngle)
		}
	}
	return s, nil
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
	return cmp.Or(err, cmp.Or(errs...))
}

// fit maps some components, and updates what it is free to of β and μ.
func (s *inference) fit(ctx context.Context, components []component, e *ensemble) error {
	for _, p := range components {
		c, err := s.start(ctx, p, e.report)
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
		evidence, err := s.evidence()
		if evidence.Found {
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
		s.Beta, s.edgeLengths = math.Round(float64(first.beta)*1e4)/1e4, first.edgeLengths
	}
	if e.free != fixedBoth {
		s.Mu = math.Exp2(float64(first.logMu)) / components[0].unit()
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
	g := s.Graph
	if len(s.Circumference) > 1 {
		g = g.Subgraph(p.members[0], p.members[1])
	}
	positions, err := circularOrder(ctx, g, report)
	if err != nil {
		return nil, err
	}
	c, err := newChain(ctx, g, positions, s.priors, s.options.Seed+uint64(p.number))
	if err != nil {
		return nil, err
	}
	c.parameters, c.edgeLengths = parameters{float32(s.Beta), float32(math.Log2(s.Mu * p.unit()))}, s.edgeLengths
	return c, nil
}

// record copies a chain's coordinates and likelihood into the map.
func (s *inference) record(ctx context.Context, p component, c *chain) (err error) {
	for side, fitted := range c.sides {
		to := s.Of(bigraph.Side(side))
		for i, at := range fitted.nodes {
			node := p.members[side][fitted.numbers[i]]
			to.Kappa[node], to.Theta[node] = math.Exp2(float64(at.LogScale)), angleOf(at.Position)
		}
	}
	s.logLikelihoods[p.number], err = c.logLikelihood(ctx)
	return err
}
