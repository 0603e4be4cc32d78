// Package bicm fits the bipartite configuration model, for sampling it and for testing against it.
//
// In that model each top node has a parameter x and each bottom node a parameter y, and the two are
// joined independently with probability xy/(1 + xy). The parameters give every node its degree on
// average, so nodes of one degree share a parameter.
package bicm

import (
	"context"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/wedge"
)

// A Model holds the parameters by degree class.
type Model struct{ X, Y []float64 }

// Probability is that of an edge between a node of a top class and one of a bottom class.
func (m Model) Probability(top, bottom int) float64 {
	odds := m.X[top] * m.Y[bottom]
	return odds / (1 + odds)
}

// Fit finds the parameters.
//
// Where the degrees force some edges, x and y have no finite limit. The probabilities
// then creep toward 0 and 1, and the cap on rounds leaves them within about 10⁻³.
func Fit(ctx context.Context, top, bottom wedge.Classes) (Model, error) {
	const tolerance, maxRounds = 1e-10, 2000
	m := Model{X: slices.Repeat([]float64{1}, len(top.Degrees)), Y: make([]float64, len(bottom.Degrees))}
	for class, k := range bottom.Degrees {
		m.Y[class] = float64(k) / float64(top.Nodes)
	}
	for range maxRounds {
		if err := ctx.Err(); err != nil {
			return Model{}, err
		}
		topError := matchDegrees(m.X, m.Y, top, bottom)
		bottomError := matchDegrees(m.Y, m.X, bottom, top)
		if max(topError, bottomError) < tolerance {
			break
		}
	}
	return m, nil
}

// matchDegrees moves each x by one step of Newton's method in ln x, and returns
// the largest relative error of a degree before the step.
func matchDegrees(x, y []float64, side, other wedge.Classes) (worst float64) {
	const maxStep, maxX = 1, 1e100
	for class, k := range side.Degrees {
		var expected, variance float64
		for b, members := range other.Members {
			absent := 1 / (1 + x[class]*y[b])
			edges := float64(len(members)) * x[class] * y[b] * absent
			expected, variance = expected+edges, variance+edges*absent
		}
		residual := float64(k) - expected
		step := min(max(residual/variance, -maxStep), maxStep)
		x[class] = min(max(x[class]*math.Exp(step), 1/maxX), maxX)
		worst = max(worst, math.Abs(residual)/float64(k))
	}
	return worst
}
