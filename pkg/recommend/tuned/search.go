package tuned

import (
	"context"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A pool is the bottom nodes that could reach one top node's list under any likely
// filter. With each term's values kept, trying a filter costs no pass over the graph.
type pool struct {
	terms      linalg.Matrix
	logDegrees []float32 // to base 2
	popularity []float32 // Σx·d
	truth
}

// pools takes the best of a sieve, and the most popular.
func (t *tuner) pools(ctx context.Context, v *sieve, tops []int32) ([]pool, error) {
	const best, popular = 144, 48
	pools := make([]pool, len(tops))
	return pools, t.sift(ctx, v, tops, func(i int, q query, scores []float32, w walked) {
		bottoms := embedding.NodesOf(slices.Concat(embedding.Best(scores, best, q.bottoms, nil), embedding.Best(v.counts, popular, q.bottoms, nil)))
		slices.Sort(bottoms)
		bottoms = slices.Compact(bottoms)
		p := pool{terms: v.terms(q, bottoms, w), truth: t.truthOf(tops[i], bottoms)}
		for _, bottom := range bottoms {
			p.logDegrees, p.popularity = append(p.logDegrees, log(v.degrees[bottom])), append(p.popularity, q.sum*v.counts[bottom])
		}
		pools[i] = p
	})
}

func (p *pool) score(scores, boosts []float32, f *Filter, coefficients []*float32) {
	clear(scores)
	for term, coefficient := range coefficients {
		if *coefficient != 0 {
			kernel.Axpy(*coefficient, p.terms.Row(term), scores)
		}
	}
	kernel.Scale(f.Exponent*math.Ln2, p.logDegrees, boosts)
	kernel.Exp(boosts, boosts)
	kernel.Multiply(boosts, scores)
	kernel.Axpy(f.Popularity, p.popularity, scores)
}

// quality is the mean worth of the lists that a filter makes of the pools.
func quality(pools []pool, f Filter) float64 {
	const grain = 256
	sums, coefficients := make([]float64, parallel.Chunks(len(pools), grain)), f.coefficients()
	parallel.Do(len(pools), grain, func(_, lo, hi int) {
		var buffer []float32
		for i := lo; i < hi; i++ {
			if p, n := &pools[i], pools[i].terms.Cols; len(p.hits) > 0 {
				buffer = slices.Grow(buffer[:0], 2*n)[:2*n]
				p.score(buffer[:n], buffer[n:], &f, coefficients)
				sums[lo/grain] += p.worth(buffer[:n])
			}
		}
	})
	total := 0.0
	for _, sum := range sums {
		total += sum
	}
	return total / float64(len(pools))
}

// search improves a filter by one coefficient at a time, in ever finer steps.
func search(ctx context.Context, pools []pool, f Filter, walks bool) (Filter, float64) {
	// A change must gain this share to count, or noise would pick it.
	const worthwhile = 1.0005
	best := quality(pools, f)
	try := func(setting *float32, values ...float32) {
		kept := *setting
		for _, *setting = range values {
			if ctx.Err() != nil || *setting == kept {
				continue
			}
			if got := quality(pools, f); got > worthwhile*best {
				best, kept = got, *setting
			}
		}
		*setting = kept
	}
	for _, step := range []float32{1, 0.5, 0.5, 0.25, 0.25, 0.125} {
		b := f.Exponent
		try(&f.Exponent, min(1, b+step/2), min(1, b+step/5), max(0, b-step/5), max(0, b-step/2))
		sizes := sizesOf(pools, f)
		for term, c := range append(f.coefficients(), &f.Popularity) {
			if lowRank := term >= walkOrders && term < termCount; sizes[term] == 0 || !walks && !lowRank {
				continue
			}
			least, unit := float32(0), step*sizes[len(sizes)-1]/sizes[term]
			if term > 0 && term < walkOrders {
				least = -math.MaxFloat32 // a longer walk may correct the first
			}
			try(c, 0, *c+2*unit, *c+unit/2, max(least, *c-unit/2), max(least, *c-2*unit))
		}
	}
	return f, best
}

// sizesOf returns the typical size of each term, of popularity, and last of the whole score.
func sizesOf(pools []pool, f Filter) []float32 {
	sizes := make([]float32, termCount+2)
	for i := range pools[:min(len(pools), 500)] {
		p := &pools[i]
		scores, boosts := make([]float32, p.terms.Cols), make([]float32, p.terms.Cols)
		p.score(scores, boosts, &f, f.coefficients())
		sizes[termCount] += float32(linalg.Norm(p.popularity))
		sizes[termCount+1] += float32(linalg.Norm(scores))
		for term := range termCount {
			kernel.Times(scores, boosts, p.terms.Row(term))
			sizes[term] += float32(linalg.Norm(scores))
		}
	}
	return sizes
}
