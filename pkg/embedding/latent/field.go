package latent

import (
	"math"
	"math/bits"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
)

// A field is one side as the other side feels it. The likelihood has a term for
// every pair, but far from a node the terms fall as λ^β/d^β, so a whole arc can
// stand in for its nodes, as in the Barnes–Hut method.
type field struct {
	sorter sorter
	nodes  []kernel.Source // by position
	arcs   []arc           // a binary tree: arc i is arcs 2i and 2i+1, and the leaves share out the nodes
	masses []moments       // scratch for build
	depth  int
	beta   float32
}

// An arc is a run of consecutive nodes.
type arc struct {
	standIn          kernel.Source // has the nodes' Σλ^β, and their means of position and log λ weighted by λ^β
	variance         float32       // of position
	middle           uint32
	halfWidth, reach float32 // reach is the largest λ
}

// A precision says when an arc may stand in for its nodes.
type precision struct {
	widths float32 // it must be this many times its own width away,
	scales float32 // and this many times μκλ for its largest λ
}

var (
	rough = precision{widths: 0.5, scales: 1.5}
	fine  = precision{widths: 4, scales: 16}
)

// build indexes the nodes, whose LogScale is log₂ λ.
func (f *field) build(nodes []kernel.Source, beta float32) {
	f.nodes, f.beta = f.nodes[:0], beta
	for _, p := range f.sorter.sort(len(nodes), func(node int) uint32 { return nodes[node].Position }) {
		f.nodes = append(f.nodes, nodes[p.node])
	}
	f.depth = max(0, bits.Len(uint(len(nodes)))-3)
	leaves := 1 << f.depth
	f.arcs = slices.Grow(f.arcs[:0], 2*leaves)[:2*leaves]
	f.masses = append(f.masses[:0], make([]moments, leaves)...)
	masses := f.masses
	for leaf := range masses {
		for _, node := range f.leaf(leaf) {
			mass := math.Exp(math.Ln2 * float64(beta*node.LogScale))
			masses[leaf].add(moments{mass, float64(node.Position), 0, float64(node.LogScale), node.LogScale})
		}
	}
	for depth := f.depth; depth >= 0; depth-- {
		for i, m := range masses[:1<<depth] {
			first, last := f.nodes[i*len(nodes)>>depth].Position, f.nodes[(i+1)*len(nodes)>>depth-1].Position
			weight := m.mass * math.Exp(-math.Ln2*float64(beta)*m.logScale)
			f.arcs[1<<depth+i] = arc{
				standIn:  kernel.Source{Position: uint32(m.position), LogScale: float32(m.logScale), Weight: float32(weight)},
				variance: float32(m.variance),
				middle:   first + (last-first)/2, halfWidth: float32(last-first) / 2, reach: exp2(m.largest),
			}
			if i%2 == 0 {
				masses[i/2] = m
			} else {
				masses[i/2].add(m)
			}
		}
	}
}

func (f *field) leaf(i int) []kernel.Source {
	return f.nodes[i*len(f.nodes)>>f.depth : (i+1)*len(f.nodes)>>f.depth]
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

// A view is the field as felt by any node within halfWidth of middle whose μκ is at most scale.
type view struct {
	middle           uint32
	halfWidth, scale float32
	sources          []kernel.Source
}

// covers reports whether the view serves a node that may move by up to slack.
func (v *view) covers(position uint32, slack float32) bool {
	return len(v.sources) > 0 && distance(v.middle, position)+slack <= v.halfWidth
}

// look fills in the view's sources: near nodes one by one, far ones by arcs.
func (f *field) look(v *view, p precision) {
	sources, leaves := v.sources[:0], 1<<f.depth
	reach, curvature := p.scales*v.scale, f.beta*(f.beta+1)/2
	for i := 1; ; {
		a := &f.arcs[i]
		gap := distance(v.middle, a.middle) - a.halfWidth - v.halfWidth
		switch {
		case gap > 2*p.widths*a.halfWidth && gap > reach*a.reach:
			standIn := a.standIn
			d := offset(v.middle, standIn.Position)
			standIn.Weight *= 1 + curvature*a.variance/(d*d) // the second term of the series of d^−β
			sources = append(sources, standIn)
		case i >= leaves:
			sources = append(sources, f.leaf(i-leaves)...)
		default:
			i *= 2
			continue
		}
		i++
		if i >>= bits.TrailingZeros(uint(i)); i == 1 {
			v.sources = sources
			return
		}
	}
}
