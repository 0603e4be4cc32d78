package latent

import (
	"math"
	"math/bits"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
)

// An arcTree is the Barnes–Hut tree of one side. The likelihood has a term for every
// pair, but far from a node the terms fall as λ^β/d^β, so one weighted pseudo-node can
// replace all the nodes of an arc.
type arcTree struct {
	sorter sorter
	nodes  []kernel.Source // by position
	arcs   []arc           // a binary tree: arc i is arcs 2i and 2i+1, and the leaves share out the nodes
	masses []moments       // scratch for build
	depth  int
	beta   float32
}

// An arc is a run of consecutive nodes.
type arc struct {
	pseudoNode   kernel.Source // has the nodes' Σλ^β, and their means of position and log λ weighted by λ^β
	variance     float32       // of position
	middle       uint32
	halfWidth    float32
	largestKappa float32
}

// A precision is the opening criterion: it says when a pseudo-node may replace an arc.
type precision struct {
	widths float32 // it must be this many times its own width away,
	scales float32 // and this many times μκλ for its largest λ
}

var (
	rough = precision{widths: 0.5, scales: 1.5} // for moves, which need only differences between near places
	fine  = precision{widths: 4, scales: 16}    // for the log-likelihood that is reported, to 0.1%
)

// build indexes the nodes, whose LogScale is log₂ λ.
func (t *arcTree) build(nodes []kernel.Source, beta float32) {
	t.nodes, t.beta = t.nodes[:0], beta
	for _, p := range t.sorter.sort(len(nodes), func(node int) uint32 { return nodes[node].Position }) {
		t.nodes = append(t.nodes, nodes[p.node])
	}
	t.depth = max(0, bits.Len(uint(len(nodes)))-3)
	leaves := 1 << t.depth
	t.arcs = slices.Grow(t.arcs[:0], 2*leaves)[:2*leaves]
	t.masses = append(t.masses[:0], make([]moments, leaves)...)
	masses := t.masses
	for leaf := range masses {
		for _, node := range t.leaf(leaf) {
			mass := math.Exp(math.Ln2 * float64(beta*node.LogScale))
			masses[leaf].add(moments{mass, float64(node.Position), 0, float64(node.LogScale), node.LogScale})
		}
	}
	for depth := t.depth; depth >= 0; depth-- {
		for i, m := range masses[:1<<depth] {
			first, last := t.nodes[i*len(nodes)>>depth].Position, t.nodes[(i+1)*len(nodes)>>depth-1].Position
			weight := m.mass * math.Exp(-math.Ln2*float64(beta)*m.logScale)
			t.arcs[1<<depth+i] = arc{
				pseudoNode: kernel.Source{
					Position: uint32(m.position), LogScale: float32(m.logScale), Weight: float32(weight),
				},
				variance:     float32(m.variance),
				middle:       first + (last-first)/2,
				halfWidth:    float32(last-first) / 2,
				largestKappa: exp2(m.largest),
			}
			if i%2 == 0 {
				masses[i/2] = m
			} else {
				masses[i/2].add(m)
			}
		}
	}
}

func (t *arcTree) leaf(i int) []kernel.Source {
	return t.nodes[i*len(t.nodes)>>t.depth : (i+1)*len(t.nodes)>>t.depth]
}

// moments are means over nodes, weighted by their masses λ^β.
type moments struct {
	mass, position, variance, logScale float64
	largest                            float32
}

func (m *moments) add(other moments) {
	if m.mass == 0 {
		*m = other
		return
	}
	m.mass += other.mass
	share, apart := other.mass/m.mass, other.position-m.position
	m.position += share * apart
	m.variance += share * (other.variance - m.variance + (1-share)*apart*apart)
	m.logScale += share * (other.logScale - m.logScale)
	m.largest = max(m.largest, other.largest)
}

// An interactionList holds the nodes and pseudo-nodes that any node must be paired with
// if it lies within halfWidth of middle and its μκ is at most scale.
type interactionList struct {
	middle           uint32
	halfWidth, scale float32
	sources          []kernel.Source
}

// covers reports whether the list serves a node that may move by up to slack.
func (list *interactionList) covers(position uint32, slack float32) bool {
	return len(list.sources) > 0 && distance(list.middle, position)+slack <= list.halfWidth
}

// collect fills in the list's sources: near nodes one by one, far ones by arcs.
func (t *arcTree) collect(list *interactionList, p precision) {
	sources, leaves := list.sources[:0], 1<<t.depth
	nearest, curvature := p.scales*list.scale, t.beta*(t.beta+1)/2
	for i := 1; ; {
		a := &t.arcs[i]
		gap := distance(list.middle, a.middle) - a.halfWidth - list.halfWidth
		switch {
		case gap > 2*p.widths*a.halfWidth && gap > nearest*a.largestKappa:
			pseudoNode := a.pseudoNode
			d := offset(list.middle, pseudoNode.Position)
			pseudoNode.Weight *= 1 + curvature*a.variance/(d*d) // the second term of the series of d^−β
			sources = append(sources, pseudoNode)
		case i >= leaves:
			sources = append(sources, t.leaf(i-leaves)...)
		default:
			i *= 2
			continue
		}
		i++
		i >>= bits.TrailingZeros(uint(i)) // up to the next subtree that is not yet visited
		if i == 1 {
			list.sources = sources
			return
		}
	}
}
