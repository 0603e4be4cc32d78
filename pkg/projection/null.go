package projection

import (
	"context"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/wedge"
)

// A null gives the pmf of the number of common neighbors between a node of degree
// class a and one of class b. Under both models nothing else about a pair matters.
// It belongs to one goroutine, and a result lasts until its next call.
type null interface {
	mean(a, b int) float64
	pmf(a, b int) pmf
}

type hypergeometric struct {
	degrees    []int
	bottoms    int
	negligible float64
	result     pmf
}

func (h *hypergeometric) mean(a, b int) float64 {
	return float64(h.degrees[a]) * float64(h.degrees[b]) / float64(h.bottoms)
}

func (h *hypergeometric) pmf(a, b int) pmf {
	k1, k2, n := float64(h.degrees[a]), float64(h.degrees[b]), float64(h.bottoms)
	lo, hi := int(max(0, k1+k2-n)), int(min(k1, k2))
	mode := min(max(int((k1+1)*(k2+1)/(n+2)), lo), hi)
	h.result.fill(lo, mode, hi, h.negligible, func(m float64) float64 {
		return (k1 - m) * (k2 - m) / ((m + 1) * (n - k1 - k2 + m + 1))
	})
	return h.result
}

// Under the configuration model a pair's common neighbors are a sum of binomials,
// one for each degree class of the bottom nodes.
type configuration struct {
	probabilities [][]float64 // of an edge, by top class and bottom class
	bottom        [][]int32
	negligible    float64
	sum, single   pmf
	scratch       []float64
}

func (c *configuration) mean(a, b int) (mean float64) {
	for class, members := range c.bottom {
		mean += float64(len(members)) * c.probabilities[a][class] * c.probabilities[b][class]
	}
	return mean
}

func (c *configuration) pmf(a, b int) pmf {
	c.sum.first, c.sum.p = 0, append(c.sum.p[:0], 1)
	var rare rareTrials
	for class, members := range c.bottom {
		n, q := len(members), c.probabilities[a][class]*c.probabilities[b][class]
		odds := q / (1 - q)
		if rare.add(float64(n), odds) {
			continue
		}
		mode := min(int(float64(n+1)*q), n)
		c.single.fill(0, mode, n, c.negligible, func(m float64) float64 { return odds * (float64(n) - m) / (m + 1) })
		c.scratch = c.sum.add(c.single, c.negligible, c.scratch)
	}
	rare.fill(&c.single, c.negligible)
	c.scratch = c.sum.add(c.single, c.negligible, c.scratch)
	return c.sum
}

// fitConfiguration finds the x and y for which edges of probability xy/(1 + xy) give
// every node its degree on average, and returns those probabilities by class.
//
// Where the degrees force some edges, x and y have no finite limit. The probabilities
// then creep toward 0 and 1, and the cap on rounds leaves them within about 10⁻³.
func fitConfiguration(ctx context.Context, top, bottom wedge.Classes) ([][]float64, error) {
	const tolerance, maxRounds = 1e-10, 2000
	x, y := slices.Repeat([]float64{1}, len(top.Degrees)), make([]float64, len(bottom.Degrees))
	for class, k := range bottom.Degrees {
		y[class] = float64(k) / float64(top.Nodes)
	}
	for range maxRounds {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if max(matchDegrees(x, y, top, bottom), matchDegrees(y, x, bottom, top)) < tolerance {
			break
		}
	}
	probabilities := make([][]float64, len(x))
	for a := range probabilities {
		probabilities[a] = make([]float64, len(y))
		for b := range y {
			probabilities[a][b] = x[a] * y[b] / (1 + x[a]*y[b])
		}
	}
	return probabilities, nil
}

// matchDegrees moves each x by one step of Newton's method in ln x, and returns
// the largest relative error of a degree before the step.
func matchDegrees(x, y []float64, side, other wedge.Classes) (worst float64) {
	const maxStep, maxX = 1, 1e100
	for class, k := range side.Degrees {
		var expected, variance float64
		for b, members := range other.Members {
			absent := 1 / (1 + x[class]*y[b])
			edges := float64(len(members)) * x[class] * y[b] * absent
			expected, variance = expected+edges, variance+edges*absent
		}
		miss := float64(k) - expected
		x[class] = min(max(x[class]*math.Exp(min(max(miss/variance, -maxStep), maxStep)), 1/maxX), maxX)
		worst = max(worst, math.Abs(miss)/float64(k))
	}
	return worst
}
