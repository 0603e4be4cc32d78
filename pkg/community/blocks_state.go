package community

import (
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// A blocking puts each node of a first-level network in a block of its own side, and counts the edges between
// blocks. A node with no edge has block 0, and is counted nowhere.
type blocking struct {
	*blockGraph
	*prior
	step    int      // the number of the prior
	labels  []int32  // by node
	between []int    // by top block, then by bottom block
	degrees [2][]int // by side and block: the edges
	sizes   [2][]int // by side and block: the nodes
}

// A blockGraph is what all the blockings of one graph share.
type blockGraph struct {
	*network
	first  [3]int // the first top node, the first bottom node, and the end
	edges  int
	priors [shapes]func() *prior
}

func newBlockGraph(n *network, tops int) *blockGraph {
	return &blockGraph{n, [3]int{0, tops, n.nodes()}, n.size / 2, newPriors(n.size / 2)}
}

// newBlocking takes over labels, and numbers each side's from 0.
func (b *blockGraph) newBlocking(labels []int32, step int) *blocking {
	s := &blocking{blockGraph: b, prior: b.priors[step](), step: step, labels: labels}
	for side := range s.sizes {
		numbers := map[int32]int32{}
		for node := b.first[side]; node < b.first[side+1]; node++ {
			if len(b.arcs[node]) == 0 {
				labels[node] = 0
				continue
			}
			number, found := numbers[labels[node]]
			if !found {
				number = int32(len(numbers))
				numbers[labels[node]] = number
				s.sizes[side], s.degrees[side] = append(s.sizes[side], 0), append(s.degrees[side], 0)
			}
			labels[node] = number
			s.sizes[side][number]++
			s.degrees[side][number] += len(b.arcs[node])
		}
	}
	s.between = make([]int, s.count(bigraph.Top)*s.count(bigraph.Bottom))
	for top, arcs := range b.arcs[:b.first[bigraph.Bottom]] {
		row := s.between[int(labels[top])*s.count(bigraph.Bottom):]
		for _, a := range arcs {
			row[labels[a.to]]++
		}
	}
	return s
}

func (s *blocking) clone() *blocking {
	c := *s
	c.labels, c.between = slices.Clone(s.labels), slices.Clone(s.between)
	for side := range s.sizes {
		c.degrees[side], c.sizes[side] = slices.Clone(s.degrees[side]), slices.Clone(s.sizes[side])
	}
	return &c
}

// count is the number of blocks on a side.
func (s *blocking) count(side bigraph.Side) int { return len(s.sizes[side]) }

func (s *blocking) largerCount() int { return max(s.count(bigraph.Top), s.count(bigraph.Bottom)) }

// strides place the count between block r of a side and block t of the other at r·own + t·other.
func (s *blocking) strides(side bigraph.Side) (own, other int) {
	if side == bigraph.Top {
		return s.count(bigraph.Bottom), 1
	}
	return 1, s.count(bigraph.Bottom)
}

// move puts a node of a side in another block.
func (s *blocking) move(side bigraph.Side, node int, to int32) {
	from, arcs := s.labels[node], s.arcs[node]
	own, other := s.strides(side)
	old, next := s.between[int(from)*own:], s.between[int(to)*own:]
	for _, a := range arcs {
		at := int(s.labels[a.to]) * other
		old[at]--
		next[at]++
	}
	s.labels[node] = to
	s.sizes[side][from]--
	s.sizes[side][to]++
	s.degrees[side][from] -= len(arcs)
	s.degrees[side][to] += len(arcs)
}

// row lists the edges from a block to each block of the other side.
func (s *blocking) row(side bigraph.Side, block int) []int {
	own, other := s.strides(side)
	row := make([]int, s.count(side.Other()))
	for t := range row {
		row[t] = s.between[block*own+t*other]
	}
	return row
}

// length is the description length of the blocks and of the graph given them, in nats, less that with
// one block a side. The degrees are taken as known, so nodes are never grouped for their degrees alone.
func (s *blocking) length() (nats float64) {
	if len(s.between) == 1 {
		return 0
	}
	for block, degree := range s.degrees[bigraph.Top] {
		nats += s.rowLength(bigraph.Top, s.row(bigraph.Top, block), degree)
	}
	for side, sizes := range s.sizes {
		nats += s.countLength(bigraph.Side(side), len(sizes))
		for _, size := range sizes {
			nats -= logFactorial(size)
		}
	}
	return nats
}

// rowLength is what one block's edges add to the length. The count e between two blocks is Poisson, with a mean
// of their affinity ω times the count x that their degrees predict. With ω integrated out under its prior, the
// likelihood over that for ω = 1 is
//
//	Γ(e + α)/Γ(α) · α^α · exp(x) / (x + α)^(e + α).
func (s *blocking) rowLength(side bigraph.Side, row []int, degree int) float64 {
	share := float64(degree) / float64(s.edges)
	logRatio := float64(degree) + float64(len(row))*s.shape*math.Log(s.shape)
	for t, edges := range row {
		expected := share * float64(s.degrees[side.Other()][t])
		logRatio += s.rise(edges) - (float64(edges)+s.shape)*math.Log(expected+s.shape)
	}
	return -logRatio
}

// countLength is the length of a side's partition into so many blocks, but for a term −ln(size!) for each. The
// sizes are one of C(N−1, B−1) compositions, and then all ways of filling the blocks are equally likely
// (Peixoto, Phys. Rev. E 95, 012317).
func (s *blocking) countLength(side bigraph.Side, blocks int) float64 {
	nodes := sum(s.sizes[side])
	compositions := logFactorial(nodes-1) - logFactorial(blocks-1) - logFactorial(nodes-blocks)
	return compositions + logFactorial(nodes)
}
