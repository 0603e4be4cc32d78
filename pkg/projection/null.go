package projection

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A null gives the law of the number of common neighbors between a node of degree
// class a and one of class b. Under both models nothing else about a pair matters.
// It is one goroutine's, and a result lasts until its next call.
type null interface {
	mean(a, b int) float64
	law(a, b int) law
}

// A law is a distribution on whole numbers, without its negligible ends.
type law struct {
	first int
	p     []float64
}

func (l law) at(m int) float64 {
	if m < l.first || m >= l.first+len(l.p) {
		return 0
	}
	return l.p[m-l.first]
}

// from is the chance of m or more.
func (l law) from(m int) float64 { return floats.Sum(l.p[min(max(m-l.first, 0), len(l.p)):]) }

// fill makes l the law with the given mode and ratio P(m + 1)/P(m), on lo to hi.
// Working outward from the mode, nothing overflows.
func (l *law) fill(lo, mode, hi int, negligible float64, ratio func(m float64) float64) {
	l.first, l.p = mode, l.p[:0]
	sum := 0.0
	for p := 1.0; l.first > lo && p > negligible; l.first-- {
		p /= ratio(float64(l.first - 1))
		l.p, sum = append(l.p, p), sum+p
	}
	slices.Reverse(l.p)
	for m, p := mode, 1.0; m <= hi && p > negligible; m, p = m+1, p*ratio(float64(m)) {
		l.p, sum = append(l.p, p), sum+p
	}
	scale := 1 / sum
	for i := range l.p {
		l.p[i] *= scale
	}
}

// convolve makes l the law of the sum of a and b.
func (l *law) convolve(a, b law, negligible float64) {
	p := append(l.p[:0], make([]float64, len(a.p)+len(b.p)-1)...)
	for i, weight := range b.p {
		floats.AddScaled(p[i:i+len(a.p)], weight, a.p)
	}
	lo, hi := 0, len(p)
	for p[lo] < negligible {
		lo++
	}
	for p[hi-1] < negligible {
		hi--
	}
	l.first, l.p = a.first+b.first+lo, append(p[:0], p[lo:hi]...)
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
	chances           [][]float64 // of an edge, by top class and bottom class
	bottom            [][]int32
	negligible        float64
	sum, next, single law
}

func (c *configuration) mean(a, b int) (mean float64) {
	for class, members := range c.bottom {
		mean += float64(len(members)) * c.chances[a][class] * c.chances[b][class]
	}
	return mean
}

func (c *configuration) law(a, b int) law {
	c.sum.first, c.sum.p = 0, append(c.sum.p[:0], 1)
	for class, members := range c.bottom {
		n, q := len(members), c.chances[a][class]*c.chances[b][class]
		odds := q / (1 - q)
		c.single.fill(0, min(int(float64(n+1)*q), n), n, c.negligible, func(m float64) float64 { return odds * (float64(n) - m) / (m + 1) })
		c.next.convolve(c.sum, c.single, c.negligible)
		c.sum, c.next = c.next, c.sum
	}
	return c.sum
}

// fitConfiguration finds the x and y for which edges of chance xy/(1 + xy) give
// every node its degree on average, and returns those chances by class.
//
// Where the degrees force some edges, x and y have no finite limit. The chances
// then creep toward 0 and 1, and the cap on rounds leaves them within about 10⁻³.
func fitConfiguration(ctx context.Context, top, bottom classes) ([][]float64, error) {
	const tolerance, mostRounds = 1e-10, 2000
	x, y := slices.Repeat([]float64{1}, len(top.degrees)), make([]float64, len(bottom.degrees))
	for class, k := range bottom.degrees {
		y[class] = float64(k) / float64(top.nodes)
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
func matchDegrees(x, y []float64, side, other classes) (worst float64) {
	const mostStep, mostX = 1, 1e100
	for class, k := range side.degrees {
		var expected, variance float64
		for b, members := range other.members {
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
