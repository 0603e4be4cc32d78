package latent

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/progress"
)

// locate is Infer without the verdict.
func locate(ctx context.Context, g *bigraph.Graph, options Options) (*Map, error) {
	if err := options.Validate(); err != nil {
		return nil, err
	}
	if g.NumEdges() == 0 {
		return nil, errors.New("the network has no edges, so there is nothing to map")
	}
	s := newSurvey(g, options)

	// β and μ come from the largest component that is not complete, and so says something of them.
	first := max(0, slices.IndexFunc(s.parts, func(p part) bool { return !p.complete() }))
	s.Beta = cmp.Or(options.Beta, 2)
	s.Mu, s.jumps = s.parts[first].roughMu(s.Beta), newJumps(float32(s.Beta))
	free := freeShape
	if options.Beta != 0 {
		free = freeMu
	}
	if err := s.fit(ctx, first, free, options.Progress); err != nil {
		return nil, err
	}

	counter := options.Progress.Counter("mapping the other components", len(s.parts))
	errs := make([]error, len(s.parts))
	if err := parallel.For(ctx, len(s.parts), 1, func(_, component, _ int) {
		if component != first {
			errs[component] = s.fit(ctx, component, fixedShape, nil)
		}
		counter.Add(1)
	}); err != nil {
		return nil, err
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	s.LogLikelihood = floats.Sum(s.logLikelihoods)
	s.setRadii()
	return s.Map, nil
}

// A survey is a Map in the making.
type survey struct {
	*Map
	parts          []part
	priors         [2]*prior
	jumps          *jumps // for Beta
	logLikelihoods []float64
	seed           uint64
}

// A part is one component.
type part struct {
	members [2][]int32
	edges   int
}

// complete reports whether every pair is joined, as in a star or a lone node.
func (p part) complete() bool { return p.edges == len(p.members[0])*len(p.members[1]) }

// roughMu is Eq. 13, with the integral I cut off about where the circle ends.
func (p part) roughMu(beta float64) float64 {
	tops, bottoms, edges := float64(len(p.members[0])), float64(len(p.members[1])), float64(p.edges)
	integral := math.Pi/beta/math.Sin(math.Pi/beta) - math.Pow(1+tops*bottoms/edges, 1-beta)/(beta-1)
	return tops / (2 * integral * edges)
}

// blankMap returns a map that knows only the graph's components, and those.
func blankMap(g *bigraph.Graph) (*Map, []part) {
	components := g.Components()
	m := &Map{Graph: g, Top: Coordinates{Component: components.Top}, Bottom: Coordinates{Component: components.Bottom}}
	parts := make([]part, components.Len())
	for component := range parts {
		p := &parts[component]
		p.members[0], p.members[1] = components.Members(component)
		for _, top := range p.members[0] {
			p.edges += g.Degree(int(top))
		}
		m.Circumference = append(m.Circumference, float64(len(p.members[0])))
	}
	return m, parts
}

// newSurvey starts every node at the κ that its degree suggests, and the nodes of a
// component all in one place. For a complete component that is the answer.
func newSurvey(g *bigraph.Graph, options Options) *survey {
	m, parts := blankMap(g)
	s := &survey{Map: m, parts: parts, logLikelihoods: make([]float64, len(parts)), seed: options.Seed}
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
	return s
}

// fit maps one component, and updates what it is free to of β and μ.
func (s *survey) fit(ctx context.Context, component int, free freedom, report progress.Func) error {
	p, g := s.parts[component], s.Graph
	if p.complete() {
		return nil
	}
	if len(s.parts) > 1 {
		g = g.Subgraph(p.members[0], p.members[1])
	}
	positions, err := arrange(ctx, g, report)
	if err != nil {
		return err
	}
	unit := turn / s.Circumference[component]
	c := newChain(g, positions, s.priors, s.seed+uint64(component))
	c.shape, c.jumps = shape{float32(s.Beta), float32(math.Log2(s.Mu * unit))}, s.jumps
	if err := c.fit(ctx, free, report); err != nil {
		return err
	}
	if s.logLikelihoods[component], err = c.logLikelihood(ctx); err != nil {
		return err
	}
	if free == freeShape {
		s.Beta, s.jumps = math.Round(float64(c.beta)*1e4)/1e4, c.jumps
	}
	if free != fixedShape {
		s.Mu = math.Exp2(float64(c.logMu)) / unit
	}
	for side, fitted := range c.sides {
		to := s.Of(bigraph.Side(side))
		for i, at := range fitted.nodes {
			node := p.members[side][fitted.numbers[i]]
			to.Kappa[node], to.Theta[node] = math.Exp2(float64(at.LogScale)), angleOf(at.Position)
		}
	}
	return nil
}
