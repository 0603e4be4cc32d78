package wedge

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

const planeBits = 32

// A matrix is a bit matrix with a column for each bottom node that is joined to at least 1/32 of
// the top nodes, so that its bits take no more memory than its list. The common neighbors
// of two top nodes among those columns are the population count of the AND of their rows.
type matrix struct {
	leastDegree int64
	planes      int
	words       []uint32         // in the layout of kernel.BitTile
	terms       []kernel.BitTerm // all the bits, by rising degree, in runs of one plane and one share
}

// newMatrix returns nil if no bottom node is large enough.
func newMatrix(g *bigraph.Graph, share func(degree int) float64) *matrix {
	back, least := g.Transpose(), g.NumTop()/planeBits+1
	columns := largest(back, least)
	if len(columns) == 0 {
		return nil
	}
	slices.Reverse(columns)
	m := &matrix{leastDegree: int64(least), planes: parallel.Chunks(len(columns), planeBits)}
	m.words = memory.Make[uint32](m.planes * wholeTiles(g.NumTop()+1))
	parallel.Do(len(columns), planeBits, func(_, lo, hi int) {
		for bit, column := range columns[lo:hi] {
			for _, node := range back.Neighbors(int(column)) {
				*m.word(node, uint32(lo/planeBits)) |= 1 << bit
			}
		}
	})
	for at, column := range columns {
		term := kernel.BitTerm{Plane: uint32(at / planeBits)}
		if share != nil {
			term.Weight = share(back.Degree(int(column)))
		}
		if at%planeBits == 0 || m.terms[len(m.terms)-1].Weight != term.Weight {
			m.terms = append(m.terms, term)
		}
		m.terms[len(m.terms)-1].Mask |= 1 << (at % planeBits)
	}
	return m
}

func (m *matrix) word(node int32, plane uint32) *uint32 {
	return &m.words[(uint(node)/kernel.BitTile*uint(m.planes)+uint(plane))*kernel.BitTile+uint(node)%kernel.BitTile]
}

// divide returns, in the space given, the terms that pick a node's own bits, and its
// middles that the matrix lacks.
func (m *matrix) divide(node int32, back bigraph.Rows, terms []kernel.BitTerm,
	middles []int32,
) ([]kernel.BitTerm, []int32) {
	terms, lacking := terms[:0], len(middles)
	for _, term := range m.terms {
		term.Mask &= *m.word(node, term.Plane)
		if term.Mask != 0 {
			terms, lacking = append(terms, term), lacking-bits.OnesCount32(term.Mask)
		}
	}
	for at, n := 0, 0; n < lacking; at++ {
		middles[n] = middles[at]
		n += indicator(degree(back, middles[at]) < m.leastDegree)
	}
	return terms, middles[:lacking]
}

// chooseBitRows marks the rows that are faster with a bit matrix, and builds that.
//
// Shares round differently by bits, and a pair's sum must be the same from either end and
// under any query. So with shares all the rows use bits or none do, whatever the query.
func (x *Index) chooseBitRows() {
	gather := int64(4 * len(x.work) / nodesPerStep) // as much as four terms
	work := x.TotalWork()
	if x.Share != nil {
		all, largest := Total(x.graph)
		work = all - largest
	}
	if work <= setUpSteps*float64(x.graph.NumEdges()) || x.Share == nil && slices.Max(x.work) <= gather/2 {
		return
	}
	m := newMatrix(x.graph, x.Share)
	if m == nil {
		return
	}
	var saved atomic.Int64 // over a walk through all but each row's largest hub
	byBits := x.rowWork(func(c *Counter, node int32) int64 {
		if x.Share == nil && x.work[node] <= gather/2 {
			return gather
		}
		all, most := x.degreeSum(c.middles)
		c.terms, c.middles = m.divide(node, x.back, c.terms, c.middles)
		steps, _ := x.degreeSum(c.middles)
		steps += gather + int64((1+2*indicator(x.Share != nil))*len(c.terms)*len(x.work)/nodesPerStep)
		if x.Share != nil {
			saved.Add(all - most - steps)
		}
		return steps + most/int64(x.Least) // for the nodes that it yields
	})
	x.byBits = make([]bool, len(byBits))
	for node, steps := range byBits {
		if saved.Load() > 0 || x.Share == nil && steps < x.work[node] {
			x.matrix, x.byBits[node], x.work[node] = m, true, steps
		}
	}
}
