package ecology

import (
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/wedge"
)

// NODF is nestedness by overlap and decreasing fill (Almeida-Neto et al.), from 0 to 100. A pair of nodes
// of one side scores the percentage of the smaller one's neighbors that the larger has too, or 0 if
// their degrees are equal. NODF is the mean over the pairs of both sides. It takes linear time.
func NODF(g *bigraph.Graph) float64 { return meanOverPairs(links(g), overlap) }

// WeightedNODF is NODF in which a common neighbor counts only if its link to the node of smaller
// degree is also the lighter (Almeida-Neto and Ulrich). It is 0 if all weights are equal.
func WeightedNODF(g *bigraph.Graph) float64 { return meanOverPairs(links(g), weightedOverlap) }

func meanOverPairs(g *bigraph.Graph, sum func(*bigraph.Graph) float64) float64 {
	pairs := func(n int) float64 { return float64(n) * float64(n-1) / 2 }
	return 100 * (sum(g) + sum(g.Transpose())) / (pairs(g.NumTop()) + pairs(g.NumBottom()))
}

// overlap sums m/k over the pairs of top nodes of unequal degree, where m counts their common neighbors
// and k is the smaller degree. No pair needs to be listed: a node's m, summed over all larger
// nodes, is the number of larger nodes at each of its neighbors.
func overlap(g *bigraph.Graph) (sum float64) {
	classes, larger := wedge.DegreeClasses(g), make([]int32, g.NumBottom())
	for class, members := range slices.Backward(classes.Members) {
		common := 0
		for _, node := range members {
			for _, neighbor := range g.Neighbors(int(node)) {
				common += int(larger[neighbor])
			}
		}
		sum += float64(common) / float64(classes.Degrees[class])
		for _, node := range members {
			for _, neighbor := range g.Neighbors(int(node)) {
				larger[neighbor]++
			}
		}
	}
	return sum
}

// weightedOverlap is overlap for weighted NODF. With a bottom node's links in order of falling degree,
// and of rising weight within a degree, the pairs that count are those whose weights are out of order.
func weightedOverlap(g *bigraph.Graph) (sum float64) {
	if !g.Weighted() {
		return 0
	}
	var column, scratch []link
	back := g.Transpose()
	for bottom := range back.NumTop() {
		column = column[:0]
		for i, weight := range back.Weights(bottom) {
			column = append(column, newLink(g.Degree(int(back.Neighbors(bottom)[i])), weight))
		}
		slices.Sort(column)
		scratch = slices.Grow(scratch[:0], len(column))
		sum += sumInversions(column, scratch)
	}
	return sum
}

// A link packs the degree of its top node and its weight, and sorts by falling degree and then by rising weight.
type link uint64

func newLink(degree int, weight float32) link {
	return link(^uint32(degree))<<32 | link(math.Float32bits(weight))
}

func (l link) degree() float64 { return float64(^uint32(l >> 32)) }

func (l link) heavier(other link) bool { return uint32(l) > uint32(other) }

// sumInversions merge-sorts links by weight. Over all of them, it sums the heavier links that came
// before each, divided by its degree.
func sumInversions(links, scratch []link) (sum float64) {
	const maxInsertionSort = 24 // below this, moving links one place at a time is faster than merging
	if len(links) <= maxInsertionSort {
		for i, l := range links {
			at := i
			for ; at > 0 && links[at-1].heavier(l); at-- {
				links[at] = links[at-1]
			}
			links[at] = l
			sum += float64(i-at) / l.degree()
		}
		return sum
	}
	middle := len(links) / 2
	sum = sumInversions(links[:middle], scratch) + sumInversions(links[middle:], scratch)
	early, late := append(scratch[:0], links[:middle]...), links[middle:]
	for at := 0; len(early) > 0; at++ {
		if len(late) > 0 && early[0].heavier(late[0]) {
			sum += float64(len(early)) / late[0].degree()
			links[at], late = late[0], late[1:]
		} else {
			links[at], early = early[0], early[1:]
		}
	}
	return sum
}
