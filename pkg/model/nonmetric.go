package model

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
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
	type node struct {
		lambda float64
		number int32
	}
	bottoms := make([]node, len(r.Bottom.Kappa))
	for number, lambda := range r.Bottom.Kappa {
		bottoms[number] = node{lambda, int32(number)}
	}
	slices.SortFunc(bottoms, func(a, b node) int { return cmp.Compare(b.lambda, a.lambda) })

	tops, integral := len(r.Top.Kappa), fermi.Integral(r.Beta)
	const maxPieces = 1024 // enough to balance any number of threads
	grain := 1 + tops/maxPieces
	edges := r.newEdgeSet(parallel.Chunks(tops, grain))
	done := options.Progress.Counter("connecting", tops)
	err := parallel.For(ctx, tops, grain, func(worker, lo, hi int) {
		rng := rand.New(stream(options.Seed, connecting, lo))
		var found []uint64
		for top := lo; top < hi && ctx.Err() == nil; top++ {
			// A pair's probability is the mean of r(x) up to K, which is at most I/K
			// and falls along the row. Make a geometric skip under that bound, and
			// accept the pair with the ratio of its probability to the bound.
			farthest, bound := math.Pi*r.radius()/(r.Mu*r.Top.Kappa[top]), 1.0
			for at := 0; at < len(bottoms) && bound > 0; at++ {
				skip := rng.ExpFloat64() / -math.Log1p(-bound)
				at += int(min(skip, float64(len(bottoms))))
				if at >= len(bottoms) {
					break
				}
				k := farthest / bottoms[at].lambda
				if rng.Float64()*bound < fermi.Mean(k, r.Beta) {
					found = append(found, edge(int32(top), bottoms[at].number))
				}
				bound = min(1, integral/k)
			}
		}
		edges.put(worker, lo/grain, found)
		done.Add(hi - lo)
	})
	if err != nil {
		return nil, err
	}
	return edges.graph(ctx)
}
