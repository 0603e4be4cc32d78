package main

import (
	"context"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/recommend/tuned"
)

// quality scores the published splits, and says what the ranker adds to the first stage on validation edges.
func quality(ctx context.Context) {
	harness.Header("Network", "Test", "Validation", "First stage alone")
	for _, name := range []string{"gowalla", "yelp", "dblp"} {
		published := harness.Must(dataset.Store{}.LoadSplit(ctx, name))
		split := eval.Split{Train: published.Train, Test: published.Test}
		scorer := harness.Must(tuned.Method{}.Fit(ctx, split.Train)).(*tuned.Scorer)
		test := harness.Must(eval.Rank(ctx, scorer, split, eval.RankOptions{}))
		harness.Row(name, cell(test), cell(scorer.Report.Validation), cell(scorer.Report.Walk))
	}
}
