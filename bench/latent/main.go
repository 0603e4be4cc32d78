// Command latent measures the latent model on real networks.
//
//	go run ./bench/latent openflights dblp lastfm-2k human-gem
//	go run ./bench/latent -classes FOLDER
//
// The first gives Recall@20 on a random tenth of each dataset's edges, beside a three-step walk's.
// The second says how well a map sorts nodes into their classes. Its folder holds graph.txt, an
// edge list, and labels.txt, with a top node and its class on each line.
package main

import (
	"cmp"
	"context"
	"flag"
	"math/rand/v2"
	"slices"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/latent"
	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/recommend/classic"
)

var classes = flag.String("classes", "", "a folder with a network and the classes of its top nodes")

const seed = 4100 // played no part in tuning

func main() {
	flag.Parse()
	ctx := context.Background()
	if *classes != "" {
		classify(ctx, *classes)
		return
	}
	harness.Header("Network", "latent", "Three-step walk")
	for _, name := range flag.Args() {
		var split eval.Split
		split.Train, split.Test = harness.Must(dataset.Load(ctx, name)).Split(0.1, seed)
		recall := func(method embedding.Method) float64 {
			scorer := harness.Must(method.Fit(ctx, split.Train))
			return harness.Must(eval.Rank(ctx, scorer, split, eval.RankOptions{})).Recall
		}
		harness.Row(name, recall(latent.Method{}), recall(classic.Walk{Plain: true}))
	}
}

func classify(ctx context.Context, folder string) {
	g, class, _ := harness.ReadClassified(ctx, folder)
	harness.Header("Dimension", "β", "Accuracy")
	for _, dim := range []int{2, latent.AutoDim} {
		m := harness.Must(latent.Infer(ctx, g, latent.Options{Dim: dim, Seed: seed}))
		harness.Row(m.Dim, m.Beta, accuracy(m.Top.Direction, class))
	}
}

// accuracy takes the classes of a fifth of the nodes as known. Each other node gets the
// commonest class of the ten nearest of those. It is the mean over five choices of the fifth.
func accuracy(directions [][]float64, class []int32) (share float64) {
	const trials, voters = 5, 10
	rng, angles := rand.New(rand.NewPCG(seed, 0)), make([]float64, len(class))
	for range trials {
		order := rng.Perm(len(class))
		known, unknown := order[:len(order)/5], order[len(order)/5:]
		for _, node := range unknown {
			for _, other := range known {
				angles[other] = model.AngleBetween(directions[node], directions[other])
			}
			slices.SortFunc(known, func(a, b int) int { return cmp.Compare(angles[a], angles[b]) })
			votes := make([]int, 1+slices.Max(class))
			for _, voter := range known[:voters] {
				votes[class[voter]]++
			}
			if slices.Index(votes, slices.Max(votes)) == int(class[node]) {
				share += 1 / float64(trials*len(unknown))
			}
		}
	}
	return share
}
