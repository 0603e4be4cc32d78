package latent

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

const (
	largestGroup = 300  // nodes; a group's cost is the square of its size
	groupSpacing = 0.06 // between trial places, in widths of the group
	chunkGroups  = 32
)

// moveGroups lets each group shift, turn back to front, or jump, as a rigid whole.
// All move at once and jumps are greedy, so this is a search and not a sampler.
func (c *chain) moveGroups(ctx context.Context, labels []uint32) error {
	var trees [2]arcTree
	for side := range trees {
		trees[side].build(c.sides[side].nodes, c.beta)
	}
	var groups [][]place
	byLabel := c.sorter.sort(len(labels), func(node int) uint32 { return labels[node] })
	for first, end := 0, 0; first < len(byLabel); first = end {
		for end < len(byLabel) && byLabel[end].position == byLabel[first].position {
			end++
		}
		if size := end - first; size > 1 && size <= min(largestGroup, len(labels)/4) {
			groups = append(groups, byLabel[first:end])
		}
	}
	moved, seed := slices.Clone(c.nodes), c.rng.Uint64()
	err := parallel.For(ctx, len(groups), chunkGroups, func(_, lo, hi int) {
		m := groupSampler{chain: c, trees: &trees, labels: labels, chooser: chooser{sampling: true}}
		m.seed(seed, lo)
		for _, group := range groups[lo:hi] {
			m.load(group)
			chosen := m.choose()
			for _, member := range m.members {
				moved[member.node].Position = chosen.apply(member.Position)
			}
		}
	})
	copy(c.nodes, moved)
	return err
}

// A motion keeps the distances within a group, so only its pairs with other nodes count.
type motion struct {
	shift  uint32
	mirror bool
}

// carrying is the motion that takes one position to another.
func carrying(from, to uint32, mirror bool) motion {
	return motion{to - motion{0, mirror}.apply(from), mirror}
}

func (m motion) apply(position uint32) uint32 {
	if m.mirror {
		return m.shift - position
	}
	return m.shift + position
}

// A groupSampler finds a place for one group at a time.
type groupSampler struct {
	chooser
	chain  *chain
	trees  *[2]arcTree
	labels []uint32
	trials trials
	list   interactionList

	members            []member
	outsiders          []kernel.Source // holds the members' neighbors
	middle             uint32
	halfWidth, spacing float32
	largest            [2]float32 // log₂ κ, on each side
}

type member struct {
	kernel.Source
	node      int32
	side      int
	neighbors []kernel.Source // outside the group
}

// load reads the members of a group and their edges to the outside.
func (m *groupSampler) load(group []place) {
	c, tops := m.chain, int32(len(m.chain.sides[0].nodes))
	m.members, m.outsiders = m.members[:0], m.outsiders[:0]
	m.largest = [2]float32{leastLogKappa, leastLogKappa}
	origin := c.nodes[group[0].node].Position
	var least, most float32
	for _, p := range group {
		at, side, first := c.nodes[p.node], c.sideOf(p.node), len(m.outsiders)
		for _, neighbor := range c.sides[side].neighborsOf(p.node - int32(side)*tops) {
			neighbor += int32(1-side) * tops
			if m.labels[neighbor] != m.labels[p.node] {
				m.outsiders = append(m.outsiders, c.nodes[neighbor])
			}
		}
		m.members = append(m.members, member{at, p.node, side, m.outsiders[first:]})
		least, most = min(least, offset(origin, at.Position)), max(most, offset(origin, at.Position))
		m.largest[side] = max(m.largest[side], at.LogScale)
	}
	const margin = 8 // in mean gaps between nodes, so that a tight group can move too
	m.middle, m.halfWidth = shifted(origin, (least+most)/2), (most-least)/2
	m.spacing = groupSpacing * (most - least + margin*turn/float32(len(c.nodes)))
}

// choose returns the better of a motion near the group's place and one far from it.
func (m *groupSampler) choose() motion {
	near, weight := m.step(m.middle)
	if middle, bound := m.jump(); bound > weight {
		if far, farWeight := m.step(middle); farWeight > weight {
			return far
		}
	}
	return near
}

// step draws one of the motions that bring the group's middle near a position,
// either way round, and returns its log-likelihood too.
func (m *groupSampler) step(middle uint32) (motion, float64) {
	const steps = lanes / 4 // to each side
	var motions [lanes]motion
	for lane := range motions {
		motions[lane] = carrying(m.middle, shifted(middle, m.spacing*float32(lane/2-steps)), lane%2 == 1)
	}
	var weights [lanes]float64
	for side, largest := range m.largest {
		list := &m.list
		list.middle, list.halfWidth, list.scale = middle, m.halfWidth+steps*m.spacing, exp2(m.chain.logMu+largest)
		m.trees[1-side].collect(list, rough)
		for _, member := range m.members {
			if member.side != side {
				member.Weight = -1 // cancels its term in the list
				list.sources = append(list.sources, member.Source)
			}
		}
		for _, member := range m.members {
			if member.side == side {
				pairs := m.try(&motions, member).logLikelihoods(member.neighbors, list.sources)
				floats.Add(weights[:], pairs[:])
			}
		}
	}
	lane := m.pick(&weights)
	return motions[lane], weights[lane]
}

// jump draws a far place for the group's middle, as [nodeSampler.jump] does for a node.
// It returns the log-likelihood there of the edges alone, which non-edges can only lower.
func (m *groupSampler) jump() (middle uint32, bound float64) {
	var motions [lanes]motion
	for lane := range motions {
		member := m.members[m.rng.Uint64()%uint64(len(m.members))]
		if len(member.neighbors) > 0 {
			around := member.neighbors[m.rng.Uint64()%uint64(len(member.neighbors))]
			scale := exp2(m.chain.logMu + member.LogScale + around.LogScale)
			length := scale * m.chain.edgeLengths[m.rng.Uint64()>>(64-quantileBits)]
			motions[lane] = carrying(member.Position, shifted(around.Position, length), lane%2 == 1)
		}
	}
	var weights [lanes]float64
	for _, member := range m.members {
		edges := m.try(&motions, member).edgeLikelihoods(member.neighbors)
		floats.Add(weights[:], edges[:])
	}
	for lane, motion := range motions {
		if distance(m.middle, motion.apply(m.middle)) <= (lanes/4+1)*m.spacing {
			weights[lane] = math.Inf(-1)
		}
	}
	lane := m.pick(&weights)
	return motions[lane].apply(m.middle), weights[lane]
}

// try puts a member where each motion takes it.
func (m *groupSampler) try(motions *[lanes]motion, member member) *trials {
	trials := m.trials.fill(0, m.chain.logMu+member.LogScale, m.chain.beta)
	for lane, motion := range motions {
		trials.Position[lane] = motion.apply(member.Position)
	}
	return trials
}
