package spectral

import (
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A Scaling multiplies the weight between nodes i and j by
// (dᵢ + Share·mean d)^−Top · (dⱼ + Share·mean d)^−Bottom, where d is the weighted
// degree and the mean is over the nodes of that side that have an edge.
type Scaling struct{ Top, Bottom, Share float64 }

// Symmetric is D^−½ W D^−½, whose every component has a largest singular value of 1.
var Symmetric = Scaling{Top: 0.5, Bottom: 0.5}

// Normalize scales g's weights, and divides them by a bound on the largest singular
// value, so that nothing overflows. A weight of 0 counts as g's least positive one.
func Normalize(g *bigraph.Graph, scaling Scaling) *Matrix {
	m, _ := NormalizeWithBound(g, scaling)
	return m
}

// NormalizeWithBound is Normalize that also returns the bound it divided by.
func NormalizeWithBound(g *bigraph.Graph, scaling Scaling) (m *Matrix, bound float64) {
	s := NewScaler(g, scaling)
	return s.Matrix(), s.top.largestGain * s.bottom.largestGain
}

// A Scaler is a Scaling with the degrees of one graph.
type Scaler struct {
	graph       *bigraph.Graph
	top, bottom sideScaler
}

type sideScaler struct {
	degrees                        []float64
	exponent, padding, largestGain float64
}

// NewScaler prepares to scale g's weights.
func NewScaler(g *bigraph.Graph, scaling Scaling) *Scaler {
	g = g.Positive()
	return &Scaler{g, newSideScaler(g, scaling.Top, scaling.Share), newSideScaler(g.Transpose(), scaling.Bottom, scaling.Share)}
}

func newSideScaler(g *bigraph.Graph, exponent, share float64) sideScaler {
	s := sideScaler{degrees: WeightedDegrees(g), exponent: exponent, largestGain: 1}
	total, linked, least, most := 0.0, 0.0, math.Inf(1), 0.0
	for _, d := range s.degrees {
		if d > 0 {
			total, linked, least, most = total+d, linked+1, min(least, d), max(most, d)
		}
	}
	if linked == 0 {
		return s
	}
	// The gain √d·(d + padding)^−exponent rises, to a peak if the exponent is above ½.
	s.padding = share * total / linked
	peak := most
	if exponent > 0.5 {
		peak = min(most, max(least, s.padding/(2*exponent-1)))
	}
	s.largestGain = s.factor(peak) * math.Sqrt(peak)
	return s
}

func (s sideScaler) factor(degree float64) float64 {
	if degree == 0 {
		return 0
	}
	return math.Pow(degree+s.padding, -s.exponent) / s.largestGain
}

// Matrix is the graph's scaled weights.
func (s *Scaler) Matrix() *Matrix {
	const tame = 1e9 // beyond it the factors, or their squares, would leave float32
	wild := slices.ContainsFunc(s.graph.Rows().Weights, func(w float32) bool { return w > tame || w < 1/tame })
	m := &Matrix{s.graph, s.top.scales(wild), s.bottom.scales(wild)}
	if wild {
		m.graph = s.graph.Reweighted(func(edge bigraph.Edge) float32 {
			return float32(float64(edge.Weight) * s.top.factor(s.top.degrees[edge.Top]) * s.bottom.factor(s.bottom.degrees[edge.Bottom]))
		})
	}
	return m
}

func (s sideScaler) scales(inWeights bool) scales {
	result := scales{make([]float32, len(s.degrees)), make([]float32, len(s.degrees))}
	parallel.Do(len(s.degrees), 1<<13, func(_, lo, hi int) {
		for node := lo; node < hi; node++ {
			factor := s.factor(s.degrees[node])
			if result.gains[node] = float32(factor * math.Sqrt(s.degrees[node])); inWeights && factor > 0 {
				factor = 1
			}
			result.factors[node] = float32(factor)
		}
	})
	return result
}

// Row returns the entries that a top node with these edges would have in Matrix,
// were the degrees of the bottom nodes to stay as they are.
func (s *Scaler) Row(bottoms []int32, weights []float32) []float32 {
	degree, row := 0.0, make([]float32, len(bottoms))
	for _, w := range weights {
		degree += float64(w)
	}
	factor := s.top.factor(degree)
	for i, bottom := range bottoms {
		const most = 1e6 // a newcomer can outweigh a bottom node's own edges by any amount
		row[i] = float32(min(most, float64(weights[i])*factor*s.bottom.factor(s.bottom.degrees[bottom])))
	}
	return row
}

// WeightedDegrees sums the weights of each top node.
func WeightedDegrees(g *bigraph.Graph) []float64 {
	degrees := make([]float64, g.NumTop())
	parallel.Do(len(degrees), 1<<14, func(_, lo, hi int) {
		for top := lo; top < hi; top++ {
			sum := 0.0
			for _, w := range g.Weights(top) {
				sum += float64(w)
			}
			if !g.Weighted() {
				sum = float64(g.Degree(top))
			}
			degrees[top] = sum
		}
	})
	return degrees
}
