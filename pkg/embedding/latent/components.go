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
	m := &Map{Graph: g, Dim: 1}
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

// roughMu gives the component its number of edges, were all κ and λ the mean degrees. In an infinite
// network with β > 1 that is Eq. 13.
func (p component) roughMu(beta float64) float64 {
	tops, bottoms, edges := float64(len(p.members[0])), float64(len(p.members[1])), float64(p.edges)
	// With x = d/reach, the density is the mean of 1/(1 + x^β) up to half of the circle, which falls as that end rises.
	masses, step := edgeLengthMasses(beta, anyOctaves), 1
	for step < len(masses)-1 && masses[step]/math.Exp2(octaveOf(step)) > edges/tops/bottoms {
		step++
	}
	reach := tops / 2 / math.Exp2(octaveOf(step))
	return math.Pow(reach, min(1, beta)) * tops * bottoms / (edges * edges)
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
