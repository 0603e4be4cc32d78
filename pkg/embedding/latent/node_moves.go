package latent

import (
	"math"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
)

// A nodeSampler moves nodes, one at a time. Each move scores one trial for each vector lane,
// the present state among them, and picks one in proportion to its posterior
// probability, which leaves the posterior unchanged.
type nodeSampler struct {
	parameters
	chooser
	own, other *side
	tree       *arcTree
	precision  precision
	stencil    kernel.Trials
	trials     trials
	tally      [lanes]float64

	neighbors []kernel.Source     // of the node being visited
	lists     [48]interactionList // the latest for each octave of κ
	far       interactionList
	_         [64]byte // keeps workers off each other's cache lines
}

// The spacings were tuned on planted networks.
const (
	stepSpacing  = 0.3 // between lanes, in spreads
	leastJump    = 6   // in spreads
	kappaSpacing = 0.5 // between lanes, in octaves times √degree

	// A prior read from noisy degrees is wider than the true law, and κ sampled too
	// widely lowers β. This power of the posterior offsets that on planted graphs.
	kappaSharpness = 1.15
)

// begin resets the sampler for a chunk of nodes.
func (n *nodeSampler) begin(c *chain, p pass, seed uint64, chunk int) {
	n.parameters, n.tree, n.precision = c.parameters, &c.tree, p.precision
	n.own, n.other = &c.sides[p.side], &c.sides[1-p.side]
	n.seed(seed, chunk)
	n.tally = [lanes]float64{}
	for i := range n.lists {
		n.lists[i].sources = n.lists[i].sources[:0]
	}
	for lane := range lanes {
		slope, intercept := lane/3%3-1, lane%3-1 // lanes past the ninth repeat the stencil
		point := c.moved(float64(slope), float64(intercept))
		n.stencil.LogScale[lane], n.stencil.Beta[lane] = point.logMu, point.beta
	}
}

func (n *nodeSampler) gather(node int32) {
	n.neighbors = n.neighbors[:0]
	for _, neighbor := range n.own.neighborsOf(node) {
		n.neighbors = append(n.neighbors, n.other.nodes[neighbor])
	}
}

// others returns the interaction list of a node that may move by up to slack.
func (n *nodeSampler) others(at kernel.Source, slack float32) []kernel.Source {
	octave := int(at.LogScale/n.stretch()-leastLogKappa) + 1
	list := &n.lists[octave]
	if !list.covers(at.Position, slack) {
		ahead := min(turn/8, 4*turn/float32(len(n.other.nodes))+slack)
		list.middle, list.halfWidth = shifted(at.Position, ahead/2), slack+ahead
		list.scale = exp2(n.logMu + n.stretch()*float32(octave+leastLogKappa))
		n.tree.collect(list, n.precision)
	}
	return list.sources
}

// spread is about the standard deviation of a node's position, given its neighbors.
func (n *nodeSampler) spread(at kernel.Source) float32 {
	edgeLength := roughExp2(n.logMu+at.LogScale) * n.other.typicalKappa
	if n.beta < 1 { // the reach is then far shorter than any edge
		edgeLength = max(edgeLength, turn/float32(len(n.other.nodes)))
	}
	return min(turn/32, edgeLength/float32(math.Sqrt(float64(len(n.neighbors)))))
}

// lattice returns the lane of the present state, and a random factor from 1 to 2 for the lanes' spacing.
func (n *nodeSampler) lattice() (present int, factor float32) {
	random := n.rng.Uint64()
	present = lanes / 2
	if n.sampling {
		present = int(random % lanes)
	}
	return present, 1 + float32(random>>40)/(1<<24)
}

// step moves a node among the places near it.
func (n *nodeSampler) step(node int32) {
	at := &n.own.nodes[node]
	present, factor := n.lattice()
	spacing := stepSpacing * factor * n.spread(*at)
	trials := n.trials.fill(at.Position, n.logMu+at.LogScale, n.beta)
	for lane := range lanes {
		trials.Position[lane] += uint32(lane-present) * uint32(spacing)
	}
	farthest := spacing * float32(max(present, lanes-1-present))
	weights := trials.logLikelihoods(n.neighbors, n.others(*at, farthest))
	at.Position = trials.Position[n.pick(&weights)]
}

// sampleKappa changes a node's κ, among trials whose spacing is the given share of the usual.
func (n *nodeSampler) sampleKappa(node int32, share float32) {
	at := &n.own.nodes[node]
	present, factor := n.lattice()
	stretch := n.stretch()
	spacing := stretch * share * kappaSpacing * factor * factor / float32(math.Sqrt(float64(len(n.neighbors)+4)))
	logKappa := func(lane int) float32 { return at.LogScale + spacing*float32(lane-present) }
	trials := n.trials.fill(at.Position, 0, n.beta)
	for lane := range lanes {
		trials.LogScale[lane] = n.logMu + logKappa(lane)
	}
	weights := trials.logLikelihoods(n.neighbors, n.others(*at, 0))
	for lane := range weights {
		weights[lane] = kappaSharpness * (weights[lane] + n.own.prior.at(logKappa(lane)/stretch))
	}
	if n.sampling {
		at.LogScale = logKappa(n.pick(&weights))
		return
	}
	// The posterior mean, since a mode would heap the nodes on the prior's peaks.
	const negligibleBits = 20
	best, sum, total := weights[n.pick(&weights)], float32(0), float32(0)
	for lane, weight := range weights {
		if weight > best-negligibleBits {
			share := roughExp2(float32(weight - best))
			sum, total = sum+share*logKappa(lane), total+share
		}
	}
	at.LogScale = sum / total
}

// jump tries a node at places drawn around one of its neighbors, from the law of an
// edge's length. The likelihood of the edges alone picks one. The non-edges cost more,
// and are summed only if that place is further than a step could go.
func (n *nodeSampler) jump(node int32, lengths *edgeLengths) {
	at := &n.own.nodes[node]
	random := n.rng.Uint64()
	last := len(n.neighbors) - 1
	pivot := random >> 32 % uint64(len(n.neighbors))
	n.neighbors[pivot], n.neighbors[last] = n.neighbors[last], n.neighbors[pivot]
	around := n.neighbors[last]

	trials := n.trials.fill(at.Position, n.logMu+at.LogScale, n.beta)
	scale := exp2(n.logMu + at.LogScale + around.LogScale)
	if n.beta < 1 {
		scale = turn / 2
	}
	var drawn [lanes]float32
	const multiplier = 0xd1342543de82ef95 // of a congruential generator, which is cheap and good in its high bits
	state := n.rng.Uint64()
	for lane := 1; lane < lanes; lane++ {
		state *= multiplier
		drawn[lane] = scale * lengths[state>>(64-quantileBits)]
		trials.Position[lane] = shifted(around.Position, drawn[lane])
	}
	// Each trial weighs its edges' likelihood over its chance of being drawn. From β = 1 up the pivot's edge cancels.
	var edges [lanes]float64
	if n.beta < 1 {
		edges = trials.edgeLikelihoods(n.neighbors)
		for lane, position := range &trials.Position {
			edges[lane] += float64(weakPower(n.beta) * roughLog2(distance(position, around.Position)+1))
		}
	} else {
		edges = trials.edgeLikelihoods(n.neighbors[:last])
	}
	for lane, length := range drawn {
		if abs(length) > turn/2 {
			edges[lane] = math.Inf(-1)
		}
	}
	chosen := n.pick(&edges)
	if distance(at.Position, trials.Position[chosen]) < leastJump*n.spread(*at) {
		return
	}

	all := func(lane int) float64 {
		n.far.middle, n.far.scale = trials.Position[lane], exp2(n.logMu+at.LogScale)
		n.tree.collect(&n.far, n.precision)
		return trials.logLikelihoods(n.neighbors, n.far.sources)[lane]
	}
	gain := all(chosen) - all(0)
	if n.sampling { // a Metropolis test on the non-edges, as the proposal already weighed the edges
		joined := trials.edgeLikelihoods(n.neighbors)
		gain -= joined[chosen] - joined[0] + math.Log2((float64(uint32(random))+1)/turn)
	}
	if gain > 0 {
		at.Position = trials.Position[chosen]
	}
}
