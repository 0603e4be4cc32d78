// Command baseline holds three of the baselines to figures from outside: BiNE and
// LightGCN to their authors' results, and DeepWalk to gensim's speed.
//
//	go run ./bench/baseline [bine] [deepwalk] [lightgcn]
//
// Without arguments it runs the first two. The last takes minutes.
package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"os"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/baseline"
	"github.com/twomode-go/twomode/pkg/eval"
)

func main() {
	checks := map[string]func(context.Context){"bine": bine, "deepwalk": deepWalk, "lightgcn": lightGCN}
	names := os.Args[1:]
	if len(names) == 0 {
		names = []string{"bine", "deepwalk"}
	}
	for _, name := range names {
		if checks[name] == nil {
			log.Fatalf("there is no check %q: use bine, deepwalk or lightgcn", name)
		}
		checks[name](context.Background())
	}
	if failed {
		log.Fatal("a check was missed")
	}
}

// failed is whether any check has fallen short.
var failed bool

// tolerance is the relative gap from a published figure that passes.
const tolerance = 0.05

func compare(figure string, ours, published float64) {
	gap := ours/published - 1
	within := math.Abs(gap) <= tolerance
	failed = failed || !within
	harness.Row(figure, fmt.Sprintf("%.4f", ours), fmt.Sprintf("%.4f", published),
		fmt.Sprintf("%+.1f%%", 100*gap), within)
}

// bine runs the two examples of the README of github.com/clhchtcjj/BiNE, with their settings.
func bine(ctx context.Context) {
	harness.Header("BiNE", "Ours", "Its README", "Gap", "Within 5%")
	dblp := harness.Must(dataset.LoadSplit(ctx, "dblp"))
	method := baseline.BiNE{Alpha: 0.01, Beta: 0.01, Gamma: 0.1, Rate: 0.025, Epochs: 100}
	vectors := harness.Must(method.Fit(ctx, dblp.Train)).(*embedding.Embedding)
	// The authors rank only the bottom nodes that have a test edge, and hide nothing.
	// Zeros put the others below all that matter, since those score above 0.
	for bottom := range dblp.Test.NumBottom() {
		if dblp.Test.Transpose().Degree(bottom) == 0 {
			clear(vectors.Bottom.Row(bottom))
		}
	}
	split := eval.Split{Train: dblp.Train, Test: dblp.Test}
	m := harness.Must(eval.Rank(ctx, vectors, split, eval.RankOptions{N: 10, ShowSeen: true}))
	compare("dblp F1@10", m.F1, 0.1132)
	compare("dblp NDCG@10", m.NDCG, 0.2609)
	compare("dblp MRR@10", m.MRR, 0.3331)

	wikipedia := harness.Must(dataset.LoadSplit(ctx, "wikipedia"))
	method.Gamma, method.Rate = 1, 0.01
	m = harness.Must(eval.Classify(ctx, harness.Must(method.Fit(ctx, wikipedia.Train)),
		wikipedia.TrainPairs, wikipedia.TestPairs, eval.ClassifyOptions{C: 0.001}))
	compare("wikipedia AUC-ROC", m.AUCROC, 0.9468)
	compare("wikipedia AUC-PR", m.AUCPR, 0.9614)
}

// lightGCN has its paper's dimensions, layers and penalty, on its paper's split.
func lightGCN(ctx context.Context) {
	gowalla := harness.Must(dataset.LoadSplit(ctx, "gowalla"))
	report := func(stage string, done, total int) {
		if done%100 == 0 || done == total {
			log.Printf("%s: step %d", stage, done)
		}
	}
	method := baseline.LightGCN{
		Options:  baseline.Options{Dim: 64, Progress: report},
		Training: baseline.Training{Rate: 0.02, Penalty: 1e-4, Batch: 1 << 18, Steps: 2000, Patience: 300},
	}
	m := harness.Must(eval.Rank(ctx, harness.Must(method.Fit(ctx, gowalla.Train)),
		eval.Split{Train: gowalla.Train, Test: gowalla.Test}, eval.RankOptions{N: 20}))
	harness.Header("LightGCN", "Ours", "BARS leaderboard", "Gap", "Within 5%")
	compare("gowalla Recall@20", m.Recall, 0.1820)
	compare("gowalla NDCG@20", m.NDCG, 0.1547)
}
