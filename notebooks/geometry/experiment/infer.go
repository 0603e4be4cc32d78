package experiment

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/twomode-go/twomode/pkg/metric"
	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/model/theory"
)

// KappaError is the median of |k − κ|/κ over the top nodes with κ of at least minKappa.
func KappaError(network *model.Network, minKappa float64) float64 {
	var misses []float64
	for top, degree := range theory.HiddenVariables(network.Graph) {
		if kappa := network.Top.Kappa[top]; kappa >= minKappa {
			misses = append(misses, math.Abs(degree/kappa-1))
		}
	}
	return median(misses)
}

// An Inference is one pair's inferred angle beside the true one.
type Inference struct {
	theory.Estimate
	True   float64
	Common int
}

// Inferences are a series of inferred against true angles.
type Inferences []Inference

// InferAngles estimates the angle of each pair of top nodes with κ of at least
// minKappa and at least minCommon common neighbors, as in Fig. 5b. The estimator
// sees only the two degrees and that count.
func InferAngles(ctx context.Context, network *model.Network, minKappa float64, minCommon int,
	estimator func(pair theory.Pair, common float64) theory.Estimate,
) (Inferences, error) {
	var all Inferences
	degrees, truth := theory.HiddenVariables(network.Graph), network.Top
	err := metric.Pairs(ctx, network.Graph, minCommon, func(p metric.Pair) {
		if min(truth.Kappa[p.A], truth.Kappa[p.B]) >= minKappa {
			estimate := estimator(theory.Pair{Kappa1: degrees[p.A], Kappa2: degrees[p.B]}, float64(p.Common))
			all = append(all, Inference{estimate, model.AngularDistance(truth.Theta[p.A], truth.Theta[p.B]), p.Common})
		}
	})
	return all, err
}

// Len is the number of pairs.
func (all Inferences) Len() int { return len(all) }

// XY returns a pair's true and inferred angle.
func (all Inferences) XY(i int) (x, y float64) { return all[i].True, all[i].Angle }

// Unclamped returns the pairs whose count some angle explains.
func (all Inferences) Unclamped() Inferences {
	return slices.DeleteFunc(slices.Clone(all), func(i Inference) bool { return i.Clamped })
}

// Accuracy sums up some inferences.
type Accuracy struct {
	MinCommon   int
	Pairs       int
	Clamped     float64 // the share of the pairs
	MedianError float64 // of |inferred − true|/true, clamped pairs included
	Correlation float64 // Pearson's, between the logarithms, clamped pairs left out
}

// Accuracy scores the pairs with at least minCommon common neighbors.
func (all Inferences) Accuracy(minCommon int) Accuracy {
	var misses, truths, guesses []float64
	clamped := 0.0
	for _, i := range all {
		if i.Common < minCommon {
			continue
		}
		misses = append(misses, math.Abs(i.Angle/i.True-1))
		if i.Clamped {
			clamped++
		} else if i.Angle > 0 {
			truths, guesses = append(truths, math.Log(i.True)), append(guesses, math.Log(i.Angle))
		}
	}
	correlation := stat.Correlation(truths, guesses, nil)
	return Accuracy{minCommon, len(misses), clamped / float64(len(misses)), median(misses), correlation}
}
