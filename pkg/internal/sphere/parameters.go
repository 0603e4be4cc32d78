package sphere

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
)

// Given the nodes, the model is a logistic regression of the edges on these four regressors. Only
// the last has a parameter of its own, β. But the biases must grow with β, which their own small
// steps would take long to do, so the others are fitted too and then folded into the biases. That
// is parameter-expanded EM (Liu, Rubin and Wu).
const (
	intercept = iota
	topBias
	bottomBias
	closeness // −log₂ θ
	regressors
)

// A tally is what a step sums over the nodes.
type tally struct {
	score        [regressors]float64 // the gradient of the log-likelihood by the coefficients
	squaredSpeed float64
}

type affine struct{ factor, shift float32 }

func (a affine) apply(x float32) float32 { return a.factor*x + a.shift }

// information estimates the Fisher information of the coefficients. That is a sum over all pairs,
// but each pair is an edge with a known chance, so a sample of the edges serves.
func (s *sampler) information() *mat.SymDense {
	const enoughEdges = 3000
	const ridge = 10 // keeps it invertible, and the steps short, on a tiny or regular network
	top, bottom := &s.sides[0], &s.sides[1]
	rows, axes := top.graph.Rows(), top.rows.Cols-1
	stride := 1 + len(rows.Neighbors)/enoughEdges
	sums, node := make([]float64, regressors*regressors), 0
	for edge := 0; edge < len(rows.Neighbors); edge += stride {
		for rows.Offsets[node+1] <= int64(edge) {
			node++
		}
		x, y := top.rows.Row(node), bottom.rows.Row(int(rows.Neighbors[edge]))
		logit, near := s.logit(x, y)
		values, e := [regressors]float32{1, x[axes], y[axes], near}, kernel.Odds(logit)
		if s.fixedBeta {
			values[closeness] = 0
		}
		weight := float64(stride) / float64((1+e)*(1+s.hidden*e))
		for i, a := range values {
			for j, b := range values {
				sums[i*regressors+j] += weight * float64(a) * float64(b)
			}
		}
	}
	for i := range regressors {
		sums[i*regressors+i] += ridge
	}
	return mat.NewSymDense(regressors, sums)
}

// newtonStep moves the coefficients part of the way to their best values for this sample.
func (s *sampler) newtonStep(t *tally) {
	const mostShift, mostStretch = 1, 0.1 // in a step, as the likelihood is only locally quadratic
	if s.fixedBeta {
		t.score[closeness] = 0
	}
	var step mat.VecDense
	step.MulVec(&s.covariance, mat.NewVecDense(regressors, t.score[:]))
	step.ScaleVec(newtonGain*math.Log2E, &step)
	change := step.RawVector().Data
	excess := max(1, math.Abs(change[intercept])/(mostShift+mostStretch*s.biasSize()),
		math.Abs(change[topBias])/mostStretch, math.Abs(change[bottomBias])/mostStretch,
		math.Abs(change[closeness])/(mostStretch*(1+s.beta)))
	step.ScaleVec(1/excess, &step)
	s.beta = min(max(s.beta+change[closeness], 0), MaxSteepness*float64(s.sides[0].rows.Cols-2))
	for i := range s.sides {
		s.sides[i].changeBiases(affine{float32(1 + change[topBias+i]), float32(change[intercept] / 2)})
	}
}

// matchDensity shifts all biases so that the model expects about as many edges as there are.
// It converges from far off, where a Newton step would not.
func (s *sampler) matchDensity(t *tally) {
	const mostBits = 4
	edges := float64(s.sides[0].graph.NumEdges())
	shift := min(-math.Log2(max(0, 1-t.score[intercept]/edges)), mostBits)
	for i := range s.sides {
		s.sides[i].changeBiases(affine{1, float32(shift / 2)})
	}
}

// separated reports whether one side's κ span more octaves than any degrees could explain. That happens
// if the biases alone tell edges from non-edges, as in a perfectly nested network. The likelihood
// then has no maximum, and Newton steps would stretch the biases without end.
func (s *sampler) separated() bool {
	const mostOctaves = 100 // keeps κ and μ within the range that package model takes
	for i := range s.sides {
		rows := s.sides[i].rows
		least, most := float32(math.Inf(1)), float32(math.Inf(-1))
		for at := rows.Cols - 1; at < len(rows.Data); at += rows.Cols {
			least, most = min(least, rows.Data[at]), max(most, rows.Data[at])
		}
		bitsAnOctave := max(1, s.beta/float64(rows.Cols-2))
		if float64(most-least) > mostOctaves*bitsAnOctave {
			return true
		}
	}
	return false
}

func (s *side) changeBiases(change affine) {
	for at := s.rows.Cols - 1; at < len(s.rows.Data); at += s.rows.Cols {
		s.rows.Data[at] = change.apply(s.rows.Data[at])
	}
	s.prior.follow(change)
}

// biasSize is that of a typical pair. The intercept must make up for a stretch of it.
func (s *sampler) biasSize() float64 {
	return math.Abs(float64(s.sides[0].prior[1].mean + s.sides[1].prior[1].mean))
}
