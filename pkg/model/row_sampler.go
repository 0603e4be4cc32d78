package model

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A candidate is a bottom node that a top node may be joined to.
type candidate struct {
	lambda float64
	node   int32
}

// heaviestFirst lists the bottom nodes in falling order of their hidden variables.
func heaviestFirst(lambdas []float64) []candidate {
	candidates := make([]candidate, len(lambdas))
	for node, lambda := range lambdas {
		candidates[node] = candidate{lambda, int32(node)}
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.lambda, a.lambda) })
	return candidates
}

// A rowSampler draws edges whose probability depends on the hidden variables and not on a place.
type rowSampler struct {
	rng   *rand.Rand
	found []uint64
}

// join joins a top node to each candidate independently. Chance gives a candidate's probability, and a bound
// on that of all the later ones. The sampler makes a geometric skip under the bound, and accepts the
// candidate that it comes to with the ratio of its probability to the bound (Miller and Hagberg, 2011).
func (s *rowSampler) join(top int, candidates []candidate, chance func(candidate) (p, laterBound float64)) {
	bound := 1.0
	for at := 0; at < len(candidates) && bound > 0; at++ {
		skip := s.rng.ExpFloat64() / -math.Log1p(-bound)
		at += int(min(skip, float64(len(candidates))))
		if at >= len(candidates) {
			return
		}
		p, laterBound := chance(candidates[at])
		if s.rng.Float64()*bound < p {
			s.found = append(s.found, edge(int32(top), candidates[at].node))
		}
		bound = laterBound
	}
}

// connectRows makes the graph of the edges that drawRow finds for each top node.
func connectRows(ctx context.Context, tops, bottoms int, options Options, drawRow func(s *rowSampler, top int),
) (*bigraph.Graph, error) {
	const maxPieces = 1024 // enough to balance any number of threads
	grain := 1 + tops/maxPieces
	edges := newEdgeSet(tops, bottoms, parallel.Chunks(tops, grain))
	done := options.Progress.Counter("connecting", tops)
	err := parallel.For(ctx, tops, grain, func(worker, lo, hi int) {
		sampler := rowSampler{rng: rand.New(stream(options.Seed, connecting, lo))}
		for top := lo; top < hi && ctx.Err() == nil; top++ {
			drawRow(&sampler, top)
		}
		edges.put(worker, lo/grain, sampler.found)
		done.Add(hi - lo)
	})
	if err != nil {
		return nil, err
	}
	return edges.graph(ctx)
}
