package latent

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// setArcShares says how much of the circle each node should take up. A high degree may mean
// a high κ or a crowded place. The less the degrees of a side vary, the more it means the
// latter, and the smaller the node's share.
func (c *chain) setArcShares() {
	const (
		floor          = 0.2 // of the mean degree, so that a node of degree 1 gets no large share
		varianceWeight = 2.5 // tuned on planted networks
	)
	var logs []float64
	spread := 1.0
	for _, s := range c.sides {
		mean := float64(len(s.neighbors)) / float64(len(s.nodes))
		for node := range int32(len(s.nodes)) {
			logs = append(logs, math.Log(float64(len(s.neighborsOf(node)))/mean+floor))
		}
		spread += varianceWeight * stat.PopVariance(logs[len(logs)-len(s.nodes):], nil)
	}
	c.arcShare = make([]float32, len(logs))
	for node, logDegree := range logs {
		c.arcShare[node] = float32(math.Exp(-logDegree / spread))
	}
}

// equalize stretches and shrinks long arcs until nodes lie about evenly around the
// circle, as the model has them. Such a change hardly alters the likelihood, so
// sweeps would take very long to make it.
func (c *chain) equalize() {
	const nodesPerArc = 64
	arcs := len(c.nodes) / nodesPerArc
	if arcs < 2 {
		return
	}
	order := c.sorter.sort(len(c.nodes), func(node int) uint32 { return c.nodes[node].Position })
	run := func(arc int) []place { return order[arc*len(order)/arcs : (arc+1)*len(order)/arcs] }
	shares, total := make([]float64, arcs), 0.0
	for arc := range shares {
		for _, p := range run(arc) {
			shares[arc] += float64(c.arcShare[p.node])
		}
		total += shares[arc]
	}
	start := float64(order[0].position)
	for arc, arcShare := range shares {
		from, to := run(arc)[0].position, run((arc + 1) % arcs)[0].position
		width := arcShare / total * turn
		for _, p := range run(arc) {
			along := width * float64(p.position-from) / float64(max(1, to-from))
			c.nodes[p.node].Position = uint32(int64(start + along))
		}
		start += width
	}
}
