package projection

import (
	"cmp"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/wedge"
)

// choices picks each node's heaviest links. To know later whether a node chose a
// link, it is enough to remember the lightest one that it did choose.
type choices struct {
	projection *Projection
	lightest   []link // of weight 0 for a node that chose all it had
}

func newChoices(p *Projection) choices { return choices{p, make([]link, p.graph.NumTop())} }

func heavier(a, b link) bool {
	return a.Weight > b.Weight || a.Weight == b.Weight && a.Target < b.Target
}

func (c choices) appendLinks(links []link, row wedge.Row) []link {
	start, k := len(links), c.projection.options.TopK
	links = c.projection.appendLinks(links, row)
	chosen := heaviest(links[start:], k)
	if len(chosen) == k {
		c.lightest[row.Node] = chosen[k-1]
	}
	return links[:start+len(chosen)]
}

// withoutRepeats drops the links that their target, in an earlier row, chose too.
func (c choices) withoutRepeats(links []link) []link {
	return slices.DeleteFunc(links, func(l link) bool {
		return l.Target < l.Source && !heavier(c.lightest[l.Target], link{l.Target, l.Source, l.Weight})
	})
}

// heaviest moves the k heaviest links to the front, in order, and returns them.
func heaviest(links []link, k int) []link {
	// The front is a heap with the lightest link on top.
	heap := links[:min(k, len(links))]
	for at := len(heap)/2 - 1; at >= 0; at-- {
		sink(heap, at)
	}
	for _, l := range links[len(heap):] {
		if heavier(l, heap[0]) {
			heap[0] = l
			sink(heap, 0)
		}
	}
	for last := len(heap) - 1; last > 0; last-- {
		heap[0], heap[last] = heap[last], heap[0]
		sink(heap[:last], 0)
	}
	return heap
}

func sink(heap []link, at int) {
	for child := 2*at + 1; child < len(heap); at, child = child, 2*child+1 {
		if child+1 < len(heap) && heavier(heap[child], heap[child+1]) {
			child++
		}
		if !heavier(heap[at], heap[child]) {
			return
		}
		heap[at], heap[child] = heap[child], heap[at]
	}
}

// hubCandidates returns the k + 1 neighbors of a hub with the heaviest links, if the hub were
// their only common neighbor. More common neighbors only make a link heavier, so no other node
// can be among the top k for the hub alone. The extra one allows for the choosing node itself.
func (p *Projection) hubCandidates(neighbors []int32) []int32 {
	if p.options.Weight.fallsWithDegree() {
		neighbors = slices.SortedStableFunc(slices.Values(neighbors), func(a, b int32) int {
			return cmp.Compare(p.graph.Degree(int(a)), p.graph.Degree(int(b)))
		})
	}
	return slices.Clone(neighbors[:min(p.options.TopK+1, len(neighbors))])
}

// hasTopK reports whether a row of the nodes with least or more common neighbors has k links that
// are heavier than any other can be. The heaviest other is to a node with least − 1 neighbors, all common.
func (p *Projection) hasTopK(row wedge.Row, least int) bool {
	weight, own := p.options.Weight, float64(p.graph.Degree(int(row.Node)))
	bound := weight.ofCounts(float64(least-1), own, float64(least-1))
	heavier := 0
	for i := 0; i < len(row.Others) && heavier < p.options.TopK; i++ {
		if weight.ofCounts(float64(row.Common[i]), own, float64(p.graph.Degree(int(row.Others[i])))) > bound {
			heavier++
		}
	}
	return heavier == p.options.TopK
}
