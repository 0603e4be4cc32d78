package projection

import (
	"context"

	"github.com/twomode-go/twomode/pkg/internal/bicm"
	"github.com/twomode-go/twomode/pkg/internal/wedge"
)

// A null gives the pmf of the number of common neighbors between a node of degree
// class a and one of class b. Under all three models nothing else about a pair matters.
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

// edgeProbabilities fits the configuration model, and tabulates it by top class and bottom class.
func edgeProbabilities(ctx context.Context, top, bottom wedge.Classes) ([][]float64, error) {
	fitted, err := bicm.Fit(ctx, top, bottom)
	if err != nil {
		return nil, err
	}
	table := make([][]float64, len(top.Degrees))
	for a := range table {
		table[a] = make([]float64, len(bottom.Degrees))
		for b := range table[a] {
			table[a][b] = fitted.Probability(a, b)
		}
	}
	return table, nil
}
