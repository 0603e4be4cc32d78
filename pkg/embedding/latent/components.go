package latent

import (
	"math"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// A component is a connected component of the graph.
type component struct {
	number  int
	members [2][]int32
	edges   int
}

// blankMap returns the graph's components, and a map in which only those are filled in.
func blankMap(g *bigraph.Graph) (*Map, []component) {
	components := g.Components()
	m := &Map{Graph: g}
	m.Top.Component, m.Bottom.Component = components.Top, components.Bottom
	parts := make([]component, components.Len())
	for number, edges := range components.Edges {
		p := &parts[number]
		p.number, p.edges = number, edges
		p.members[0], p.members[1] = components.Members(number)
		m.Circumference = append(m.Circumference, float64(len(p.members[0])))
	}
	return m, parts
}

// complete reports whether every pair is joined, as in a star or a lone node.
func (p component) complete() bool { return p.edges == len(p.members[0])*len(p.members[1]) }

// unit is the model's unit of length, in positions: the circle has one for each top node.
func (p component) unit() float64 { return turn / float64(len(p.members[0])) }

// roughMu is Eq. 13, with the integral I cut off about where the circle ends.
func (p component) roughMu(beta float64) float64 {
	tops, bottoms, edges := float64(len(p.members[0])), float64(len(p.members[1])), float64(p.edges)
	integral := math.Pi/beta/math.Sin(math.Pi/beta) - math.Pow(1+tops*bottoms/edges, 1-beta)/(beta-1)
	return tops / (2 * integral * edges)
}

// leading counts the first components, which hold half of all the edges or else enough to measure β.
func leading(parts []component) (count int) {
	const enough = 10_000
	all := 0
	for _, p := range parts {
		all += p.edges
	}
	for edges := 0; 2*edges < all && edges < enough; count++ {
		edges += parts[count].edges
	}
	return count
}
