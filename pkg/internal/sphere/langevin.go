package sphere

import (
	"math"
	"math/rand/v2"
	"sync"
)

// The dynamics are the BAOAB scheme of Leimkuhler and Matthews, which needs one gradient a step.
// Momentum carries whole regions of the map much faster than a random walk would.
//
// A node's mass is the running mean of its squared force. In equilibrium that equals the mean
// curvature of the log-posterior, so every node oscillates at the same rate, and one step size
// serves hubs and leaves, at any β.

// A thermostat says how a step treats the velocities.
type thermostat struct {
	step       float32 // in radians of an oscillation
	keep       float32 // the share of a velocity that friction leaves
	noise      float32 // the standard deviation of what is added to it
	adaptation float32 // the weight of this step in the masses
}

// A mass is for the direction and for the bias of one node.
type mass struct{ direction, bias float32 }

const normalCount = 1 << 13

// normals are drawn once, since drawing them for each step would cost as much as the edges do.
var normals = sync.OnceValue(func() []float32 {
	rng := rand.New(rand.NewPCG(1, 1))
	values := make([]float32, normalCount+maxWidth)
	for i := range values {
		values[i] = float32(rng.NormFloat64())
	}
	return values
})

// advance moves a node from row to next, and returns its squared speed after the kick of the force.
func (t *thermostat) advance(next, row, velocity, force []float32, m *mass, random uint64) (squaredSpeed float32) {
	axes := len(row) - 1
	dims := float32(axes - 1)
	m.direction += t.adaptation * (dot(force[:axes], force)/dims - m.direction)
	m.bias += t.adaptation * (force[axes]*force[axes] - m.bias)
	// The sphere's own curvature, and a nat of bias, bound the steps of a node that feels no force.
	const leastMass, leastBiasMass = 2, 1
	scale, biasScale := 1/sqrt(m.direction+leastMass*dims), 1/sqrt(m.bias+leastBiasMass)

	noise := normals()[random%normalCount:][:len(row)]
	amount := math.Float32frombits(math.Float32bits(t.noise) | uint32(random>>63)<<31) // either sign
	x, radialNoise := row[:axes], dot(row[:axes], noise)
	for k := range x {
		kicked := velocity[k] + t.step*scale*force[k]
		squaredSpeed += kicked * kicked
		velocity[k] = t.keep*kicked + amount*(noise[k]-radialNoise*x[k])
		next[k] = x[k] + t.step*scale*(kicked+velocity[k])/2
	}
	normalize(next[:axes])
	// Parallel transport along the great circle keeps the velocity tangent, and keeps its length.
	turned := dot(next[:axes], velocity) / (1 + dot(x, next))
	for k := range x {
		velocity[k] -= turned * (x[k] + next[k])
	}
	radial := dot(next[:axes], velocity)
	for k := range x {
		velocity[k] -= radial * next[k]
	}

	kicked := velocity[axes] + t.step*biasScale*force[axes]
	velocity[axes] = t.keep*kicked + amount*noise[axes]
	next[axes] = row[axes] + t.step*biasScale*(kicked+velocity[axes])/2*math.Log2E
	return squaredSpeed + kicked*kicked
}

// regulate sets the noise that brings the mean squared velocity to the temperature. Sampled
// forces are noisy and add heat of their own, so it is less than friction alone would call for.
func (t *thermostat) regulate(meanSquare, temperature float64) {
	kept := float64(t.keep*t.keep) * meanSquare
	t.noise = float32(math.Sqrt(max(0, temperature-kept)))
}
