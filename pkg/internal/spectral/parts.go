package spectral

import (
	"context"
	"slices"
	"sync"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// Parts are the components of a matrix, each copied out when it is first asked for.
// They are safe for concurrent use.
type Parts struct {
	whole      func() *Matrix
	components func() *bigraph.Components
	known      sync.Map // component → *Part
}

// A Part is one component.
type Part struct {
	*Matrix
	Members [2][]int32 // by side, the nodes of its rows and columns
}

// NewParts calls whole, which must return a matrix of g, only once a part is needed.
func NewParts(g *bigraph.Graph, whole func() *Matrix) *Parts {
	p := &Parts{whole: sync.OnceValue(whole)}
	p.components = sync.OnceValue(func() *bigraph.Components {
		go p.whole() // each takes a pass over the graph
		return g.Components()
	})
	return p
}

func (p *Parts) componentOf(side bigraph.Side, node int32) int32 {
	return [2][]int32{p.components().Top, p.components().Bottom}[side][node]
}

// Of returns a node's component.
func (p *Parts) Of(side bigraph.Side, node int32) *Part {
	component := p.componentOf(side, node)
	known, found := p.known.Load(component)
	if !found {
		tops, bottoms := p.components().Members(int(component))
		known, _ = p.known.LoadOrStore(component, &Part{p.whole().part(tops, bottoms), [2][]int32{tops, bottoms}})
	}
	return known.(*Part)
}

// Each calls use, on all cores, with up to 16 of nodes that share a component, and their places among nodes.
func (p *Parts) Each(
	ctx context.Context, side bigraph.Side, nodes []int32, use func(part *Part, places []int, some []int32),
) error {
	type group struct {
		places []int
		nodes  []int32
	}
	var groups []*group
	filling := map[int32]*group{} // by component
	for place, node := range nodes {
		component := p.componentOf(side, node)
		g := filling[component]
		if g == nil || len(g.nodes) == lanes {
			g = new(group)
			filling[component], groups = g, append(groups, g)
		}
		g.places, g.nodes = append(g.places, place), append(g.nodes, node)
	}
	return parallel.For(ctx, len(groups), 16, func(_, lo, hi int) {
		for _, g := range groups[lo:hi] {
			use(p.Of(side, g.nodes[0]), g.places, g.nodes)
		}
	})
}

// Numbers returns the rows or columns of some of the part's nodes.
func (p *Part) Numbers(side bigraph.Side, nodes ...int32) []int32 {
	numbers := make([]int32, len(nodes))
	for i, node := range nodes {
		number, _ := slices.BinarySearch(p.Members[side], node)
		numbers[i] = int32(number)
	}
	return numbers
}

// From has a row for each of the part's nodes of a side.
func (p *Part) From(side bigraph.Side) *Matrix {
	if side == bigraph.Bottom {
		return p.T()
	}
	return p.Matrix
}
