package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/recommend/classic"
	"github.com/twomode-go/twomode/pkg/recommend/tuned"
)

const day = 86400

var halfLives = []float64{0.5 * day, day, 2 * day, 4 * day, 8 * day, 16 * day, 64 * day, 256 * day, 1024 * day}

func loadLog(ctx context.Context, name string) *bigraph.Graph {
	if name != "online-retail" {
		return harness.Must(dataset.Load(ctx, name))
	}
	columns := []string{"CustomerID", "StockCode", "Quantity", "InvoiceDate"}
	options := graphio.Options{Columns: columns, Times: true, SkipBadRows: true} // guests and returns are the bad rows
	return harness.ReadGraph(ctx, filepath.Join(os.Getenv("TWOMODE_DATA"), name, "online-retail.csv.gz"), options)
}

// timeSplits compares tuned with baselines that are each tuned on a split of the
// training edges, of the same kind as the test's. Tuned is not told the kind.
func timeSplits(ctx context.Context) {
	harness.Header("Network", "Split", "tuned", "Decayed popularity", "RP3β × trend", "EASE", "Gain over the best")
	var repeats [][]any
	for _, name := range []string{"movietweetings", "movielens-small", "online-retail"} {
		g := loadLog(ctx, name)
		for _, holdout := range []eval.Holdout{eval.ByTime, eval.LeaveLastOut} {
			options := eval.SplitOptions{Holdout: holdout, Share: 0.2}
			split := harness.Must(eval.Splits(g, options))[0]
			c := contest{split, harness.Must(eval.Splits(split.Train, options))[0]}
			scorer := harness.Must(tuned.Method{}.Fit(ctx, split.Train))
			ours := rank(ctx, scorer, split, false)
			rivals := []eval.Metrics{c.trending(ctx), c.walkTimesTrend(ctx), c.ease(ctx)}
			harness.Row(name, holdout, cell(ours),
				cell(rivals[0]), cell(rivals[1]), cell(rivals[2]), gain(ours, rivals...))
			if split.WithRepeats != nil {
				ours, own := rank(ctx, scorer, split, true), c.ownHistory(ctx)
				repeats = append(repeats, []any{name, holdout, cell(ours), cell(own), gain(ours, own)})
			}
		}
	}
	harness.Header("With repeats", "Split", "tuned", "Own recent history", "Gain")
	for _, row := range repeats {
		harness.Row(row...)
	}
}

func gain(ours eval.Metrics, rivals ...eval.Metrics) string {
	var recall, ndcg float64
	for _, rival := range rivals {
		recall, ndcg = max(recall, rival.Recall), max(ndcg, rival.NDCG)
	}
	return fmt.Sprintf("%+.1f%% / %+.1f%%", 100*(ours.Recall/recall-1), 100*(ours.NDCG/ndcg-1))
}

func rank(ctx context.Context, scorer embedding.Scorer, split eval.Split, showSeen bool) eval.Metrics {
	return harness.Must(eval.Rank(ctx, scorer, split, eval.RankOptions{ShowSeen: showSeen}))
}

// A contest tunes a baseline by NDCG on one split, and tests it on another.
type contest struct{ test, validation eval.Split }

// A fitter makes a baseline with given settings.
type fitter func(g *bigraph.Graph) embedding.Scorer

func (c contest) best(ctx context.Context, showSeen bool, grid []fitter) eval.Metrics {
	best, highest := grid[0], 0.0
	for _, fit := range grid {
		if ndcg := rank(ctx, fit(c.validation.Train), c.validation, showSeen).NDCG; ndcg > highest {
			best, highest = fit, ndcg
		}
	}
	return rank(ctx, best(c.test.Train), c.test, showSeen)
}

// fitterOf keeps each graph's fit, as many settings of a product share it.
func fitterOf(ctx context.Context, method embedding.Method) fitter {
	fitted := map[*bigraph.Graph]embedding.Scorer{}
	return func(g *bigraph.Graph) embedding.Scorer {
		if fitted[g] == nil {
			fitted[g] = harness.Must(method.Fit(ctx, g))
		}
		return fitted[g]
	}
}

func (c contest) trending(ctx context.Context) eval.Metrics {
	var grid []fitter
	for _, halfLife := range halfLives {
		grid = append(grid, fitterOf(ctx, classic.Trending{HalfLife: halfLife}))
	}
	return c.best(ctx, false, grid)
}

func (c contest) ease(ctx context.Context) eval.Metrics {
	var grid []fitter
	for _, lambda := range []float64{30, 100, 300, 1000} {
		grid = append(grid, fitterOf(ctx, classic.EASE{Lambda: lambda}))
	}
	return c.best(ctx, false, grid)
}

// walkTimesTrend multiplies RP3β by a power of each item's decayed count over its count.
func (c contest) walkTimesTrend(ctx context.Context) eval.Metrics {
	var grid []fitter
	for _, beta := range []float64{0, 0.25, 0.5} {
		walk := fitterOf(ctx, classic.Walk{Alpha: 0.8, Beta: beta})
		grid = append(grid, walk)
		for i := 0; i < len(halfLives); i += 2 {
			trending := fitterOf(ctx, classic.Trending{HalfLife: halfLives[i]})
			for _, power := range []float64{0.5, 1} {
				grid = append(grid, func(g *bigraph.Graph) embedding.Scorer {
					return timesTrend(g, walk(g), trending(g), power)
				})
			}
		}
	}
	return c.best(ctx, false, grid)
}

func timesTrend(g *bigraph.Graph, walk, trending embedding.Scorer, power float64) embedding.Scorer {
	factors := make([]float32, g.NumBottom())
	for bottom, degree := range g.Degrees(bigraph.Bottom) {
		factors[bottom] = float32(math.Pow(float64(trending.Score(0, bottom))/float64(max(1, degree)), power))
	}
	return rowScorer{g.NumBottom(), func(row []float32, top int32) {
		walk.ScoreRows(row, []int32{top})
		for bottom, factor := range factors {
			row[bottom] *= factor
		}
	}}
}

// ownHistory scores an item by the customer's own decayed count of it, and fills the list by popularity.
func (c contest) ownHistory(ctx context.Context) eval.Metrics {
	const tieBreak, leastOwn = 1e-12, 1e-6 // so that popularity stays below any item of the customer's own
	var grid []fitter
	for _, halfLife := range halfLives {
		grid = append(grid, func(g *bigraph.Graph) embedding.Scorer {
			events, degrees := g.Events(), g.Degrees(bigraph.Bottom)
			return rowScorer{g.NumBottom(), func(row []float32, top int32) {
				for bottom, degree := range degrees {
					row[bottom] = tieBreak * float32(degree)
				}
				first, end := events.Offsets[top], events.Offsets[top+1]
				latest := slices.Max(events.Times[first:end])
				for event := first; event < end; event++ {
					row[events.Neighbors[event]] += leastOwn + float32(math.Exp2((events.Times[event]-latest)/halfLife))
				}
			}}
		})
	}
	return c.best(ctx, true, grid)
}

// A rowScorer is a Scorer made of a function that fills one row.
type rowScorer struct {
	length int
	fill   func(row []float32, top int32)
}

func (s rowScorer) Score(top, bottom int) float32 {
	row := make([]float32, s.length)
	s.fill(row, int32(top))
	return row[bottom]
}

func (s rowScorer) ScoreRows(dst []float32, tops []int32) {
	for i, top := range tops {
		s.fill(dst[i*s.length:][:s.length], top)
	}
}
