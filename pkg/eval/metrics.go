package eval

import (
	"fmt"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// Metrics are the figures of one evaluation. Each lies between 0 and 1, higher is
// better, and those that its protocol does not measure are 0.
type Metrics struct {
	// Of ranked lists: means over Users top nodes, but F1, which is the harmonic
	// mean of Precision and Recall.
	Recall, Precision, F1, NDCG, MRR float64
	// Coverage is the share of all bottom nodes that are on some list.
	Coverage float64
	Users    int

	// Of link prediction on Pairs edges and non-edges. AUCPR is average precision.
	AUCROC, AUCPR float64
	Pairs         int
}

// A Metric names one figure of Metrics.
type Metric string

// The metrics.
const (
	Recall    Metric = "recall"
	Precision Metric = "precision"
	F1        Metric = "f1"
	NDCG      Metric = "ndcg"
	MRR       Metric = "mrr"
	Coverage  Metric = "coverage"
	AUCROC    Metric = "auc_roc"
	AUCPR     Metric = "auc_pr"
)

// Get returns one figure. It panics if metric is not one of the constants.
func (m Metrics) Get(metric Metric) float64 {
	figure, known := m.figures()[metric]
	if !known {
		panic(fmt.Sprintf("eval: there is no metric %q", metric))
	}
	return *figure
}

func (m *Metrics) figures() map[Metric]*float64 {
	return map[Metric]*float64{
		Recall: &m.Recall, Precision: &m.Precision, F1: &m.F1, NDCG: &m.NDCG, MRR: &m.MRR,
		Coverage: &m.Coverage,
		AUCROC:   &m.AUCROC, AUCPR: &m.AUCPR,
	}
}

// auc returns the area under the ROC curve and the average precision of the scores
// of some positive and some negative cases. Equal scores pass a threshold together,
// so a constant scores 0.5 and the share of positives. It sorts both slices.
func auc(positives, negatives []float32) (roc, pr float64) {
	if len(positives) == 0 || len(negatives) == 0 {
		return math.NaN(), math.NaN()
	}
	both := [2][]float32{positives, negatives}
	parallel.Do(len(both), 1, func(_, i, _ int) { slices.Sort(both[i]) })
	below, upTo := 0, 0 // how many negatives score less than the threshold, and no more
	for first := 0; first < len(positives); {
		threshold := positives[first]
		next := first + 1
		for next < len(positives) && positives[next] == threshold {
			next++
		}
		for below < len(negatives) && negatives[below] < threshold {
			below++
		}
		for upTo < len(negatives) && negatives[upTo] <= threshold {
			upTo++
		}
		tied, hits := float64(next-first), float64(len(positives)-first)
		roc += tied * float64(below+upTo) / 2
		pr += tied * hits / (hits + float64(len(negatives)-below))
		first = next
	}
	return roc / float64(len(positives)) / float64(len(negatives)), pr / float64(len(positives))
}
