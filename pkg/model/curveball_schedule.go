package model

import (
	"math/bits"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// A schedule says which nodes of one side trade with which in the next two rounds.
// It depends on the degrees and never on the edges, so the chain's limit stays uniform.
type schedule struct {
	offsets   []int64
	shuffled  []int32 // the nodes that have an edge, in random order
	byDegree  []int32 // the same, by falling octave of degree
	scheduled []bool
	rounds    [2]round
}

// A round is a set of disjoint groups. In each, a leader trades with each of its partners.
type round struct {
	nodes  []int32 // the groups, end to end: a leader and then its partners
	starts []int   // where each group begins in nodes, and where the last ends
	seed   uint64
}

func newSchedule(g *bigraph.Graph) *schedule {
	s := &schedule{offsets: g.Rows().Offsets, scheduled: make([]bool, g.NumTop())}
	for node := range g.NumTop() {
		if g.Degree(node) > 0 {
			s.shuffled = append(s.shuffled, int32(node))
		}
	}
	s.byDegree = make([]int32, len(s.shuffled))
	return s
}

func (s *schedule) degree(node int32) int { return int(s.offsets[node+1] - s.offsets[node]) }

// draw draws the next two rounds. In the first, partners have any degree, which undoes degree
// correlations. In the second they are near the leader's, which frees the edges between hubs.
func (s *schedule) draw(random *source) {
	s.shuffle(random)
	s.group(&s.rounds[0], s.shuffled, random)
	s.group(&s.rounds[1], s.byDegree, random)
}

// shuffle draws a new order of the nodes, and makes a counting sort of it by octave.
func (s *schedule) shuffle(random *source) {
	const octaves = 33 // of a 32-bit degree
	octave := func(node int32) int { return bits.LeadingZeros32(uint32(s.degree(node))) }
	var starts [octaves + 1]int
	for i, node := range s.shuffled {
		j := random.below(i + 1)
		s.shuffled[i], s.shuffled[j] = s.shuffled[j], node
		starts[octave(node)+1]++
	}
	for o := 1; o < len(starts); o++ {
		starts[o] += starts[o-1]
	}
	for _, node := range s.shuffled {
		s.byDegree[starts[octave(node)]] = node
		starts[octave(node)]++
	}
}

// group makes each free node in turn, from the largest degree down, the leader of the next
// free candidates, until their degrees add up to two thirds of its own.
func (s *schedule) group(r *round, candidates []int32, random *source) {
	// One leader in so many skips the round. Then any two nodes can meet, which the chain needs
	// in order to reach every graph.
	const skipOneIn = 32

	clear(s.scheduled)
	nodes, starts := r.nodes[:0], r.starts[:0]
	for _, leader := range s.byDegree {
		if s.scheduled[leader] {
			continue
		}
		s.scheduled[leader] = true
		if random.below(skipOneIn) == 0 {
			continue
		}
		starts = append(starts, len(nodes))
		nodes = append(nodes, leader)
		wanted := (2*s.degree(leader) + 2) / 3
		for ; wanted > 0 && len(candidates) > 0; candidates = candidates[1:] {
			if partner := candidates[0]; !s.scheduled[partner] {
				s.scheduled[partner] = true
				nodes = append(nodes, partner)
				wanted -= s.degree(partner)
			}
		}
	}
	*r = round{nodes, append(starts, len(nodes)), random.Uint64()}
}
