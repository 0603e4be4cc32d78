package tuned

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
)

// A tuner is one fit under way.
type tuner struct {
	Method
	plan
	whole, held *bigraph.Graph
	tried       int // weighings
}

// A choice is a weighing with its best filter.
type choice struct {
	space   *space
	filter  filterParameters
	quality float64
}

// tune chooses the settings, and learns a ranker if one helps.
func (t *tuner) tune(ctx context.Context, g *bigraph.Graph) (Report, *ranker, error) {
	report := Report{Weighing: normalization{Top: 0.35, Bottom: 0.35}, Filter: firstFilter(), termSet: t.terms, Rank: t.rank}
	if t.users == 0 {
		return report, nil, nil
	}
	// A small graph must give up more, to have enough to judge by.
	share := min(0.25, max(0.1, 3e4/float64(g.NumEdges())))
	v := eval.NewValidation(g, eval.ValidationOptions{Users: t.users, Share: share, Seed: t.Seed})
	if len(v.Tops) < leastUsers {
		return report, nil, nil
	}
	t.whole, t.held = g, v.Test
	tops := slices.Clone(v.Tops)
	rand.New(rand.NewPCG(t.Seed, 0)).Shuffle(len(tops), func(i, j int) { tops[i], tops[j] = tops[j], tops[i] })
	checkers, learners := tops[:min(checkUsers, len(tops)/4)], tops[min(checkUsers, len(tops)/4):]

	best, err := t.chooseWeighing(ctx, v.Train, report.Weighing, learners[:min(searchUsers, len(learners))])
	if err != nil {
		return report, nil, err
	}
	report.Weighing, report.Filter, report.Trials = best.space.weighing, best.filter, t.tried
	ranker, err := t.learnRanker(ctx, newSieve(best.space, best.filter, t.terms), learners)
	if err != nil {
		return report, nil, err
	}

	report.Reranked = ranker != nil

	slices.Sort(checkers)
	split := eval.Split{Train: v.Train, Test: v.Test.FilterEdges(func(_ int, edge bigraph.Edge) bool {
		_, checks := slices.BinarySearch(checkers, int32(edge.Top))
		return checks
	})}
	popular, err := eval.Popularity.Fit(ctx, v.Train)
	if err == nil {
		report.Popularity, err = eval.Rank(ctx, popular, split, eval.RankOptions{})
	}
	if err == nil {
		report.Validation, err = eval.Rank(ctx, newScorer(best.space, report, ranker), split, eval.RankOptions{Progress: t.Progress})
	}
	return report, ranker, err
}

// firstFilter is where the search starts, and what a graph too small or too large to tune on gets.
func firstFilter() (f filterParameters) {
	f.Walks, f.LowRank[len(stairs)-1], f.Exponent = [walkOrders]float32{1, -0.25}, 0.2, 0.2
	return f
}

// chooseWeighing changes one setting at a time, and goes on along it for as long as that helps.
func (t *tuner) chooseWeighing(ctx context.Context, train *bigraph.Graph, first normalization, tops []int32) (best choice, err error) {
	improves := func(weighing normalization) bool {
		if t.tried == t.trials || err != nil {
			return false
		}
		t.tried++
		var tried choice
		if tried, err = t.chooseFilter(ctx, train, weighing, tops); best.space == nil || tried.quality > 1.002*best.quality {
			best = tried
			return err == nil
		}
		return false
	}
	if !improves(first) {
		return best, err
	}
	along := func(setting func(*normalization) *float64, values ...float64) (moved bool) {
		for _, value := range values {
			weighing := best.space.weighing
			if *setting(&weighing) = value; !improves(weighing) {
				break
			}
			moved = true
		}
		return moved
	}
	if train.Weighted() {
		along(func(w *normalization) *float64 { return &w.Power }, 0.5, 1, 2)
	}
	for _, exponent := range []func(*normalization) *float64{func(w *normalization) *float64 { return &w.Top }, func(w *normalization) *float64 { return &w.Bottom }} {
		if !along(exponent, 0.2, 0) {
			along(exponent, 0.5)
		}
	}
	along(func(w *normalization) *float64 { return &w.Share }, 0.3, 1.5)
	return best, err
}

func (t *tuner) chooseFilter(ctx context.Context, train *bigraph.Graph, weighing normalization, tops []int32) (choice, error) {
	s, err := t.decompose(ctx, train, weighing)
	if err != nil {
		return choice{}, err
	}
	first := firstFilter()
	first.Exponent = float32(0.6 * weighing.Bottom)
	pools, err := t.pools(ctx, newSieve(s, first, t.terms), tops)
	if err != nil {
		return choice{}, err
	}
	filter, quality := search(ctx, pools, first, t.terms.Walks)
	return choice{s, filter, quality}, ctx.Err()
}

// sift scores each of tops, and hands use its place among them and what the sieve knows of it.
func (t *tuner) sift(ctx context.Context, v *sieve, tops []int32, use func(i int, q query, scores []float32, w walked)) error {
	rows := ranking.RowsAtOnce(len(v.boosts))
	buffers, done := parallel.PerWorker[[]float32](), t.Progress.Counter("tuning", len(tops))
	return parallel.For(ctx, len(tops), rows, func(worker, lo, hi int) {
		if buffers[worker] == nil {
			buffers[worker] = make([]float32, rows*len(v.boosts))
		}
		queries := v.queries(tops[lo:hi])
		v.score(buffers[worker], queries, func(row int, scores []float32, w walked) { use(lo+row, queries[row], scores, w) })
		done.Add(hi - lo)
	})
}
