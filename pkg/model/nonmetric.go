package model

import (
	"context"
	"math"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/model/internal/fermi"
)

// ConnectNonMetric is [Ring.Connect] with the triangle inequality broken
// (Appendix C): each pair gets a distance of its own, uniform on [0, πR], which is
// what shuffling the matrix of distances comes to. The angles play no part.
// Expected degrees are those of Connect.
func (r *Ring) ConnectNonMetric(ctx context.Context, options Options) (*bigraph.Graph, error) {
	if err := r.checkConnectable(); err != nil {
		return nil, err
	}
	bottoms, integral := heaviestFirst(r.Bottom.Kappa), fermi.Integral(r.Beta)
	return connectRows(ctx, len(r.Top.Kappa), len(bottoms), options, func(sampler *rowSampler, top int) {
		// A pair's probability is the mean of r(x) up to K, which is at most I/K and falls along the row.
		farthest := math.Pi * r.radius() / (r.Mu * r.Top.Kappa[top])
		sampler.join(top, bottoms, func(c candidate) (p, laterBound float64) {
			k := farthest / c.lambda
			return fermi.Mean(k, r.Beta), min(1, integral/k)
		})
	})
}
