package sphere

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
)

// A prior is the law of one side's biases: a mixture of normal laws, fitted to the samples.
// It narrows to a spike on a side with Poisson degrees, and grows a tail on a scale-free one.
type prior [components]normal

const (
	components     = 4
	leastDeviation = 0.15 // of a component, in bits: under a narrower one the biases would hardly move
)

type normal struct {
	mean, precision float32
	logHeight       float32 // log₂ of the density at the mean, up to a constant
}

// newPrior gives each component a run of the sorted biases, and makes it wider than that run.
func newPrior(biases []float64) (p prior) {
	slices.Sort(biases)
	cuts := [components + 1]float64{0, 0.35, 0.75, 0.95, 1} // quantiles, with short runs in the upper tail
	for i := range p {
		first := int(cuts[i] * float64(len(biases)))
		end := max(first+1, int(cuts[i+1]*float64(len(biases))))
		mean, variance := stat.PopMeanVariance(biases[first:end], nil)
		p[i] = newNormal(mean, 2*variance+4*leastDeviation*leastDeviation, cuts[i+1]-cuts[i])
	}
	return p
}

func newNormal(mean, variance, weight float64) normal {
	return normal{float32(mean), float32(1 / variance), float32(math.Log2(weight / math.Sqrt(variance)))}
}

// shares returns the chance that a bias came from each component.
func (p *prior) shares(bias float32) (shares [components]float32) {
	total := float32(0)
	for i, c := range p {
		shares[i] = kernel.Odds(c.logHeight - (bias-c.mean)*(bias-c.mean)*c.precision*(math.Log2E/2))
		total += shares[i]
	}
	for i := range shares {
		shares[i] *= 1 / total
	}
	return shares
}

// force is the derivative of the log-density by the bias in nats.
func (p *prior) force(bias float32) (force float32) {
	for i, share := range p.shares(bias) {
		force += share * (p[i].mean - bias) * p[i].precision
	}
	return force * math.Log2E
}

// refit is a round of expectation–maximization. Each component also counts one node's worth of the
// whole side's spread, so that it cannot close in on a single hub.
func (p *prior) refit(biases []float64) {
	var counts, sums, squares [components]float64
	for _, bias := range biases {
		for i, share := range p.shares(float32(bias)) {
			d := bias - float64(p[i].mean)
			counts[i] += float64(share)
			sums[i] += float64(share) * d
			squares[i] += float64(share) * d * d
		}
	}
	whole := stat.PopVariance(biases, nil)
	for i := range p {
		count := counts[i] + 1
		shift := sums[i] / count
		variance := max((squares[i]+whole)/count-shift*shift, leastDeviation*leastDeviation)
		p[i] = newNormal(float64(p[i].mean)+shift, variance, count/float64(len(biases)))
	}
}

// follow keeps the prior with the biases when they change.
func (p *prior) follow(change affine) {
	for i := range p {
		p[i].mean = change.apply(p[i].mean)
		p[i].precision /= change.factor * change.factor
	}
}
