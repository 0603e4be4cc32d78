package latent

import (
	"math"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
)

// A walker moves nodes, one at a time. Each move weighs a lane's worth of trials,
// the present state among them, and picks one in proportion to its posterior
// probability, which leaves the posterior unchanged.
type walker struct {
	shape
	dice
	own, other *side
	field      *field
	precision  precision
	stencil    kernel.Trials
	trials     trials
	tally      [lanes]float64

	neighbors []kernel.Source // of the node being visited
	views     [48]view        // the latest for each octave of κ
	far       view
	_         [64]byte // keeps workers off each other's cache lines
}

const (
	stepSpacing  = 0.3 // between lanes, in spreads
	leastJump    = 6   // in spreads
	kappaSpacing = 0.5 // between lanes, in octaves times √degree

	// A prior read from noisy degrees is wider than the true law, and κ sampled too
	// widely lowers β. This power of the posterior offsets that on planted graphs.
	kappaSharpness = 1.15
)

// begin readies the walker for a chunk of nodes, forgetting the last.
func (w *walker) begin(c *chain, p pass, seed uint64, chunk int) {
	w.shape, w.field, w.precision = c.shape, &c.field, p.precision
	w.own, w.other = &c.sides[p.side], &c.sides[1-p.side]
	w.seed(seed, chunk)
	w.tally = [lanes]float64{}
	for i := range w.views {
		w.views[i].sources = w.views[i].sources[:0]
	}
	for lane := range lanes {
		s := c.moved(float64(lane%9/3-1), float64(lane%3-1))
		w.stencil.LogScale[lane], w.stencil.Beta[lane] = s.logMu, s.beta
	}
}

func (w *walker) gather(node int32) {
	w.neighbors = w.neighbors[:0]
	for _, neighbor := range w.own.neighborsOf(node) {
		w.neighbors = append(w.neighbors, w.other.nodes[neighbor])
	}
}

// others returns the other side as a node feels it, anywhere within slack of its place.
func (w *walker) others(at kernel.Source, slack float32) []kernel.Source {
	octave := int(at.LogScale-leastLogKappa) + 1
	v := &w.views[octave]
	if !v.covers(at.Position, slack) {
		ahead := min(turn/8, 4*turn/float32(len(w.other.nodes))+slack)
		v.middle, v.halfWidth = shifted(at.Position, ahead/2), slack+ahead
		v.scale = exp2(w.logMu + float32(octave+leastLogKappa))
		w.field.look(v, w.precision)
	}
	return v.sources
}

// spread is about the standard deviation of a node's position, given its neighbors.
func (w *walker) spread(at kernel.Source) float32 {
	return min(turn/32, roughExp2(w.logMu+at.LogScale)*w.other.telling/float32(math.Sqrt(float64(len(w.neighbors)))))
}

// lattice returns the lane of the present state, and a random factor from 1 to 2 for the lanes' spacing.
func (w *walker) lattice() (present int, factor float32) {
	random := w.rng.Uint64()
	present = lanes / 2
	if w.hot {
		present = int(random % lanes)
	}
	return present, 1 + float32(random>>40)/(1<<24)
}

// step moves a node among the places near it.
func (w *walker) step(node int32) {
	at := &w.own.nodes[node]
	present, factor := w.lattice()
	spacing := stepSpacing * factor * w.spread(*at)
	trials := w.trials.fill(at.Position, w.logMu+at.LogScale, w.beta)
	for lane := range lanes {
		trials.Position[lane] += uint32(lane-present) * uint32(spacing)
	}
	weights := trials.logLikelihoods(w.neighbors, w.others(*at, spacing*float32(max(present, lanes-1-present))))
	at.Position = trials.Position[w.pick(&weights)]
}

// resize changes a node's κ, among trials whose spacing is the given share of the usual.
func (w *walker) resize(node int32, share float32) {
	at := &w.own.nodes[node]
	present, factor := w.lattice()
	spacing := share * kappaSpacing * factor * factor / float32(math.Sqrt(float64(len(w.neighbors)+4)))
	logKappa := func(lane int) float32 { return at.LogScale + spacing*float32(lane-present) }
	trials := w.trials.fill(at.Position, 0, w.beta)
	for lane := range lanes {
		trials.LogScale[lane] = w.logMu + logKappa(lane)
	}
	weights := trials.logLikelihoods(w.neighbors, w.others(*at, 0))
	for lane := range weights {
		weights[lane] = kappaSharpness * (weights[lane] + w.own.prior.at(logKappa(lane)))
	}
	if w.hot {
		at.LogScale = logKappa(w.pick(&weights))
		return
	}
	// The posterior mean, since a mode would heap the nodes on the prior's peaks.
	best, sum, total := weights[w.pick(&weights)], float32(0), float32(0)
	for lane, weight := range weights {
		if weight > best-20 {
			share := roughExp2(float32(weight - best))
			sum, total = sum+share*logKappa(lane), total+share
		}
	}
	at.LogScale = sum / total
}

// jump tries a node at places drawn around one of its neighbors, from the law of an
// edge's length. The edges alone choose among them, and the costlier non-edges are
// asked only about a choice that a step could not have reached.
func (w *walker) jump(node int32, lengths *jumps) {
	at := &w.own.nodes[node]
	random := w.rng.Uint64()
	last := len(w.neighbors) - 1
	pivot := random >> 32 % uint64(len(w.neighbors))
	w.neighbors[pivot], w.neighbors[last] = w.neighbors[last], w.neighbors[pivot]
	around, rest := w.neighbors[last], w.neighbors[:last]

	trials := w.trials.fill(at.Position, w.logMu+at.LogScale, w.beta)
	scale := exp2(w.logMu + at.LogScale + around.LogScale)
	var drawn [lanes]float32
	for lane, random := 1, w.rng.Uint64(); lane < lanes; lane++ {
		random *= 0xd1342543de82ef95
		drawn[lane] = scale * lengths[random>>(64-jumpBits)]
		trials.Position[lane] = shifted(around.Position, drawn[lane])
	}
	edges := trials.edgeLikelihoods(rest)
	for lane, length := range drawn {
		if abs(length) > turn/2 {
			edges[lane] = math.Inf(-1)
		}
	}
	chosen := w.pick(&edges)
	if distance(at.Position, trials.Position[chosen]) < leastJump*w.spread(*at) {
		return
	}

	all := func(lane int) float64 {
		w.far.middle, w.far.scale = trials.Position[lane], exp2(w.logMu+at.LogScale)
		w.field.look(&w.far, w.precision)
		return trials.logLikelihoods(w.neighbors, w.far.sources)[lane]
	}
	gain := all(chosen) - all(0)
	if w.hot { // Metropolis on the non-edges, since the choice has paid for the edges
		own := trials.edgeLikelihoods(w.neighbors[last:])
		gain -= edges[chosen] + own[chosen] - edges[0] - own[0] + math.Log2((float64(uint32(random))+1)/turn)
	}
	if gain > 0 {
		at.Position = trials.Position[chosen]
	}
}
