package tuned

import (
	"context"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
)

// A pool is the bottom nodes that could reach one top node's list under any likely
// filter. With each term's values kept, trying a filter costs no pass over the graph.
type pool struct {
	terms      linalg.Matrix
	logDegrees []float32 // to base 2
	popularity []float32 // Σx·d
	truth
}

// A pool takes this many of the best by a sieve, and of the most popular.
const poolBest, poolPopular = 144, 48

func (t *tuner) pools(ctx context.Context, v *sieve, tops []int32) ([]pool, error) {
	pools, longest := make([]pool, len(tops)), 0
	for _, top := range tops {
		longest = max(longest, v.graph.Degree(int(top)))
	}
	popular := ranking.NodesOf(ranking.Best(v.counts, poolPopular+longest, nil, nil))
	return pools, t.sift(ctx, v, tops, func(i int, q query, scores []float32, w walked) {
		bottoms := append(make([]int32, 0, poolBest+poolPopular), ranking.NodesOf(ranking.Best(scores, poolBest, q.bottoms, nil))...)
		taken := float32(math.Inf(1))
		for _, bottom := range bottoms {
			scores[bottom] = taken
		}
		for at, unseen := 0, 0; at < len(popular) && unseen < poolPopular; at++ {
			if _, seen := slices.BinarySearch(q.bottoms, popular[at]); !seen {
				if unseen++; scores[popular[at]] != taken {
					bottoms = append(bottoms, popular[at])
				}
			}
		}
		p := pool{v.terms(q, bottoms, w), make([]float32, len(bottoms)), make([]float32, len(bottoms)), t.truthOf(tops[i], bottoms)}
		for j, bottom := range bottoms {
			p.logDegrees[j], p.popularity[j] = log(v.degrees[bottom]), q.sum*v.counts[bottom]
		}
		pools[i] = p
	})
}

// score sets a score for each bottom node, and dᵇ, which went into it.
func (p *pool) score(scores, boosts []float32, f *filterParameters) {
	clear(scores)
	for term := range termCount {
		if c := *f.coefficient(term); c != 0 {
			kernel.Axpy(c, p.terms.Row(term), scores)
		}
	}
	kernel.Scale(f.Exponent*math.Ln2, p.logDegrees, boosts)
	kernel.Exp(boosts, boosts)
	kernel.Multiply(boosts, scores)
	kernel.Axpy(f.Popularity, p.popularity, scores)
}

// slope is what a unit of a term's coefficient adds to each score. It may be held in buffer.
func (p *pool) slope(term int, boosts, buffer []float32) []float32 {
	if term == popularityTerm {
		return p.popularity
	}
	kernel.Times(buffer, boosts, p.terms.Row(term))
	return buffer
}

// A setting is a term, popularity or the exponent.
const popularityTerm, exponentSetting = termCount, termCount + 1

// qualities returns, for each value of one setting, the mean worth of the lists that the filter makes of the pools.
func qualities(pools []pool, f filterParameters, setting int, values []float32) []float64 {
	const grain = 128
	sums := make([]float64, parallel.Chunks(len(pools), grain)*len(values))
	parallel.Do(len(pools), grain, func(_, lo, hi int) {
		var buffers [3][poolBest + poolPopular]float32
		f, sums := f, sums[lo/grain*len(values):]
		for i := lo; i < hi; i++ {
			p, n := &pools[i], pools[i].terms.Cols
			if len(p.hits) == 0 {
				continue
			}
			scores, boosts, rest := buffers[0][:n], buffers[1][:n], buffers[2][:n]
			if setting == exponentSetting {
				for j := range values {
					f.Exponent = values[j]
					p.score(scores, boosts, &f)
					sums[j] += p.worth(scores)
				}
				continue
			}
			*f.coefficient(setting) = 0
			p.score(rest, boosts, &f)
			slope := p.slope(setting, boosts, boosts)
			for j, value := range values {
				kernel.Blend(scores, rest, slope, 1, value)
				sums[j] += p.worth(scores)
			}
		}
	})
	means := make([]float64, len(values))
	for i, sum := range sums {
		means[i%len(values)] += sum / float64(len(pools))
	}
	return means
}

// search improves a filter by one setting at a time, in ever finer steps.
func search(ctx context.Context, pools []pool, f filterParameters, walks bool) (filterParameters, float64) {
	// A change must gain this share to count, or noise would pick it.
	const worthwhile = 1.0005
	best := qualities(pools, f, exponentSetting, []float32{f.Exponent})[0]
	try := func(setting int, values ...float32) {
		if ctx.Err() != nil {
			return
		}
		for i, got := range qualities(pools, f, setting, values) {
			if got > worthwhile*best {
				best, *f.coefficient(setting) = got, values[i]
			}
		}
	}
	var fruitless float32 // the last step that changed nothing
	for _, step := range []float32{1, 0.5, 0.5, 0.25, 0.25, 0.125} {
		if step == fruitless {
			continue
		}
		before, b := f, f.Exponent
		try(exponentSetting, min(1, b+step/2), min(1, b+step/5), max(0, b-step/5), max(0, b-step/2))
		sizes, whole := sizesOf(pools, f)
		for term, size := range sizes {
			if lowRank := term >= walkOrders && term < termCount; size == 0 || !walks && !lowRank {
				continue
			}
			c, least, unit := *f.coefficient(term), float32(0), step*whole/size
			if term > 0 && term < walkOrders {
				least = -math.MaxFloat32 // a longer walk may correct the first
			}
			try(term, 0, c+2*unit, c+unit/2, max(least, c-unit/2), max(least, c-2*unit))
		}
		if f == before {
			fruitless = step
		}
	}
	return f, best
}

// sizesOf returns the typical size of each term and of popularity, and that of the whole score.
func sizesOf(pools []pool, f filterParameters) (sizes [termCount + 1]float32, whole float32) {
	var buffers [2][poolBest + poolPopular]float32
	for i := range pools[:min(len(pools), 500)] {
		p := &pools[i]
		scores, boosts := buffers[0][:p.terms.Cols], buffers[1][:p.terms.Cols]
		p.score(scores, boosts, &f)
		whole += float32(linalg.Norm(scores))
		for term := range sizes {
			sizes[term] += float32(linalg.Norm(p.slope(term, boosts, scores)))
		}
	}
	return sizes, whole
}
