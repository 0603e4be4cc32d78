package community

import (
	"fmt"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
)

// Modularity is Barber's Q of any grouping of the nodes (Phys. Rev. E 76, 066102):
//
//	Q = (1/m) Σ (Aᵢⱼ − kᵢdⱼ/m), over each top node i and bottom node j with the same label,
//
// where A holds the weights, k and d are the weighted degrees, and m is the total weight.
// It is an error unless there is a label for each node.
func Modularity[Label comparable](g *bigraph.Graph, top, bottom []Label) (float64, error) {
	if len(top) != g.NumTop() || len(bottom) != g.NumBottom() {
		return 0, fmt.Errorf("there are %d × %d labels for %d × %d nodes",
			len(top), len(bottom), g.NumTop(), g.NumBottom())
	}
	numbers, count := numberLabels(slices.Concat(top, bottom))
	return modularity(g, numbers[:len(top)], numbers[len(top):], count), nil
}

func numberLabels[Label comparable](labels []Label) (numbers []int32, count int) {
	numbers = make([]int32, len(labels))
	known := map[Label]int32{}
	for node, label := range labels {
		number, found := known[label]
		if !found {
			number = int32(count)
			known[label] = number
			count++
		}
		numbers[node] = number
	}
	return numbers, count
}

func modularity(g *bigraph.Graph, top, bottom []int32, count int) float64 {
	// A community's degree on a side is its inner weight, and that of the edges which leave it from that side.
	inner, leaving := make([]float64, count), make([]degree, count)
	for node, own := range top {
		weights, within := g.Weights(node), 0.0
		for i, neighbor := range g.Neighbors(node) {
			weight := float64(kernel.WeightAt(weights, i))
			if other := bottom[neighbor]; other == own {
				within += weight
			} else {
				leaving[own].top += weight
				leaving[other].bottom += weight
			}
		}
		inner[own] += within
	}
	total, q := g.TotalWeight(), 0.0
	if total == 0 {
		return 0
	}
	for c, within := range inner {
		q += within/total - (within+leaving[c].top)/total*(within+leaving[c].bottom)/total
	}
	return q
}
