package latent

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// measureRoom says how much of the circle each node should take up. Where nodes lie
// closer, degrees are higher; how far a degree is a sign of that, and not of κ, falls
// with the variance of its logarithm.
func (c *chain) measureRoom() {
	const floor = 0.2 // of the mean degree, lest a node of degree 1 claim much
	var logs []float64
	spread := 1.0
	for _, s := range c.sides {
		mean := float64(len(s.neighbors)) / float64(len(s.nodes))
		for node := range int32(len(s.nodes)) {
			logs = append(logs, math.Log(float64(len(s.neighborsOf(node)))/mean+floor))
		}
		spread += 2.5 * stat.PopVariance(logs[len(logs)-len(s.nodes):], nil)
	}
	c.room = make([]float32, len(logs))
	for node, logDegree := range logs {
		c.room[node] = float32(math.Exp(-logDegree / spread))
	}
}

// even stretches and shrinks long arcs until nodes lie about evenly around the
// circle, as the model has them. The likelihood hardly feels such a change, so
// sweeps would take very long to make it.
func (c *chain) even() {
	const nodesPerArc = 64
	arcs := len(c.nodes) / nodesPerArc
	if arcs < 2 {
		return
	}
	order := c.sorter.sort(len(c.nodes), func(node int) uint32 { return c.nodes[node].Position })
	run := func(arc int) []place { return order[arc*len(order)/arcs : (arc+1)*len(order)/arcs] }
	rooms, total := make([]float64, arcs), 0.0
	for arc := range rooms {
		for _, p := range run(arc) {
			rooms[arc] += float64(c.room[p.node])
		}
		total += rooms[arc]
	}
	start := float64(order[0].position)
	for arc, room := range rooms {
		from, to := run(arc)[0].position, run((arc + 1) % arcs)[0].position
		width := room / total * turn
		for _, p := range run(arc) {
			c.nodes[p.node].Position = uint32(int64(start + width*float64(p.position-from)/float64(max(1, to-from))))
		}
		start += width
	}
}
