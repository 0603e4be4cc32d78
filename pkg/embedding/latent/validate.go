package latent

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/metric"
	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/progress"
)

// ValidateOptions are the settings of [Map.Validate].
type ValidateOptions struct {
	Twins    int // how many to draw; 0 for 5
	Seed     uint64
	Progress progress.Func // nil for none
}

// Curves are one measure of the real network and of the fitted model.
type Curves struct {
	Observed metric.Curve `json:"observed"`
	Model    metric.Curve `json:"model"`
}

// SideCurves set one side of the real network against that of the twins, log-binned.
type SideCurves struct {
	Degrees         Curves `json:"degrees"`          // P(k)
	CommonNeighbors Curves `json:"common_neighbors"` // P(m), among the pairs with m ≥ 1
	Clustering      Curves `json:"clustering"`       // by degree
}

// A Measure is one number for the real network and for its twins.
type Measure struct {
	Name     string  `json:"name"     table:"measure"`
	Observed float64 `json:"observed"`
	Twins    float64 `json:"twins"`   // the mean
	StdDev   float64 `json:"std_dev"` // among the twins
}

// A Validation sets a network against the model that was fitted to it.
type Validation struct {
	// Connection is the share of pairs that are joined against x = RΔθ/(μκλ)^(1/min(β, D)), and
	// 1/(1 + x^β). It covers the largest component, or in a large one an even sample
	// of its top nodes. The fit aims at this curve; it does not aim at P(m) or clustering.
	Connection Curves `json:"connection"`

	Top      SideCurves `json:"top"`
	Bottom   SideCurves `json:"bottom"`
	Measures []Measure  `json:"measures"`
}

// Validate compares the network with twins drawn from its map.
func (m *Map) Validate(ctx context.Context, options ValidateOptions) (*Validation, error) {
	if options.Twins < 0 {
		return nil, fmt.Errorf("the number of twins is %d: it cannot be negative", options.Twins)
	}
	var v Validation
	var err error
	if v.Connection, err = m.connection(ctx); err != nil {
		return nil, err
	}
	profiles := make([]profile, 1+cmp.Or(options.Twins, 5)) // the real network, then the twins
	for i := range profiles {
		options.Progress.Report("comparing with twins", i, len(profiles))
		g := m.Graph
		if i > 0 {
			if g, err = m.Twin(ctx, model.Options{Seed: options.Seed + uint64(i)}); err != nil {
				return nil, err
			}
		}
		if profiles[i], err = measure(ctx, g, options.Seed); err != nil {
			return nil, err
		}
	}
	v.Top, v.Bottom = sideCurves(profiles, bigraph.Top), sideCurves(profiles, bigraph.Bottom)

	add := func(name string, value func(profile) float64) {
		values := make([]float64, len(profiles))
		for i, p := range profiles {
			values[i] = value(p)
		}
		mean, deviation := stat.PopMeanStdDev(values[1:], nil)
		v.Measures = append(v.Measures, Measure{name, values[0], mean, deviation})
	}
	add("edges", func(p profile) float64 { return float64(p.edges) })
	add("4-cycles", func(p profile) float64 { return p.cycles.Count })
	for _, side := range bothSides {
		add(fmt.Sprintf("largest %v degree", side), func(p profile) float64 { return float64(p.degrees[side].Max()) })
		add(fmt.Sprintf("%v pairs with m ≥ 2", side), func(p profile) float64 {
			return float64(p.common[side].AtLeast(2).Total())
		})
		add(fmt.Sprintf("%v clustering", side), func(p profile) float64 { return p.cycles.Of(side).Mean })
	}
	return &v, nil
}

// A profile is what Validate measures of one network.
type profile struct {
	edges           int
	degrees, common [2]metric.Distribution
	cycles          metric.Cycles
}

func measure(ctx context.Context, g *bigraph.Graph, seed uint64) (p profile, err error) {
	options := metric.Options{Budget: wedgeBudget, Seed: seed}
	p.edges = g.NumEdges()
	for side, view := range []*bigraph.Graph{g, g.Transpose()} {
		p.degrees[side] = metric.Degrees(view)
		if p.common[side], err = metric.CommonNeighbors(ctx, view, options); err != nil {
			return p, err
		}
	}
	p.cycles, err = metric.Clustering(ctx, g, options)
	p.cycles.Top.ByNode, p.cycles.Bottom.ByNode = nil, nil
	return p, err
}

func sideCurves(profiles []profile, side bigraph.Side) SideCurves {
	pooled := func(profiles []profile) (degrees, common, clustering metric.Curve) {
		var allDegrees, allCommon metric.Distribution
		for _, p := range profiles {
			allDegrees, allCommon = metric.Pool(allDegrees, p.degrees[side]), metric.Pool(allCommon, p.common[side])
			clustering = metric.Merge(clustering, p.cycles.Of(side).ByDegree)
		}
		return allDegrees.LogBinned(), allCommon.AtLeast(1).LogBinned(), clustering.LogBinned()
	}
	var c SideCurves
	c.Degrees.Observed, c.CommonNeighbors.Observed, c.Clustering.Observed = pooled(profiles[:1])
	c.Degrees.Model, c.CommonNeighbors.Model, c.Clustering.Model = pooled(profiles[1:])
	return c
}

// connection counts pairs and edges in bins of x, two to an octave.
func (m *Map) connection(ctx context.Context) (curves Curves, err error) {
	const (
		mostPairs  = 4e7 // times the axes: about half a second's work
		leastPairs = 10  // in a bin that is reported
		firstBin   = -12 // bin b starts at x = 2^(b/2), and the first takes all below it
	)
	var pairs, edges [80]float64
	at := &model.Sphere{Beta: m.Beta, Mu: m.Mu}
	at.Top = model.SphereNodes{Kappa: m.Top.Kappa, Direction: m.Top.Direction}
	at.Bottom = model.SphereNodes{Kappa: m.Bottom.Kappa, Direction: m.Bottom.Direction}
	if m.Dim > 1 {
		at = m.sphereOf(m.draws[len(m.draws)-1]) // as for a twin
	}
	// A β near 0 would put every pair in the last bin.
	inverse := func(product float64) float64 { return math.Pow(product, -1/clamp(at.Beta, leastBeta, float64(m.Dim))) }
	tops, bottoms := m.Graph.Components().Members(0)
	scales := make([]float64, len(at.Bottom.Kappa))
	for _, bottom := range bottoms {
		scales[bottom] = inverse(at.Bottom.Kappa[bottom])
	}
	stride := 1 + len(tops)*len(bottoms)*(m.Dim+1)/mostPairs
	for i := 0; i < len(tops); i += stride {
		if err := ctx.Err(); err != nil {
			return Curves{}, err
		}
		from, scale := at.Top.Direction[tops[i]], m.radius()*inverse(at.Mu*at.Top.Kappa[tops[i]])
		bin := func(bottom int32) int {
			x := float32(model.AngleBetween(from, at.Bottom.Direction[bottom]) * scale * scales[bottom])
			return min(max(floorLog2(x*x)-firstBin, 0), len(pairs)-1)
		}
		for _, bottom := range bottoms {
			pairs[bin(bottom)]++
		}
		for _, bottom := range m.Graph.Neighbors(int(tops[i])) {
			edges[bin(bottom)]++
		}
	}
	for bin, count := range pairs {
		if count >= leastPairs && edges[bin] > 0 {
			x := math.Exp2((float64(bin+firstBin) + 0.5) / 2)
			curves.Observed = append(curves.Observed, metric.Point{X: x, Y: edges[bin] / count, Count: count})
			curves.Model = append(curves.Model, metric.Point{X: x, Y: 1 / (1 + math.Pow(x, m.Beta)), Count: count})
		}
	}
	return curves, nil
}
