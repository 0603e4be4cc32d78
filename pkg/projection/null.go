package projection

import (
	"context"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/wedge"
)

// A null gives the law of the number of common neighbors between a node of degree
// class a and one of class b. Under both models nothing else about a pair matters.
// It is one goroutine's, and a result lasts until its next call.
type null interface {
	mean(a, b int) float64
	law(a, b int) law
}

type hypergeometric struct {
	degrees    []int
	bottoms    int
	negligible float64
	result     law
}

func (h *hypergeometric) mean(a, b int) float64 {
	return float64(h.degrees[a]) * float64(h.degrees[b]) / float64(h.bottoms)
}

func (h *hypergeometric) law(a, b int) law {
	k1, k2, n := float64(h.degrees[a]), float64(h.degrees[b]), float64(h.bottoms)
	lo, hi := int(max(0, k1+k2-n)), int(min(k1, k2))
	h.result.fill(lo, min(max(int((k1+1)*(k2+1)/(n+2)), lo), hi), hi, h.negligible, func(m float64) float64 {
		return (k1 - m) * (k2 - m) / ((m + 1) * (n - k1 - k2 + m + 1))
	})
	return h.result
}

// Under the configuration model a pair's common neighbors are a sum of binomials,
// one for each degree class of the bottom nodes.
type configuration struct {
	chances     [][]float64 // of an edge, by top class and bottom class
	bottom      [][]int32
	negligible  float64
	sum, single law
	scratch     []float64
}

func (c *configuration) mean(a, b int) (mean float64) {
	for class, members := range c.bottom {
		mean += float64(len(members)) * c.chances[a][class] * c.chances[b][class]
	}
	return mean
}

func (c *configuration) law(a, b int) law {
	c.sum.first, c.sum.p = 0, append(c.sum.p[:0], 1)
	var rare rareTrials
	for class, members := range c.bottom {
		n, q := len(members), c.chances[a][class]*c.chances[b][class]
		odds := q / (1 - q)
		if rare.add(float64(n), odds) {
			continue
		}
		c.single.fill(0, min(int(float64(n+1)*q), n), n, c.negligible, func(m float64) float64 { return odds * (float64(n) - m) / (m + 1) })
		c.scratch = c.sum.add(c.single, c.negligible, c.scratch)
	}
	rare.fill(&c.single, c.negligible)
	c.scratch = c.sum.add(c.single, c.negligible, c.scratch)
	return c.sum
}

// fitConfiguration finds the x and y for which edges of chance xy/(1 + xy) give
// every node its degree on average, and returns those chances by class.
//
// Where the degrees force some edges, x and y have no finite limit. The chances
// then creep toward 0 and 1, and the cap on rounds leaves them within about 10⁻³.
func fitConfiguration(ctx context.Context, top, bottom wedge.Classes) ([][]float64, error) {
	const tolerance, mostRounds = 1e-10, 2000
	x, y := slices.Repeat([]float64{1}, len(top.Degrees)), make([]float64, len(bottom.Degrees))
	for class, k := range bottom.Degrees {
		y[class] = float64(k) / float64(top.Nodes)
	}
	for range mostRounds {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if max(matchDegrees(x, y, top, bottom), matchDegrees(y, x, bottom, top)) < tolerance {
			break
		}
	}
	chances := make([][]float64, len(x))
	for a := range chances {
		chances[a] = make([]float64, len(y))
		for b := range y {
			chances[a][b] = x[a] * y[b] / (1 + x[a]*y[b])
		}
	}
	return chances, nil
}

// matchDegrees moves each x by one step of Newton's method in ln x, and returns
// the largest relative error of a degree before the step.
func matchDegrees(x, y []float64, side, other wedge.Classes) (worst float64) {
	const mostStep, mostX = 1, 1e100
	for class, k := range side.Degrees {
		var expected, variance float64
		for b, members := range other.Members {
			absent := 1 / (1 + x[class]*y[b])
			edges := float64(len(members)) * x[class] * y[b] * absent
			expected, variance = expected+edges, variance+edges*absent
		}
		miss := float64(k) - expected
		x[class] = min(max(x[class]*math.Exp(min(max(miss/variance, -mostStep), mostStep)), 1/mostX), mostX)
		worst = max(worst, math.Abs(miss)/float64(k))
	}
	return worst
}
