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

// A survey is a Map in the making.
type survey struct {
	*Map
	options        Options
	parts          []part // those that are not complete, and so have something to fit
	priors         [2]*prior
	jumps          *jumps // for Beta
	logLikelihoods []float64
	evidence       func() (Evidence, error) // weighs it once
}

// newSurvey starts every node at the κ that its degree suggests, and the nodes of a
// component all in one place. For a complete component that is the answer.
func newSurvey(ctx context.Context, g *bigraph.Graph, options Options) (*survey, error) {
	const bytesAnEdge, bytesANode = 80, 150
	if g.NumEdges() == 0 {
		return nil, errors.New("the network has no edges, so there is nothing to map")
	}
	bytes := bytesAnEdge*float64(g.NumEdges()) + bytesANode*float64(g.NumTop()+g.NumBottom())
	if err := cmp.Or(options.Validate(), memory.Check("mapping the network", bytes)); err != nil {
		return nil, err
	}
	m, parts := blankMap(g)
	s := &survey{Map: m, options: options, logLikelihoods: make([]float64, len(parts))}
	s.evidence = sync.OnceValues(func() (Evidence, error) { return weighEvidence(ctx, g, options.Seed) })
	s.Beta = cmp.Or(options.Beta, 2)
	s.Mu = parts[max(0, slices.IndexFunc(parts, func(p part) bool { return !p.complete() }))].roughMu(s.Beta)
	s.parts, s.jumps = slices.DeleteFunc(parts, part.complete), newJumps(float32(s.Beta))
	for side, c := range []*Coordinates{&s.Top, &s.Bottom} {
		view := g.From(bigraph.Side(side))
		s.priors[side] = newPrior(view)
		c.Kappa, c.Theta = make([]float64, view.NumTop()), make([]float64, view.NumTop())
		for node, component := range c.Component {
			const goldenAngle = 0x9e3779b9
			c.Kappa[node] = math.Exp2(float64(s.priors[side].start[view.Degree(node)]))
			c.Theta[node] = angleOf(uint32(component) * goldenAngle)
		}
	}
	return s, nil
}

// locate fits β and μ to the leading components together, and then maps each of the others.
func (s *survey) locate(ctx context.Context) error {
	count, free := leading(s.parts), freeShape
	if s.options.Beta != 0 {
		free = freeMu
	}
	if count > 0 {
		if err := s.fit(ctx, s.parts[:count], &fitting{free: free, report: s.options.Progress}); err != nil {
			return err
		}
	}
	others := s.parts[count:]
	counter, errs := s.options.Progress.Counter("mapping the other components", len(others)), make([]error, len(others))
	err := parallel.For(ctx, len(others), 1, func(_, lo, hi int) {
		errs[lo] = s.fit(ctx, others[lo:hi], &fitting{free: fixedShape})
		counter.Add(1)
	})
	s.LogLikelihood = floats.Sum(s.logLikelihoods)
	s.setRadii()
	return cmp.Or(err, cmp.Or(errs...))
}

// fit maps some components, and updates what it is free to of β and μ.
func (s *survey) fit(ctx context.Context, parts []part, f *fitting) error {
	for _, p := range parts {
		c, err := s.start(ctx, p, f.report)
		if err != nil {
			return err
		}
		f.chains, f.edges = append(f.chains, c), f.edges+p.edges
	}
	if err := f.sample(ctx); err != nil {
		return err
	}
	if f.free != fixedShape && f.beta() > steepBeta {
		// A tree or a star fits a steep curve too, and has no order that would repay the search.
		evidence, err := s.evidence()
		if evidence.Found {
			err = f.untangle(ctx)
		}
		if err != nil {
			return err
		}
	}
	if err := f.climb(ctx); err != nil {
		return err
	}
	first := f.chains[0]
	if f.free == freeShape {
		s.Beta, s.jumps = math.Round(float64(first.beta)*1e4)/1e4, first.jumps
	}
	if f.free != fixedShape {
		s.Mu = math.Exp2(float64(first.logMu)) / parts[0].unit()
	}
	for i, c := range f.chains {
		if err := s.record(ctx, parts[i], c); err != nil {
			return err
		}
	}
	return nil
}

// start orders a component's nodes, and returns a chain that begins there.
func (s *survey) start(ctx context.Context, p part, report progress.Func) (*chain, error) {
	g := s.Graph
	if len(s.Circumference) > 1 {
		g = g.Subgraph(p.members[0], p.members[1])
	}
	positions, err := arrange(ctx, g, report)
	if err != nil {
		return nil, err
	}
	c, err := newChain(ctx, g, positions, s.priors, s.options.Seed+uint64(p.number))
	if err != nil {
		return nil, err
	}
	c.shape, c.jumps = shape{float32(s.Beta), float32(math.Log2(s.Mu * p.unit()))}, s.jumps
	return c, nil
}

// record copies a chain's coordinates and likelihood into the map.
func (s *survey) record(ctx context.Context, p part, c *chain) (err error) {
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
