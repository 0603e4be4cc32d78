package sphere

import (
	"math/rand/v2"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

const maxWidth = MaxDim + 2

// A worker is the scratch space of one thread.
type worker struct {
	stratifier stratifier
	rng        rand.PCG
	partners   []kernel.Partner
	strata     []stratum
	odds       []float32
	panel      [maxWidth * lanes]float32
	sums       [(maxWidth + 1) * lanes]float32
	scratch    kernel.SphereScratch
}

// fillPanel lays up to a panel's worth of rows side by side. Spare lanes repeat the last.
func fillPanel(panel []float32, rows linalg.Matrix, nodes []int32) []float32 {
	for lane := range lanes {
		for k, value := range rows.Row(int(nodes[min(lane, len(nodes)-1)])) {
			panel[k*lanes+lane] = value
		}
	}
	return panel[:rows.Cols*lanes]
}

// sumPairs treats every pair of a panel's nodes as a non-edge, and estimates their terms of the gradient.
func (w *worker) sumPairs(own, other *side, nodes []int32, strata []stratum, link kernel.Link) {
	width := own.rows.Cols
	w.drawPartners(strata, other)
	clear(w.sums[:(width+1)*lanes])
	panel := fillPanel(w.panel[:], own.rows, nodes)
	kernel.SphereForces(w.sums[:], panel, other.rows.Data, w.partners, link, &w.scratch)
}

// gradient sets force to the gradient of the log-likelihood by one node's direction and by its
// bias in nats, and returns the derivative by β in bits. It corrects the sums of sumPairs for the edges.
func (w *worker) gradient(force []float32, own, other *side, node int32, lane int, link kernel.Link) (byBeta float32) {
	row, axes := own.rows.Row(int(node)), len(force)-1
	x, pull := row[:axes], force[:axes]
	seen := 1 - link.Hidden
	for k := range force {
		force[k] = -seen * w.sums[k*lanes+lane]
	}
	logAngles := -seen * w.sums[(axes+1)*lanes+lane]
	for _, neighbor := range own.graph.Neighbors(int(node)) {
		y := other.rows.Row(int(neighbor))
		angle, slope := kernel.SquaredAngle(squaredDistance(x, y) + kernel.LeastChord)
		logAngle := kernel.FastLog2(angle)
		r := float32(1)
		if link.Hidden > 0 {
			r /= 1 + link.Hidden*kernel.Odds(row[axes]+y[axes]-link.HalfBeta*logAngle)
		}
		force[axes] += r
		logAngles += r * logAngle
		r *= slope / angle
		for k, value := range y[:len(pull)] {
			pull[k] += r * value
		}
	}
	radial := dot(x, pull)
	for k := range pull {
		pull[k] = 2 * link.HalfBeta * (pull[k] - radial*x[k])
	}
	return -logAngles / 2
}
