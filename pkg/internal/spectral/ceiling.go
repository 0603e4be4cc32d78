package spectral

import (
	"math"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
)

// A ceiling lowers the bound on a component's σ₁, which spares solving most of thousands.
// As G = AᵀA has no negative entry, σ₁² ≤ max (Gx)ᵢ/xᵢ for any positive x (Collatz and
// Wielandt), and power iteration brings that down to σ₁².
type ceiling struct {
	*Matrix
	x, image []float64 // by bottom node, each with its factor in it
}

// fallsTo reports whether a few steps give a bound that is low enough.
func (c *ceiling) fallsTo(lowEnough func(sigma float64) bool, tops, bottoms []int32) bool {
	const mostSteps = 30
	if c.weigh != nil {
		return false
	}
	if c.x == nil {
		c.x, c.image = make([]float64, c.graph.NumBottom()), make([]float64, c.graph.NumBottom())
	}
	for _, bottom := range bottoms {
		c.x[bottom] = float64(c.bottom.gains[bottom])
	}
	for range mostSteps {
		least, most := c.step(tops, bottoms)
		if lowEnough(math.Sqrt(most)) {
			return true
		}
		if !lowEnough(math.Sqrt(least)) { // σ₁² lies between the two
			break
		}
	}
	return false
}

// step replaces x by Gx, and returns the least and the greatest ratio of the two.
func (c *ceiling) step(tops, bottoms []int32) (least, most float64) {
	for _, top := range tops {
		neighbors, weights, sum := c.graph.Neighbors(int(top)), c.graph.Weights(int(top)), 0.0
		for i, bottom := range neighbors {
			sum += float64(kernel.WeightAt(weights, i)) * c.x[bottom]
		}
		sum *= square(c.top.factors[top])
		for i, bottom := range neighbors {
			c.image[bottom] += float64(kernel.WeightAt(weights, i)) * sum
		}
	}
	for i, bottom := range bottoms {
		next := c.image[bottom] * square(c.bottom.factors[bottom])
		ratio := next / c.x[bottom]
		if i == 0 {
			least = ratio
		}
		least, most, c.x[bottom], c.image[bottom] = min(least, ratio), max(most, ratio), next, 0
	}
	return least, most
}

func square(x float32) float64 { return float64(x) * float64(x) }
