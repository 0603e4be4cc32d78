package eval

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/progress"
)

// A regression minimizes Σ log-loss + ‖w‖²/2c by L-BFGS, with a free intercept.
//
// The solver sees centered features, each scaled so that the curvature along it
// is about 1. That changes its path, and not the minimum.
type regression struct {
	c           float64
	standardize bool // penalize the weights of the features scaled to variance 1
	report      *progress.Counter

	x           features
	pairs       bigraph.Rows
	mean, scale []float64 // of each feature
	penalty     []float64 // of each feature: the objective is the mean log-loss + ½ Σ penalty·w²
	byPair      []float32 // scratch: each pair's logit, and then its residual

	at, gradient []float64 // the last point that was evaluated
	loss         float64
}

// The solver stops at whichever of these comes first.
const (
	mostIterations    = 200  // twice scikit-learn's default
	settledLoss       = 1e-5 // the least gain in mean loss over settledIterations
	settledIterations = 5
	settledGradient   = 1e-6 // about what float32 sums can resolve
)

// constantVariance is the variance, as a share of the mean square, that float32 rounding gives a constant feature.
const constantVariance = 1e-6

// fit returns the weights of the features.
func (m *regression) fit(
	ctx context.Context, describe featureMap, vectors *embedding.Embedding, pairs *bigraph.Graph,
) ([]float32, error) {
	m.x, m.pairs = describe(ctx, vectors, pairs), pairs.Rows()
	m.byPair = slices.Repeat([]float32{1}, pairs.NumEdges())
	squares := &embedding.Embedding{Top: squared(ctx, vectors.Top), Bottom: squared(ctx, vectors.Bottom)}
	m.measure(describe(ctx, squares, pairs))
	result, err := optimize.Minimize(optimize.Problem{
		Func: func(point []float64) float64 {
			m.evaluate(point)
			return m.loss
		},
		Grad: func(gradient, point []float64) {
			m.evaluate(point)
			copy(gradient, m.gradient)
		},
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() },
	}, make([]float64, len(m.mean)+1), &optimize.Settings{
		MajorIterations:   mostIterations,
		GradientThreshold: settledGradient,
		Converger:         &optimize.FunctionConverge{Absolute: settledLoss, Iterations: settledIterations},
	}, &optimize.LBFGS{})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	// A line search fails when it meets float32's rounding, which is as near as it can get.
	if result == nil || math.IsInf(result.F, 0) || math.IsNaN(result.F) {
		return nil, fmt.Errorf("logistic regression failed on these vectors: %w", err)
	}
	weights, _ := m.weights(result.X)
	return weights, nil
}

// squared squares each element, or only some once ctx is done.
func squared(ctx context.Context, m embedding.Matrix) embedding.Matrix {
	squares := linalg.NewMatrix(m.Rows, m.Cols)
	_ = parallel.For(ctx, m.Rows, nodesAtOnce, func(_, lo, hi int) {
		kernel.Times(squares.Slice(lo, hi).Data, m.Slice(lo, hi).Data, m.Slice(lo, hi).Data)
	})
	return embedding.Matrix(squares)
}

// measure finds each feature's mean, scale and penalty. byPair must hold ones.
func (m *regression) measure(squares features) {
	n := float64(len(m.byPair))
	m.mean = m.x.sum(m.byPair)
	m.scale, m.penalty = make([]float64, len(m.mean)), make([]float64, len(m.mean))
	for j, sumOfSquares := range squares.sum(m.byPair) {
		m.mean[j] /= n
		variance := sumOfSquares/n - m.mean[j]*m.mean[j]
		if !(variance > constantVariance*sumOfSquares/n) { // its weight stays 0
			continue
		}
		m.penalty[j] = 1 / (m.c * n)
		if m.standardize {
			m.penalty[j] *= variance
		}
		m.scale[j] = 1 / math.Sqrt(variance/4+m.penalty[j])
	}
}

// weights turns the solver's point into weights and an intercept.
func (m *regression) weights(point []float64) (weights []float32, intercept float64) {
	weights, intercept = make([]float32, len(m.mean)), point[len(m.mean)]
	for j := range weights {
		weights[j] = float32(point[j] * m.scale[j])
		intercept -= float64(weights[j]) * m.mean[j]
	}
	return weights, intercept
}

func (m *regression) evaluate(point []float64) {
	if slices.Equal(point, m.at) {
		return
	}
	weights, intercept := m.weights(point)
	m.x.apply(m.byPair, weights)
	loss, residual := m.residuals(intercept)
	n := float64(len(m.byPair))
	m.at = slices.Clone(point)
	m.loss = loss / n
	m.gradient = append(m.x.sum(m.byPair), residual/n)
	for j, w := range weights {
		slope := m.penalty[j] * float64(w)
		m.loss += slope * float64(w) / 2
		m.gradient[j] = m.scale[j] * ((m.gradient[j]-m.mean[j]*residual)/n + slope)
	}
	m.report.Add(1)
}

// residuals turns each logit into its probability less its label. It returns the
// sums of the log-losses and of the residuals.
func (m *regression) residuals(intercept float64) (loss, residual float64) {
	const chunk = 1000 // so that a product of factors up to 2 stays finite, and one logarithm serves them all
	losses := make([]float64, parallel.Chunks(len(m.byPair), chunk))
	residuals := make([]float64, len(losses))
	parallel.Do(len(m.byPair), chunk, func(_, lo, hi int) {
		product, linear, sum := 1.0, 0.0, 0.0
		for i := lo; i < hi; i++ {
			logit, label := float64(m.byPair[i])+intercept, 0.0
			if m.pairs.Weight(i) > 0 {
				label = 1
			}
			factor := 1 + math.Exp(-math.Abs(logit))
			probability := 0.5 + math.Copysign(1/factor-0.5, logit)
			// The log-loss is max(logit, 0) − label·logit + ln factor.
			product *= factor
			linear += max(logit, 0) - label*logit
			sum += probability - label
			m.byPair[i] = float32(probability - label)
		}
		losses[lo/chunk], residuals[lo/chunk] = linear+math.Log(product), sum
	})
	return floats.Sum(losses), floats.Sum(residuals)
}
