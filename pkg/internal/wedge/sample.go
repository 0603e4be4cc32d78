package wedge

import "math/rand/v2"

// A Sample is a set of rows, each drawn on its own with a known chance. The sum
// of y/chance over them estimates the sum of y over all rows without bias, and
// the sum of (1 − chance)(y/chance)² estimates its variance (Horvitz and Thompson).
type Sample struct {
	Nodes []int32

	index       *Index
	base, slope float64
}

// minSample is the fewest rows to draw, on average, for the error to be known.
const minSample = 200

// Sample draws rows that take about budget steps in all. Half of the draws are
// uniform and half go by degree, since the few large nodes make up the tails.
func (x *Index) Sample(budget float64, seed uint64) Sample {
	nodes := float64(len(x.work))
	s := Sample{index: x, Nodes: []int32{}}
	meanDegree, cost := float64(len(x.rows.Neighbors)+1)/nodes, 0.0
	for node, work := range x.work {
		cost += float64(work) * (1 + float64(degree(x.rows, int32(node)))/meanDegree)
	}
	s.base = max(budget/(cost+1), minSample/(2*nodes))
	s.slope = s.base / meanDegree
	rng := rand.New(rand.NewPCG(seed, 0x77656467))
	for node := range int32(len(x.work)) {
		if rng.Float64() < s.Chance(node) {
			s.Nodes = append(s.Nodes, node)
		}
	}
	return s
}

// Chance is the probability that a node was to be drawn. The zero Sample holds every node.
func (s Sample) Chance(node int32) float64 {
	if s.index == nil {
		return 1
	}
	return min(1, s.base+s.slope*float64(degree(s.index.rows, node)))
}
