package community

import (
	"fmt"

	"gonum.org/v1/gonum/stat"
)

// NMI is the normalized mutual information of two groupings of the same nodes: their mutual information over
// the mean of their entropies. It is 1 if they are the same but for their labels, and near 0 if they are unrelated.
// It panics unless they have the same length.
func NMI[A, B comparable](a []A, b []B) float64 {
	if len(a) != len(b) {
		panic(fmt.Sprintf("community: groupings of %d and %d nodes cannot be compared", len(a), len(b)))
	}
	type pair struct {
		a A
		b B
	}
	pairs := make([]pair, len(a))
	for node := range pairs {
		pairs[node] = pair{a[node], b[node]}
	}
	both := entropy(a) + entropy(b)
	if both == 0 {
		return 1
	}
	return max(0, 2*(both-entropy(pairs))/both)
}

func entropy[Label comparable](labels []Label) (nats float64) {
	numbers, count := numberLabels(labels)
	shares := make([]float64, count)
	for _, number := range numbers {
		shares[number] += 1 / float64(len(labels))
	}
	if count <= 1 {
		return 0
	}
	return stat.Entropy(shares)
}
