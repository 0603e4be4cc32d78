package community

import (
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

const (
	// On a network of batchedArcs arcs or more, nodes choose their moves in parallel, a batch at a time.
	// A batch is a small share of the nodes, so that few choose without seeing a neighbor's move.
	batchedArcs    = 1 << 17
	batchesPerPass = 32
	largestBatch   = 1 << 16

	// leastGain, times a node's degree, is the gain below which a move may be only rounding in float32.
	leastGain = 1e-6

	// A pass that gains less than this share of the search's tolerance is the last.
	passTolerance = 0.03
	// mostPasses stops two neighbors in one batch that would trade places forever.
	mostPasses = 32
)

// A mover holds the state of the local moving at one level.
type mover struct {
	*network
	penalty     float64
	communities []int32
	totals      []degree // by community
	sizes       []int32  // by community
	empty       []int32  // communities with no node
	unsettled   []bool   // by node: whether a neighbor has moved since it last chose
}

// A move is a node's choice of community, with the weights that join it to the old one and the new.
type move struct {
	to                   int32 // alone for a new community
	oldWeight, newWeight float32
}

const alone = -1

// moveNodes moves nodes to the neighboring community that raises Q the most, until few can.
func (s *search) moveNodes(n *network, communities []int32, penalty float64) {
	m := newMover(n, communities, penalty)
	order := s.shuffled(n.nodes())
	batchSize := 1
	if n.size >= batchedArcs {
		batchSize = min(1+n.nodes()/batchesPerPass, largestBatch)
	}
	batch, moves := make([]int32, 0, batchSize), make([]move, batchSize)
	choose := func(worker, lo, hi int) {
		t := &s.tallies[worker]
		t.reserve(n.nodes())
		for i := lo; i < hi; i++ {
			moves[i] = m.choose(t, batch[i])
		}
	}
	for range mostPasses {
		gain := 0.0
		for i, node := range order {
			if m.unsettled[node] {
				m.unsettled[node] = false
				batch = append(batch, node)
			}
			if len(batch) < batchSize && i < len(order)-1 {
				continue
			}
			if batchSize == 1 {
				choose(0, 0, len(batch))
			} else if parallel.For(s.ctx, len(batch), 1+n.grain()/4, choose) != nil {
				return
			}
			for j, node := range batch {
				gain += m.apply(node, moves[j])
			}
			batch = batch[:0]
		}
		if gain <= passTolerance*s.tolerance*s.total {
			return
		}
	}
}

func newMover(n *network, communities []int32, penalty float64) *mover {
	m := &mover{
		network: n, penalty: penalty, communities: communities, totals: n.totals(communities, n.nodes()),
		sizes: make([]int32, n.nodes()), unsettled: slices.Repeat([]bool{true}, n.nodes()),
	}
	for _, community := range communities {
		m.sizes[community]++
	}
	m.empty = make([]int32, 0, n.nodes())
	for community, size := range m.sizes {
		if size == 0 {
			m.empty = append(m.empty, int32(community))
		}
	}
	return m
}

// choose finds the best community for a node, and changes nothing.
func (m *mover) choose(t *tally, node int32) move {
	own, d := m.communities[node], m.degrees[node]
	t.add(m.arcs[node], m.communities)
	best := move{to: own, oldWeight: t.take(own)}
	bestScore := float64(best.oldWeight) - m.penalty*d.cross(m.totals[own].minus(d))
	if bestScore < 0 {
		best.to, bestScore = alone, 0
	}
	for _, community := range t.drain() {
		weight := t.take(community)
		if float64(weight) <= bestScore {
			continue
		}
		if score := float64(weight) - m.penalty*d.cross(m.totals[community]); score > bestScore {
			best.to, best.newWeight, bestScore = community, weight, score
		}
	}
	return best
}

// apply makes a move if it still gains after the earlier moves of its batch, and returns the gain in m·Q.
func (m *mover) apply(node int32, chosen move) (gain float64) {
	from, to, d := m.communities[node], chosen.to, m.degrees[node]
	if to == from {
		return 0
	}
	var target degree
	if to != alone {
		target = m.totals[to]
	}
	rest := m.totals[from].minus(d)
	gain = float64(chosen.newWeight) - float64(chosen.oldWeight) - m.penalty*d.cross(target.minus(rest))
	deserted := to != alone && m.sizes[to] == 0
	alreadyAlone := to == alone && m.sizes[from] == 1
	if gain <= leastGain*(d.top+d.bottom) || deserted || alreadyAlone {
		m.unsettled[node] = true
		return 0
	}

	if to == alone {
		to, m.empty = m.empty[len(m.empty)-1], m.empty[:len(m.empty)-1]
	}
	m.communities[node] = to
	m.totals[from], m.totals[to] = rest, target.plus(d)
	m.sizes[to]++
	m.sizes[from]--
	if m.sizes[from] == 0 {
		m.empty = append(m.empty, from)
	}
	communities, unsettled := m.communities, m.unsettled
	for _, a := range m.arcs[node] {
		was, apart := unsettled[a.to], communities[a.to] != to
		unsettled[a.to] = was || apart
	}
	return gain
}
