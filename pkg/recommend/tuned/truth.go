package tuned

import (
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
)

// truth is where one top node's held-out edges lie in a list of candidates.
type truth struct {
	hits  []int
	gains []float32 // of each hit, over the most that a list could gain
}

// truthOf values a held-out edge by how many of the node's others it outweighs, so
// that a list of what the node would rate highly beats one of what it would merely try.
func (t *tuner) truthOf(top int32, candidates []int32) (result truth) {
	held, weights := t.held.Neighbors(int(top)), t.held.Weights(int(top))
	gains := slices.Repeat([]float32{1}, len(held))
	if t.whole.Weighted() && weights != nil {
		sorted := slices.Sorted(slices.Values(t.whole.Weights(int(top))))
		for i, weight := range weights {
			below, _ := slices.BinarySearch(sorted, weight)
			notAbove, _ := slices.BinarySearch(sorted, math.Nextafter32(weight, math.MaxFloat32))
			gains[i] = float32(below+notAbove+1) / float32(len(sorted))
		}
	}
	var ideal float32
	for place, gain := range slices.Backward(slices.Sorted(slices.Values(gains))) {
		ideal += gain * discount(len(gains)-1-place)
	}
	for at, candidate := range candidates {
		if i, found := slices.BinarySearch(held, candidate); found {
			result.hits, result.gains = append(result.hits, at), append(result.gains, gains[i]/ideal)
		}
	}
	return result
}

// discounts are NDCG's for a list of the usual length. Beyond it they fade rather
// than stop, which makes the search less jumpy.
var discounts = func() (table [3 * eval.DefaultN]float32) {
	for place := range table {
		fade := min(1, float64(len(table)-place)/float64(len(table)-eval.DefaultN))
		table[place] = float32(fade * fade / math.Log2(float64(place+2)))
	}
	return table
}()

func discount(place int) float32 {
	if place >= len(discounts) {
		return 0
	}
	return discounts[place]
}

// worth is the NDCG of the candidates under these scores. A hit loses its ties.
func (t truth) worth(scores []float32) (sum float64) {
	for i, hit := range t.hits {
		place := kernel.CountAtLeast(scores[hit], scores) - 1
		sum += float64(t.gains[i] * discount(max(0, place)))
	}
	return sum
}
