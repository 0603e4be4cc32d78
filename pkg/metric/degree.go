package metric

import (
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// Degrees returns P(k), the distribution of the top nodes' degrees.
func Degrees(g *bigraph.Graph) Distribution { return Tally(g.Degrees(bigraph.Top)) }

// NeighborDegree returns the average nearest neighbor degree (ANND): for each
// degree k above 0, the mean degree of the neighbors of the top nodes that have it.
func NeighborDegree(g *bigraph.Graph) Curve {
	back := g.Transpose()
	return byDegree(g, func(node int) float64 {
		return float64(wedgesFrom(g, back, node))/float64(g.Degree(node)) + 1
	})
}

// wedgesFrom is the number of wedges that start at a node: Σ(ℓ − 1) over its neighbors.
func wedgesFrom(g, back *bigraph.Graph, node int) (sum int64) {
	for _, neighbor := range g.Neighbors(node) {
		sum += int64(back.Degree(int(neighbor)) - 1)
	}
	return sum
}

// byDegree averages a value over the top nodes of each degree. It passes over NaN.
func byDegree(g *bigraph.Graph, value func(node int) float64) Curve {
	var c Curve
	for node := range g.NumTop() {
		if y := value(node); !math.IsNaN(y) {
			k := g.Degree(node)
			if k >= len(c) {
				c = grown(c, k+1)
			}
			c[k].Y += y
			c[k].Count++
		}
	}
	for k := range c {
		c[k].X, c[k].Y = float64(k), c[k].Y/c[k].Count
	}
	return slices.Clone(slices.DeleteFunc(c, func(p Point) bool { return p.Count == 0 }))
}

// grown pads s with zeros to at least n elements.
func grown[S ~[]E, E any](s S, n int) S { return append(s, make(S, max(0, n-len(s)))...) }
