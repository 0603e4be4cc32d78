package latent

import (
	"math"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/sphere"
	"github.com/twomode-go/twomode/pkg/model"
)

// Coordinates are those of one side, by node number.
type Coordinates struct {
	Kappa     []float64   // the hidden degree: κ on top, λ at the bottom
	Direction [][]float64 // a unit vector of Dim + 1 numbers
	Theta     []float64   // on a circle, the direction as an angle from 0 to 2π; nil in higher dimensions
	Radius    []float64   // in the hyperbolic ball of curvature −1, Eqs. D3 and D4
	Component []int32     // from 0, the largest

	// Spread is the angle in radians around Direction within which the node lies with a chance of 90%,
	// if the model holds.
	Spread []float64
}

// A Map places the nodes of a graph in the S^D×S^D model.
type Map struct {
	Graph       *bigraph.Graph
	Dim         int // D: 1 for a circle, 2 for a sphere
	Top, Bottom Coordinates

	Beta, Mu     float64
	BetaInterval [2]float64 // holds the true β with a chance of 90%, if the model holds

	// RestartGap is the median angle in radians between a node here and in a restart that is aligned
	// with this map. It is 0 unless [Options] asked for restarts.
	RestartGap float64

	// Circumference is 2πR for each component's circle, which is the number of its top nodes.
	// In higher dimensions all components share one sphere, and there is one value.
	Circumference []float64
	Rim           float64 // R_H, the radius of the largest component's ball

	// LogLikelihood is Σ ln p over the edges plus Σ ln(1 − p) over the other pairs, to about three digits.
	LogLikelihood float64

	Clustering Evidence // whether there was anything to map

	draws []sphere.State // from the posterior; none on a circle
}

// Of returns the coordinates of one side.
func (m *Map) Of(side bigraph.Side) Coordinates { return *m.side(side) }

func (m *Map) side(side bigraph.Side) *Coordinates {
	if side == bigraph.Bottom {
		return &m.Bottom
	}
	return &m.Top
}

var bothSides = [2]bigraph.Side{bigraph.Top, bigraph.Bottom}

// Probability is the chance of an edge between two nodes, 1/(1 + x^β). It is 0 for nodes on two circles.
func (m *Map) Probability(top, bottom int) float64 {
	if m.Dim == 1 && m.Top.Component[top] != m.Bottom.Component[bottom] {
		return 0
	}
	x := m.distance(top, bottom) / m.reach(m.Mu*m.Top.Kappa[top]*m.Bottom.Kappa[bottom])
	return 1 / (1 + math.Pow(x, m.Beta))
}

// reach is the distance at which the chance of an edge is a half, for a product μκλ or any factor of it.
func (m *Map) reach(product float64) float64 { return math.Pow(product, 1/min(m.Beta, float64(m.Dim))) }

// distance is RΔθ.
func (m *Map) distance(top, bottom int) float64 {
	if m.Dim > 1 {
		return m.radius() * model.AngleBetween(m.Top.Direction[top], m.Bottom.Direction[bottom])
	}
	radius := m.Circumference[m.Top.Component[top]] / (2 * math.Pi)
	return radius * model.AngularDistance(m.Top.Theta[top], m.Bottom.Theta[bottom])
}

// radius is R, for the sphere or the largest circle.
func (m *Map) radius() float64 { return m.Circumference[0] / (2 * math.Pi) }

// setRadii puts all components on the scale of the largest, so that a radius means the same in each.
func (m *Map) setRadii() {
	s := model.Sphere{Dim: m.Dim, Beta: m.Beta, Mu: m.Mu}
	s.Top.Kappa, s.Bottom.Kappa = m.Top.Kappa, m.Bottom.Kappa
	if m.Dim == 1 {
		s.Mu *= float64(len(m.Top.Kappa)) / m.Circumference[0] // a Sphere takes R from all its top nodes
	}
	m.Top.Radius, m.Bottom.Radius, m.Rim = s.Radii()
	m.Rim = max(0, m.Rim)
}

// newDirections returns n vectors of zeros that share one array.
func newDirections(n, dim int) [][]float64 {
	values, directions := make([]float64, n*(dim+1)), make([][]float64, n)
	for node := range directions {
		directions[node] = values[node*(dim+1) : (node+1)*(dim+1) : (node+1)*(dim+1)]
	}
	return directions
}

// eachInLargest visits the nodes of the largest component.
func (m *Map) eachInLargest(visit func(side bigraph.Side, node int)) {
	for _, side := range bothSides {
		for node, component := range m.side(side).Component {
			if component == 0 {
				visit(side, node)
			}
		}
	}
}
