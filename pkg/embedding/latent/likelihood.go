package latent

import "github.com/twomode-go/twomode/pkg/internal/kernel"

// lanes is how many trials the kernel scores at once.
const lanes = kernel.Lanes

// trials are settings of one node, and the kernel's sums for them.
type trials struct {
	kernel.Trials
	sums kernel.PairSums
}

// fill puts the same trial in every lane.
func (t *trials) fill(position uint32, logScale, beta float32) *trials {
	for lane := range lanes {
		t.Position[lane], t.LogScale[lane], t.Beta[lane] = position, logScale, beta
	}
	return t
}

// block is the most pairs in a float32 sum. More would lose the differences between lanes.
const block = 512

// logLikelihoods returns, in bits and for each trial, Σ log p over a node's
// neighbors plus Σ log(1 − p) over its other pairs. Others holds the neighbors too.
func (t *trials) logLikelihoods(neighbors, others []kernel.Source) (total [lanes]float64) {
	for at := 0; at < len(neighbors); at += block {
		kernel.SumPairs(&t.sums, &t.Trials, neighbors[at:min(at+block, len(neighbors))])
		for lane, logit := range &t.sums.Logit {
			total[lane] += float64(logit)
		}
	}
	for at := 0; at < len(others); at += block {
		kernel.SumPairs(&t.sums, &t.Trials, others[at:min(at+block, len(others))])
		for lane, softplus := range &t.sums.Softplus {
			total[lane] -= float64(softplus)
		}
	}
	return total
}

// edgeLikelihoods returns, in bits and for each trial, Σ log p over some neighbors.
func (t *trials) edgeLikelihoods(neighbors []kernel.Source) (total [lanes]float64) {
	for at := 0; at < len(neighbors); at += block {
		kernel.SumPairs(&t.sums, &t.Trials, neighbors[at:min(at+block, len(neighbors))])
		for lane, logit := range &t.sums.Logit {
			total[lane] += float64(logit) - float64(t.sums.Softplus[lane])
		}
	}
	return total
}
