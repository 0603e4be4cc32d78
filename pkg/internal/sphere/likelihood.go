package sphere

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// logLikelihood is Σ logit over the edges less Σ ln(1 + odds) over all pairs, with no edge hidden.
func (s *sampler) logLikelihood(ctx context.Context) (float64, error) {
	const precision = 4 // times the partners of a step, which gives about three digits
	top, bottom := &s.sides[0], &s.sides[1]
	top.forest.sort(top.rows)
	bottom.forest.sort(bottom.rows)
	link, seed := kernel.Link{HalfBeta: float32(s.beta / 2)}, s.rng.Uint64()
	sums := make([]float64, len(top.forest.leaves))
	err := parallel.For(ctx, len(sums), 1, func(thread, panel, _ int) {
		w, leaf := s.worker(thread, seed, panel), top.forest.leaves[panel]
		nodes := top.forest.nodes(leaf)
		w.drawPartners(s.stratify(w, bigraph.Top, leaf, precision), bottom)
		w.odds = append(w.odds[:0], make([]float32, len(w.partners)*lanes)...)
		own := fillPanel(w.panel[:], top.rows, nodes)
		kernel.SphereOdds(w.odds, own, bottom.rows.Data, w.partners, link, &w.scratch)
		for i, partner := range w.partners {
			if partner.Weight > 0 {
				sums[panel] -= float64(partner.Weight) * sumLog1p(w.odds[i*lanes:][:len(nodes)], 1/partner.Weight)
			}
		}
		for _, node := range nodes {
			for _, neighbor := range top.graph.Neighbors(int(node)) {
				logit, _ := s.logit(top.rows.Row(int(node)), bottom.rows.Row(int(neighbor)))
				sums[panel] += math.Ln2 * float64(min(logit, kernel.MostLogit))
			}
		}
	})
	return min(0, floats.Sum(sums)), err
}

// sumLog1p is Σ ln(1 + factor·x), with one logarithm. A panel's worth of the highest odds fits in a float64.
func sumLog1p(values []float32, factor float32) float64 {
	product := 1.0
	for _, x := range values {
		product *= 1 + float64(factor*x)
	}
	return math.Log(product)
}

// logit returns that of two rows, and −log₂ θ.
func (s *sampler) logit(x, y []float32) (logit, closeness float32) {
	axes := len(x) - 1
	angle, _ := kernel.SquaredAngle(squaredDistance(x[:axes], y) + kernel.LeastChord)
	closeness = -kernel.FastLog2(angle) / 2
	return x[axes] + y[axes] + float32(s.beta)*closeness, closeness
}
