package main

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/recommend"
	"github.com/twomode-go/twomode/pkg/recommend/classic"
)

// wholeJob reads a network, fits and saves a model, and lists 20 items for every user.
func wholeJob(binary, network, model string) harness.Process {
	lists := filepath.Join(folder, "lists.tsv")
	return harness.Run(binary, "recommend", network, "-n", "20", "--save", model, "-o", lists)
}

// speed times the whole command, and single users from the model file that it saves.
func speed(ctx context.Context) {
	binary, model := build(), filepath.Join(folder, "model.npz")
	harness.Header("Network", "Whole job, s", "Peak MB", "Other build, s", "Faster by",
		"Load, s", "One user, median ms", "Slowest of 100, ms")
	for _, name := range []string{"dblp", "gowalla"} {
		network := "dataset:" + name + "/train"
		var other, ratio any = "", ""
		job := wholeJob(binary, network, model)
		if *old != "" {
			seconds := wholeJob(*old, network, filepath.Join(folder, "other.npz")).Seconds
			other, ratio = seconds, harness.Ratio(seconds, job.Seconds)
		}
		var r *recommend.Recommender
		loading := harness.Best(1, func() { r = harness.Must(recommend.Load(model)) })
		var milliseconds []float64
		for top := 0; top < r.Graph.NumTop(); top += r.Graph.NumTop() / 100 {
			milliseconds = append(milliseconds, 1000*harness.Best(1, func() {
				harness.Must(r.For(ctx, recommend.Options{N: 20}, r.Graph.TopNames().Name(top)))
			}))
		}
		slices.Sort(milliseconds)
		median := milliseconds[len(milliseconds)/2]
		harness.Row(name, job.Seconds, job.PeakMB, other, ratio, loading, median, slices.Max(milliseconds))
	}
}

// peers times one fit with given settings and all users' lists, beside SciPy's RP3β and NumPy's EASE.
func peers(ctx context.Context) {
	harness.Header("Network", "Method", "Ours, s", "Python, s", "Faster by")
	for _, c := range []struct {
		name   string
		method embedding.Method
	}{
		{"dblp/train", classic.Walk{Alpha: 1, Beta: 0.3}}, {"gowalla/train", classic.Walk{Alpha: 1, Beta: 0.3}},
		{"dblp/train", classic.EASE{Lambda: 100}}, {"lastfm-2k", classic.EASE{Lambda: 100}},
	} {
		g := harness.Must(dataset.Load(ctx, c.name)).Unweighted()
		ours := harness.Best(1, func() {
			scorer := harness.Must(c.method.Fit(ctx, g))
			harness.Must(embedding.TopN(ctx, scorer, g, g.TopNodes(), embedding.TopNOptions{N: 20}))
		})
		path := filepath.Join(folder, "edges.mtx")
		harness.SaveGraph(ctx, path, g)
		var theirs float64
		harness.Python(&theirs, "bench/recommend/peer.py", c.method.Name(), path)
		harness.Row(c.name, c.method.Name(), ours, theirs, harness.Ratio(theirs, ours))
	}
}
