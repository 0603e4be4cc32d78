package spectral

import (
	"cmp"
	"context"
	"errors"
	"math"
	"sync"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/cluster"
	"github.com/twomode-go/twomode/pkg/internal/collective"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A Scaling multiplies the weight between nodes i and j by
// (dᵢ + Share·mean d)^−Top · (dⱼ + Share·mean d)^−Bottom, where d is the weighted
// degree and the mean is over the nodes of that side that have an edge.
type Scaling struct {
	Top, Bottom, Share float64
	// Winsorize keeps outlying weights from raising the mean. A single one could otherwise
	// make every other entry negligible. Models stored without it are scaled without it.
	Winsorize bool `json:",omitempty"`
}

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

// NormalizeIn is Normalize that can be cancelled, for a matrix that a team shares.
// A rank reads only its own rows of g, and those of small components.
func NormalizeIn(ctx context.Context, team cluster.Team, g *bigraph.Graph, scaling Scaling) (*Matrix, error) {
	switch {
	case !collective.Agree(team, g.NumTop(), g.NumBottom(), g.NumEdges()) && ctx.Err() == nil:
		return nil, errors.New("the ranks have different networks: give all the same file")
	case !collective.Agree(team, kernel.Level()) && ctx.Err() == nil:
		return nil, errors.New("the ranks' processors would round differently: " +
			"use one kind, or set GODEBUG=cpu.avx512f=off")
	}
	s := newScaler(ctx, newEdges(g, team), scaling)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return s.Matrix(), nil
}

// A Scaler is a Scaling with the degrees of one graph.
type Scaler struct {
	edges       *edges
	weights     weightRange
	top, bottom sideScaler
}

type sideScaler struct {
	degrees                        []float64
	exponent, padding, largestGain float64
}

// NewScaler prepares to scale g's weights.
func NewScaler(g *bigraph.Graph, scaling Scaling) *Scaler {
	return newScaler(context.Background(), newEdges(g, cluster.Alone), scaling)
}

func newScaler(ctx context.Context, e *edges, scaling Scaling) *Scaler {
	weights := e.weightRange(ctx)
	var tally []float64
	var tallying sync.WaitGroup // each takes one core for a pass over the edges
	if scaling.Winsorize {
		tallying.Go(func() { tally = e.tallyOctaves(ctx, weights) })
	}
	tops, bottoms := e.degrees(ctx, weights.least)
	tallying.Wait()
	total := e.winsorizedTotal(tally, weights)
	return &Scaler{
		edges: e, weights: weights,
		top:    newSideScaler(tops, scaling.Top, scaling.Share, total),
		bottom: newSideScaler(bottoms, scaling.Bottom, scaling.Share, total),
	}
}

// newSideScaler takes the mean degree from winsorized, unless that is 0.
func newSideScaler(degrees []float64, exponent, share, winsorized float64) sideScaler {
	s := sideScaler{degrees: degrees, exponent: exponent, largestGain: 1}
	total, linked, least, most := 0.0, 0.0, math.Inf(1), 0.0
	for _, d := range s.degrees {
		if d > 0 {
			total += d
			linked++
			least, most = min(least, d), max(most, d)
		}
	}
	if linked == 0 {
		return s
	}
	// The gain √d·(d + padding)^−exponent rises, to a peak if the exponent is above ½.
	s.padding = share * cmp.Or(winsorized, total) / linked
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
	const safeWeight = 1e9 // beyond it the factors, or their squares, would leave float32
	extreme := s.weights.most > safeWeight || s.weights.least < 1/safeWeight
	m := &Matrix{s.edges, bigraph.Top, s.top.scales(extreme), s.bottom.scales(extreme)}
	if extreme || s.weights.zeros {
		m.edges = s.edges.reweighted(func(edge bigraph.Edge) float32 {
			weight := float64(max(edge.Weight, s.weights.least))
			if extreme {
				weight = weight * s.top.factor(s.top.degrees[edge.Top]) * s.bottom.factor(s.bottom.degrees[edge.Bottom])
			}
			return float32(weight)
		})
	}
	return m
}

func (s sideScaler) scales(inWeights bool) scales {
	result := scales{make([]float32, len(s.degrees)), make([]float32, len(s.degrees))}
	parallel.Do(len(s.degrees), 1<<13, func(_, lo, hi int) {
		for node := lo; node < hi; node++ {
			factor := s.factor(s.degrees[node])
			result.gains[node] = float32(factor * math.Sqrt(s.degrees[node]))
			if inWeights && factor > 0 {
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
