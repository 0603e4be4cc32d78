// Command recommend times the tuned recommender on Gowalla's training edges: the whole
// command for all users, and single users from the model file that it saves.
package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/recommend"
)

func main() {
	ctx, dir := context.Background(), harness.Must(os.MkdirTemp("", "twomode-bench"))
	defer func() { harness.Check(os.RemoveAll(dir)) }()
	binary, model := filepath.Join(dir, "twomode"), filepath.Join(dir, "model.npz")
	harness.Run("go", "build", "-o", binary, "./cmd/twomode")
	all := harness.Run(binary, "recommend", "dataset:gowalla/train", "-n", "20", "--save", model, "-o", filepath.Join(dir, "lists.tsv"))

	var r *recommend.Recommender
	loading := harness.Best(1, func() { r = harness.Must(recommend.Load(model)) })
	var milliseconds []float64
	for top := 0; top < r.Graph.NumTop(); top += 300 {
		milliseconds = append(milliseconds, 1000*harness.Best(1, func() {
			harness.Must(r.For(ctx, recommend.Options{N: 20}, r.Graph.TopNames().Name(top)))
		}))
	}
	slices.Sort(milliseconds)

	harness.Header("Read, tune, fit, save and list 20 for all, s", "Peak MB", "Load the model, s", "One user, median ms", "Slowest of 100, ms")
	harness.Row(all.Seconds, all.PeakMB, loading, milliseconds[len(milliseconds)/2], slices.Max(milliseconds))
}
