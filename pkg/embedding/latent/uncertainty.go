package latent

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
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

// measureSpread integrates the likelihood of a node's edges over a geometric grid of offsets to both sides,
// each a constant factor longer than the last, since the posterior of a small node has heavy tails.
func (n *nodeSampler) measureSpread(node int32) {
	const (
		points   = lanes // to each side
		leastLog = -60   // in bits below the best; keeps roughExp2 in its range
	)
	at := n.own.nodes[node]
	first := n.spread(at) / 2
	ratio := exp2(roughLog2(turn/2/first) / (points - 1))
	var offsets [points]float32
	for point, length := 0, first; point < points; point, length = point+1, length*ratio {
		offsets[point] = min(length, turn/2)
	}
	var logs [2][lanes]float64
	for way, sign := range [2]float32{-1, 1} {
		trials := n.trials.fill(at.Position, n.logMu+at.LogScale, n.beta)
		for point, length := range offsets {
			trials.Position[point] = shifted(at.Position, sign*length)
		}
		logs[way] = trials.edgeLikelihoods(n.neighbors)
	}
	best := max(slices.Max(logs[0][:]), slices.Max(logs[1][:]))
	likelihood := func(way, point int) float32 { return roughExp2(float32(max(leastLog, logs[way][point]-best))) }
	var masses [points]float32 // up to the upper end of each point's interval
	total := float32(0)
	for point, length := range offsets {
		density := likelihood(0, point) + likelihood(1, point)
		width := length * (1 - 1/ratio)
		if point == 0 {
			width = length
		}
		total += density * width
		masses[point] = total
	}
	point, _ := slices.BinarySearch(masses[:], coverage*total)
	below := float32(0)
	if point > 0 {
		below = masses[point-1]
	}
	part := (coverage*total - below) / (masses[point] - below)
	n.own.spreads[node] = offsets[point] * exp2((part-0.5)*roughLog2(ratio))
}
