package community

import (
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/csr"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// refine cuts each community into connected groups, and returns each node's group. Every node starts alone,
// and one that is still alone at its turn joins the neighboring group in its community that raises Q the most.
// Communities do not affect each other, so they are refined in parallel.
func (s *search) refine(n *network, communities []int32, penalty float64) []int32 {
	order := s.shuffled(n.nodes())
	inOrder := make([]int32, len(order))
	for i, node := range order {
		inOrder[i] = communities[node]
	}
	count := numberByAppearance(inOrder)
	members := csr.Groups(inOrder, count)
	for i, position := range members.Neighbors {
		members.Neighbors[i] = order[position]
	}

	groups := identity(n.nodes())
	r := refiner{n, penalty, communities, groups, n.totals(groups, n.nodes()), make([]bool, n.nodes())}
	_ = parallel.For(s.ctx, n.nodes(), n.grain(), func(worker, lo, hi int) {
		t := &s.tallies[worker]
		t.reserve(n.nodes())
		first, end := members.FirstRowFrom(lo), members.FirstRowFrom(hi)
		for at := members.Offsets[first]; at < members.Offsets[end]; at++ {
			r.merge(t, t.visit(n, members.Neighbors, at))
		}
	})
	return r.groups
}

type refiner struct {
	*network
	penalty     float64
	communities []int32
	groups      []int32  // by node; a group has the number of its first node
	totals      []degree // by group
	joined      []bool   // by group: whether a second node has joined it
}

func (r *refiner) merge(t *tally, node int32) {
	if r.joined[node] {
		return
	}
	// As in tally.add, every arc is stored and only those within the community are counted.
	row, own := r.arcs[node], r.communities[node]
	t.arcs = slices.Grow(t.arcs[:0], len(row))
	inner, count := t.arcs[:len(row)], 0
	for _, a := range row {
		inner[count] = a
		if r.communities[a.to] == own {
			count++
		}
	}
	t.add(inner[:count], r.groups)

	best, bestScore, d := node, 0.0, r.degrees[node]
	for _, group := range t.drain() {
		score := float64(t.take(group)) - r.penalty*d.cross(r.totals[group])
		if score > bestScore {
			best, bestScore = group, score
		}
	}
	if best != node {
		r.groups[node], r.totals[best], r.joined[best] = best, r.totals[best].plus(d), true
	}
}

// aggregate makes the network whose nodes are the groups, which are numbered from 0 up to count.
func (s *search) aggregate(n *network, groups []int32, count int) *network {
	next := &network{arcs: make([][]arc, count), degrees: n.totals(groups, count)}
	members := csr.Groups(groups, count)
	_ = parallel.For(s.ctx, n.nodes(), n.grain(), func(worker, lo, hi int) {
		t := &s.tallies[worker]
		t.reserve(count)
		first, end := members.FirstRowFrom(lo), members.FirstRowFrom(hi)
		arcs, ends := t.arcs[:0], make([]int, 0, end-first)
		for group := first; group < end; group++ {
			for at := members.Offsets[group]; at < members.Offsets[group+1]; at++ {
				t.add(n.arcs[t.visit(n, members.Neighbors, at)], groups)
			}
			for _, other := range t.drain() {
				if weight := t.take(other); int(other) != group {
					arcs = append(arcs, arc{other, weight})
				}
			}
			ends = append(ends, len(arcs))
		}
		t.arcs = arcs
		kept, start := slices.Clone(arcs), 0
		for i, end := range ends {
			next.arcs[first+i], start = kept[start:end], end
		}
	})
	for _, row := range next.arcs {
		next.size += len(row)
	}
	return next
}
