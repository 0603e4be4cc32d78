package latent

import (
	"cmp"
	"context"
	"math"

	"golang.org/x/sync/errgroup"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/progress"
)

// Options are the settings of [Infer].
type Options struct {
	Beta     float64 // fixes β, above 1 and at most 20; 0 fits it
	Seed     uint64
	Progress progress.Func `json:"-"` // nil for none
}

// Validate reports what is wrong with the options, if anything.
func (o Options) Validate() error {
	if o.Beta != 0 && !(o.Beta > 1 && o.Beta <= mostBeta) {
		return fault.Errorf("%v is %v: give a number above 1 and at most %d, or leave it to be inferred",
			fault.Setting{Option: "Beta"}, o.Beta, mostBeta)
	}
	return nil
}

// Coordinates are those of one side, by node number.
type Coordinates struct {
	Kappa     []float64 // the hidden degree: κ on top, λ at the bottom
	Theta     []float64 // from 0 to 2π
	Radius    []float64 // in the hyperbolic disk of curvature −1, Eqs. D3 and D4
	Component []int32   // from 0, the largest
}

// A Map places the nodes of a graph in the S¹×S¹ model.
type Map struct {
	Graph       *bigraph.Graph
	Top, Bottom Coordinates
	Beta, Mu    float64

	Circumference []float64 // 2πR for each component: the number of its top nodes
	Rim           float64   // R_H, the radius of the largest component's disk

	// LogLikelihood is Σ ln p over the edges plus Σ ln(1 − p) over the other pairs
	// within components, to about three digits.
	LogLikelihood float64

	Geometry Evidence // whether to believe any of it
}

// Of returns the coordinates of one side.
func (m *Map) Of(side bigraph.Side) Coordinates {
	if side == bigraph.Bottom {
		return m.Bottom
	}
	return m.Top
}

// Probability is the chance of an edge between two nodes, Eq. 4, or 0 across components.
func (m *Map) Probability(top, bottom int) float64 {
	if m.Top.Component[top] != m.Bottom.Component[bottom] {
		return 0
	}
	return 1 / (1 + math.Pow(m.distance(top, bottom)/(m.Mu*m.Top.Kappa[top]*m.Bottom.Kappa[bottom]), m.Beta))
}

// distance is RΔθ, for two nodes of one component.
func (m *Map) distance(top, bottom int) float64 {
	radius := m.Circumference[m.Top.Component[top]] / (2 * math.Pi)
	return radius * model.AngularDistance(m.Top.Theta[top], m.Bottom.Theta[bottom])
}

// Infer maps a graph. Any graph with an edge gets a map, so look at [Map.Geometry].
func Infer(ctx context.Context, g *bigraph.Graph, options Options) (*Map, error) {
	s, err := newInference(ctx, g, options)
	if err != nil {
		return nil, err
	}
	var clusteringTest errgroup.Group // takes up the cores that the serial steps of the fit leave idle
	clusteringTest.Go(func() (err error) {
		s.Geometry, err = s.evidence()
		return err
	})
	err = s.locate(ctx)
	options.Progress.Report("looking for a geometry", 0, 0)
	if err := cmp.Or(err, clusteringTest.Wait()); err != nil {
		return nil, err
	}
	return s.Map, nil
}

// setRadii puts all components on the scale of the largest, so that a radius means the same in each.
func (m *Map) setRadii() {
	ring := model.Ring{Top: model.Nodes{Kappa: m.Top.Kappa}, Bottom: model.Nodes{Kappa: m.Bottom.Kappa}}
	ring.Mu = m.Mu * float64(len(m.Top.Kappa)) / m.Circumference[0] // a Ring takes R from all its top nodes
	disk := ring.Disk(1)
	m.Top.Radius, m.Bottom.Radius, m.Rim = disk.Top.Radius, disk.Bottom.Radius, max(0, disk.Radius)
}
