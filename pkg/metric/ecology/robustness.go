package ecology

import (
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/wedge"
)

// Robustness says how long the top nodes last while the bottom nodes die out in random order. A top node
// dies with its last neighbor. The index is the area under the curve of the share that is alive
// against the share removed (Burgos et al.), from 0 to 1. It is the exact mean over all orders.
func Robustness(g *bigraph.Graph) float64 {
	g = links(g)
	var lifetimes float64
	for top := range g.NumTop() {
		lifetimes += lifetime(0, g.NumBottom(), g.Degree(top))
	}
	return lifetimes / (float64(g.NumTop()) * float64(g.NumBottom()))
}

// TargetedRobustness is [Robustness] when the bottom nodes of highest degree die first.
// It is the exact mean over all orders of those with equal degrees.
func TargetedRobustness(g *bigraph.Graph) float64 {
	g = links(g)
	classes := wedge.DegreeClasses(g.Transpose())
	removedBefore, removed := make([]int, len(classes.Members)), 0
	for class, members := range slices.Backward(classes.Members) {
		removedBefore[class] = removed
		removed += len(members)
	}
	var lifetimes float64
	for top := range g.NumTop() {
		last, neighborsInLast := int32(len(classes.Members)), 0 // the class of lowest degree among its neighbors
		for _, neighbor := range g.Neighbors(top) {
			if class := classes.Of[neighbor]; class < last {
				last, neighborsInLast = class, 1
			} else if class == last {
				neighborsInLast++
			}
		}
		if neighborsInLast > 0 {
			lifetimes += lifetime(removedBefore[last], len(classes.Members[last]), neighborsInLast)
		}
	}
	return lifetimes / (float64(g.NumTop()) * float64(g.NumBottom()))
}

// lifetime is how many removals a node lasts on average, if its last k neighbors are among n nodes that die
// in random order after some others. The last of the k is at place k(n + 1)/(k + 1), and that
// removal counts by half, since straight lines join the curve's points.
func lifetime(removedBefore, n, k int) float64 {
	if k == 0 {
		return 0
	}
	return float64(removedBefore) + float64(k)*float64(n+1)/float64(k+1) - 0.5
}
