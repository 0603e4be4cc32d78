package tuned

import (
	"context"
	"math/rand/v2"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/recommend/internal/trend"
)

const (
	checkUsers    = 2500 // judge the result, and no choice but the last is made on them
	searchUsers   = 1500 // choose the settings
	leastUsers    = 20   // fewer checking users cannot tell methods apart
	leastExamples = 200  // fewer cannot teach a ranker
	// worthwhile is the gain in NDCG for which a setting leaves its default, as noise would pick a smaller one.
	worthwhile = 1.01
)

// A tuner is one fit under way.
type tuner struct {
	Method
	settings settings
	folds    []*fold
	taught   []example
	draws    []float32 // by top node, a uniform draw that decides its role
	// A node checks if its draw is below checkShare, and helps to search if it is above 1 − searchShare.
	checkShare, searchShare float32
}

func (t *tuner) checks(top int) bool   { return t.draws[top] < t.checkShare }
func (t *tuner) teaches(top int) bool  { return !t.checks(top) }
func (t *tuner) searches(top int) bool { return t.draws[top] > 1-t.searchShare && t.teaches(top) }

// newTuner holds out edges, chooses the settings and makes the ranker's examples.
// A graph that is too small for that gets the first settings, and no folds.
func (m Method) newTuner(ctx context.Context, g *bigraph.Graph, p plan) (*tuner, error) {
	t := &tuner{Method: m, settings: firstSettings(g, p)}
	if t.settings.Horizon > 0 {
		t.folds = rollingFolds(g, t.settings, p, m.Seed)
	} else {
		t.folds = randomFolds(g, t.settings, p.users, m.Seed)
	}
	if t.assignRoles(g) < leastUsers {
		t.folds = nil
		return t, ctx.Err()
	}
	var err error
	if t.settings, err = t.chooseSettings(ctx, t.settings); err != nil {
		return nil, err
	}
	for _, f := range t.folds {
		f.index = newIndex(f.train, t.settings)
	}
	if t.teachers() >= leastExamples {
		t.taught, err = t.examples(ctx, t.teaches)
	}
	return t, err
}

// learn trains a ranker, and picks the best of it and the simple methods. The ranker is nil unless it won.
func (t *tuner) learn(ctx context.Context) (r *ranker, report Report, err error) {
	if t.folds == nil {
		return nil, Report{Served: byWalk}, nil
	}
	if len(t.taught) >= leastExamples {
		if r, err = t.train(ctx, t.taught); err != nil {
			return nil, report, err
		}
	}
	if report, err = t.check(ctx, r); err != nil || report.Served != byRanker {
		return nil, report, err
	}
	if t.checkShare < mostCheckShare {
		return r, report, nil
	}
	// In a small graph the checking users are too many to leave unused.
	more, err := t.examples(ctx, t.checks)
	if err == nil {
		r, err = t.train(ctx, append(t.taught, more...))
	}
	return r, report, err
}

// firstSettings are where the search starts, and what a graph too small to tune on gets.
func firstSettings(g *bigraph.Graph, p plan) settings {
	s := settings{Weights: newWeightScale(g), Rank: p.rank}
	_, s.Horizon = trend.Clock(g)
	s.HalfLife = s.Horizon
	s.Repeats = s.Horizon > 0 && hasRepeats(g)
	if s.Weights.Good > 0 {
		s.Power = 1
	}
	return s
}

const mostCheckShare = 1.0 / 3

// assignRoles returns the number of lists that will be checked.
func (t *tuner) assignRoles(g *bigraph.Graph) (checked int) {
	rng := rand.New(rand.NewPCG(t.Seed, 0))
	t.draws = make([]float32, g.NumTop())
	for top := range t.draws {
		t.draws[top] = rng.Float32()
	}
	lists := 1
	for _, f := range t.folds {
		lists += len(linked(f.judged))
	}
	t.checkShare, t.searchShare = min(mostCheckShare, checkUsers/float32(lists)), searchUsers/float32(lists)
	for _, f := range t.folds {
		checked += len(linked(f.split(t.checks).Test))
	}
	return checked
}

// measure is the mean, over all folds' lists for some top nodes, of what a scorer of each fold finds.
func (t *tuner) measure(
	ctx context.Context, takes func(top int) bool, scorerOf func(*fold) embedding.Scorer,
) (eval.Metrics, error) {
	var mean eval.Metrics
	for _, f := range t.folds {
		split := f.split(takes)
		if split.Test.NumEdges() == 0 {
			continue
		}
		m, err := eval.Rank(ctx, scorerOf(f), split, eval.RankOptions{Progress: t.Progress})
		if err != nil {
			return mean, err
		}
		mean.Users += m.Users
		share := float64(m.Users) / float64(mean.Users)
		mean.Recall += share * (m.Recall - mean.Recall)
		mean.Precision += share * (m.Precision - mean.Precision)
		mean.NDCG += share * (m.NDCG - mean.NDCG)
		mean.MRR += share * (m.MRR - mean.MRR)
		mean.Coverage += share * (m.Coverage - mean.Coverage)
	}
	if mean.Recall > 0 {
		mean.F1 = 2 * mean.Precision * mean.Recall / (mean.Precision + mean.Recall)
	}
	return mean, nil
}

// best returns the first of some values, unless another does clearly better for the searching users.
func best[V any](ctx context.Context, t *tuner, values []V, scorerOf func(*fold, V) embedding.Scorer) (V, error) {
	chosen, highest := values[0], 0.0
	for i, value := range values {
		m, err := t.measure(ctx, t.searches, func(f *fold) embedding.Scorer { return scorerOf(f, value) })
		if err != nil {
			return chosen, err
		}
		if i == 0 {
			highest = worthwhile * m.NDCG
		}
		if m.NDCG > highest {
			chosen, highest = value, m.NDCG
		}
	}
	return chosen, nil
}

// chooseSettings picks the trend's half-life by the trend alone, and the power of the weights by the first stage.
func (t *tuner) chooseSettings(ctx context.Context, s settings) (settings, error) {
	var err error
	if s.Horizon > 0 {
		s.HalfLife, err = best(ctx, t, trend.HalfLives(s.Horizon), func(f *fold, halfLife float64) embedding.Scorer {
			return trend.Scorer(f.train, halfLife)
		})
	}
	if s.Weights.flat() || err != nil {
		return s, err
	}
	s.Power, err = best(ctx, t, []int{s.Power, 1 - s.Power, 3}, func(f *fold, power int) embedding.Scorer {
		return newEngine(newIndex(f.train, settings{Weights: s.Weights, Power: power}), byWalk, nil)
	})
	return s, err
}

// teachers counts the lists that might become examples.
func (t *tuner) teachers() (count int) {
	for _, f := range t.folds {
		count += len(f.tops(t.teaches))
	}
	return count
}

// examples decomposes each fold's graph, unless that is done, and describes its lists for some top nodes.
func (t *tuner) examples(ctx context.Context, takes func(top int) bool) ([]example, error) {
	var all []example
	for _, f := range t.folds {
		if f.index.traits == nil {
			vectors, _, err := t.decompose(ctx, f.index)
			if err != nil {
				return nil, err
			}
			f.index.setVectors(vectors)
		}
		examples, err := f.examples(ctx, takes, t.Progress)
		if err != nil {
			return nil, err
		}
		all = append(all, examples...)
	}
	return all, nil
}

// check measures each way to serve on the checking users, and reports the best. A simpler way wins a tie.
func (t *tuner) check(ctx context.Context, r *ranker) (Report, error) {
	report := Report{ByTime: t.settings.Horizon > 0}
	for _, way := range []struct {
		served   string
		possible bool
		metrics  *eval.Metrics
	}{
		{byPopularity, true, &report.Popularity},
		{byTrend, report.ByTime, &report.Trending},
		{byWalk, true, &report.Walk},
		{byRanker, r != nil, new(eval.Metrics)},
	} {
		if !way.possible {
			continue
		}
		var err error
		*way.metrics, err = t.measure(ctx, t.checks, func(f *fold) embedding.Scorer {
			return newEngine(f.index, way.served, r)
		})
		if err != nil {
			return report, err
		}
		if report.Served == "" || way.metrics.NDCG > report.Validation.NDCG {
			report.Served, report.Validation = way.served, *way.metrics
		}
	}
	return report, nil
}
