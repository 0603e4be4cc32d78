package latent

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/sphere"
	"github.com/twomode-go/twomode/pkg/model"
)

// fitSphere maps a graph in two or more dimensions.
func fitSphere(ctx context.Context, g *bigraph.Graph, options Options) (*Map, error) {
	start, err := firstDirections(ctx, g, options)
	if err != nil {
		return nil, err
	}
	settings := sphere.Options{
		Beta: cmp.Or(options.Beta, float64(options.Dim)), FixBeta: options.Beta != 0,
		Effort: sphere.Thorough, Draws: affordableDraws(g, options.Dim), Seed: options.Seed, Progress: options.Progress,
	}
	posterior, err := sphere.Sample(ctx, g, start, settings)
	if err != nil {
		return nil, err
	}
	m, _ := blankMap(g)
	m.Dim, m.draws, m.LogLikelihood = options.Dim, posterior.Draws, posterior.LogLikelihood
	m.Circumference = []float64{2 * math.Pi * model.SphereRadius(g.NumTop(), m.Dim)}
	mean := m.sphereOf(posterior.Mean)
	m.Beta, m.Mu, m.BetaInterval = cmp.Or(options.Beta, mean.Beta), mean.Mu, [2]float64{options.Beta, options.Beta}
	if options.Beta == 0 {
		m.BetaInterval = betaInterval(m.Beta, posterior.BetaError, m.Dim)
	}
	factor := spreadOfNormal(m.Dim)
	for side, nodes := range [2]model.SphereNodes{mean.Top, mean.Bottom} {
		c := m.side(bigraph.Side(side))
		c.Kappa, c.Direction, c.Spread = nodes.Kappa, nodes.Direction, make([]float64, len(nodes.Kappa))
		for node, deviation := range posterior.Deviation[side] {
			c.Spread[node] = wholeSpread(factor*float64(deviation), m.Dim, g.NumTop()+g.NumBottom())
		}
	}
	m.setRadii()
	return m, nil
}

// affordableDraws is how many draws from the posterior to keep.
func affordableDraws(g *bigraph.Graph, dim int) int {
	const enough, mostBytes = 24, 1 << 27 // more draws from one chain predict little better
	return min(enough, 1+mostBytes/(4*(dim+2)*(g.NumTop()+g.NumBottom())))
}

// sphereOf writes a state in the model's terms. A bias is max(1, β/D)·log₂ κ plus a constant, which is
// chosen to make each side's κ sum to the number of edges. μ takes up the constants.
func (m *Map) sphereOf(state sphere.State) *model.Sphere {
	s := &model.Sphere{Dim: m.Dim, Beta: state.Beta}
	power := max(1, state.Beta/float64(m.Dim))
	logMu := state.Beta * math.Log2(m.radius()) / power
	for side, nodes := range [2]*model.SphereNodes{&s.Top, &s.Bottom} {
		rows := state.Rows[side]
		nodes.Kappa, nodes.Direction = make([]float64, rows.Rows), newDirections(rows.Rows, m.Dim)
		for node, direction := range nodes.Direction {
			row := rows.Row(node)
			for axis := range direction {
				direction[axis] = float64(row[axis])
			}
			floats.Scale(1/math.Sqrt(floats.Dot(direction, direction)), direction)
			nodes.Kappa[node] = math.Exp2(float64(row[m.Dim+1]) / power)
		}
		unit := floats.Sum(nodes.Kappa) / float64(m.Graph.NumEdges())
		floats.Scale(1/unit, nodes.Kappa)
		logMu += math.Log2(unit)
	}
	s.Mu = math.Exp2(logMu)
	return s
}
