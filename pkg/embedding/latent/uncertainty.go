package latent

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/model"
)

// coverage is the chance that a spread or an interval holds the truth.
const coverage = 0.9

// betaInterval adds to a standard error the bias that the solvers show on planted networks.
// That grows with the steepness β/D, as the chains mix ever more slowly.
func betaInterval(beta, stdErr float64, dim int) [2]float64 {
	const usualError, usualSteepness = 0.015, 2 // the first is a share of β
	solverError := usualError * max(1, beta/float64(dim)/usualSteepness)
	margin := distuv.UnitNormal.Quantile((1+coverage)/2) * math.Hypot(stdErr, solverError*beta)
	return [2]float64{max(0, beta-margin), beta + margin}
}

// spreadOfNormal is the spread of a normal law in so many dimensions, over its root mean square length.
func spreadOfNormal(dim int) float64 {
	return math.Sqrt(distuv.ChiSquared{K: float64(dim)}.Quantile(coverage) / float64(dim))
}

// wholeSpread widens a node's spread among its neighbors by the error that it shares with them, which
// a short chain hardly samples. As in an elastic solid, that matters more the fewer the dimensions.
// The constants were fitted to the coverage on planted networks of 1 to 4 dimensions.
func wholeSpread(local float64, dim, nodes int) float64 {
	const (
		shared = 2     // times the local spread, over D²
		uneven = 2.5   // over D√n: the map spaces the nodes evenly, and true positions are not even
		least  = 0.015 // radians: what remains of the spectral layout's distortion
	)
	dims := float64(dim)
	warp := uneven / dims / math.Sqrt(float64(nodes))
	if dim > 1 {
		warp = math.Hypot(warp, least)
	}
	return min(math.Pi, math.Hypot((1+shared/dims/dims)*local, warp))
}

// measureSpread integrates the likelihood of a node's edges over a ladder of offsets to both sides,
// each a constant factor longer than the last, since the posterior of a small node has heavy tails.
func (n *nodeSampler) measureSpread(node int32) {
	const rungs = lanes // to each side
	at := n.own.nodes[node]
	first := n.spread(at) / 2
	ratio := exp2(roughLog2(turn/2/first) / (rungs - 1))
	var offsets [rungs]float32
	for rung, length := 0, first; rung < rungs; rung, length = rung+1, length*ratio {
		offsets[rung] = min(length, turn/2)
	}
	var logs [2][lanes]float64
	for way, sign := range [2]float32{-1, 1} {
		trials := n.trials.fill(at.Position, n.logMu+at.LogScale, n.beta)
		for rung, length := range offsets {
			trials.Position[rung] = shifted(at.Position, sign*length)
		}
		logs[way] = trials.edgeLikelihoods(n.neighbors)
	}
	best := max(slices.Max(logs[0][:]), slices.Max(logs[1][:]))
	likelihood := func(way, rung int) float32 { return roughExp2(float32(max(-60, logs[way][rung]-best))) }
	var masses [rungs]float32 // up to each rung's upper end
	total := float32(0)
	for rung, length := range offsets {
		density := likelihood(0, rung) + likelihood(1, rung)
		width := length * (1 - 1/ratio)
		if rung == 0 {
			width = length
		}
		total += density * width
		masses[rung] = total
	}
	rung, _ := slices.BinarySearch(masses[:], coverage*total)
	below := float32(0)
	if rung > 0 {
		below = masses[rung-1]
	}
	part := (coverage*total - below) / (masses[rung] - below)
	n.own.spreads[node] = offsets[rung] * exp2((part-0.5)*roughLog2(ratio))
}

// restart makes more maps from other seeds, and measures how far they put each node from its place here.
func (m *Map) restart(ctx context.Context, options Options, clustering clusteringTest) error {
	var gaps []float64
	squares := [2][]float64{make([]float64, len(m.Top.Kappa)), make([]float64, len(m.Bottom.Kappa))}
	for range options.Restarts {
		options.Seed = nextSeed(options.Seed)
		other, err := fitMap(ctx, m.Graph, options, clustering)
		if err != nil {
			return err
		}
		if _, err := other.AlignTo(m); err != nil {
			return err
		}
		m.eachInLargest(func(side bigraph.Side, node int) {
			gap := model.AngleBetween(m.side(side).Direction[node], other.side(side).Direction[node])
			gaps = append(gaps, gap)
			squares[side][node] += gap * gap / float64(options.Restarts)
		})
	}
	slices.Sort(gaps)
	m.RestartGap = gaps[len(gaps)/2]
	// Two maps each have their own error, so the gap between them has twice the variance.
	factor := spreadOfNormal(m.Dim) / math.Sqrt2
	m.eachInLargest(func(side bigraph.Side, node int) {
		spread := &m.side(side).Spread[node]
		*spread = min(math.Pi, max(*spread, factor*math.Sqrt(squares[side][node])))
	})
	return nil
}

// nextSeed is far from the seeds that a user would try next.
func nextSeed(seed uint64) uint64 { return seed + 0x9e3779b97f4a7c15 }

// eachInLargest visits the nodes of the largest component.
func (m *Map) eachInLargest(visit func(side bigraph.Side, node int)) {
	for _, side := range bothSides {
		for node, component := range m.side(side).Component {
			if component == 0 {
				visit(side, node)
			}
		}
	}
}
