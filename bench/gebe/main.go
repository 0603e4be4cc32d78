// Command gebe times GEBEᵖ at k = 128 beside scikit-learn, SciPy and MKL: the solver
// alone, the whole way from an edge file to a model file, and the top 10 for all.
//
// Its arguments are dataset names, or "generated" for an S¹×S¹ graph of 10 million edges.
package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/gebe"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/model"
)

const peer = "bench/gebe/peer.py"

// A trial is one graph, with the files that the jobs share.
type trial struct {
	name                 string
	graph                *bigraph.Graph
	edges, model, binary string
	runs                 int
	usual                string // the faster of sklearn and propack
}

func main() {
	ctx, names := context.Background(), os.Args[1:]
	if len(names) == 0 {
		names = []string{"gowalla", "pinterest-subset", "generated"}
	}
	dir := harness.Must(os.MkdirTemp("", "twomode-bench"))
	defer func() { harness.Check(os.RemoveAll(dir)) }()
	binary := filepath.Join(dir, "twomode")
	harness.Run("go", "build", "-o", binary, "./cmd/twomode")

	var trials []*trial
	harness.Header("Graph", "twomode", "scikit-learn", "PROPACK", "MKL", "Over the faster of the first two", "Over MKL")
	for _, name := range names {
		stem := filepath.Join(dir, name)
		t := &trial{name: name, edges: stem + ".tsv", model: stem + ".npz", binary: binary}
		t.prepare(ctx)
		t.solve(ctx)
		trials = append(trials, t)
	}
	harness.Header("Graph", "twomode, s", "pandas and the faster solver, s", "Ratio", "twomode, MB", "Theirs, MB")
	for _, t := range trials {
		t.embed()
	}
	harness.Header("Graph", "twomode, s", "NumPy, s", "Ratio", "Entries that agree")
	for _, t := range trials {
		if t.name != "generated" {
			t.rank(ctx)
		}
	}
}

func (t *trial) prepare(ctx context.Context) {
	var g *bigraph.Graph
	if t.name == "generated" {
		shape := model.Model{N: 500_000, M: 100_000, Beta: 1.5, MeanDegree: 20}
		shape.Top, shape.Bottom = model.ScaleFree(2.5, 20), model.ScaleFree(2.5, 100)
		g = harness.Must(shape.Sample(ctx, model.Options{Seed: 2})).Graph
		t.runs = 1
	} else {
		g = harness.Must(dataset.Load(ctx, t.name)).Unweighted()
		t.runs = 5
	}
	harness.SaveGraph(ctx, t.edges, g.Core(1))
	t.graph = harness.ReadGraph(ctx, t.edges, graphio.Options{})
}

// A solution is a solver's time, and its singular values as shares of the first.
type solution struct {
	Seconds float64
	Values  []float64
}

func (t *trial) solve(ctx context.Context) {
	var exact []float64
	harness.Python(&exact, peer, "exact", t.edges)
	cell := func(s solution) string {
		worst := 0.0
		for i, value := range exact {
			worst = max(worst, math.Abs(s.Values[i]/value-1))
		}
		return fmt.Sprintf("%.3g s (%.0e)", s.Seconds, worst)
	}
	theirs := func(solver string) (s solution) {
		harness.Python(&s, peer, "solve", t.edges, solver, strconv.Itoa(t.runs))
		return s
	}
	sklearn, propack, mkl := theirs("sklearn"), theirs("propack"), theirs("mkl")
	t.usual = "sklearn"
	if propack.Seconds < sklearn.Seconds {
		t.usual = "propack"
	}
	var ours solution
	ours.Seconds = harness.Best(t.runs, func() {
		fresh := harness.WithoutTranspose(t.graph)
		ours.Values = harness.Must(gebe.GEBEP{}.Embed(ctx, fresh)).SingularValues
	})
	harness.Row(t.name, cell(ours), cell(sklearn), cell(propack), cell(mkl),
		harness.Ratio(min(sklearn.Seconds, propack.Seconds), ours.Seconds), harness.Ratio(mkl.Seconds, ours.Seconds))
}

func (t *trial) embed() {
	t.graph = nil
	ours, theirs := harness.Process{Seconds: math.Inf(1)}, harness.Process{Seconds: math.Inf(1)}
	for range min(t.runs, 3) {
		harness.Check(os.RemoveAll(t.model))
		var seconds float64 // without Python's start-up
		run := harness.Python(&seconds, peer, "embed", t.edges, t.usual, t.model)
		theirs.Seconds, theirs.PeakMB = min(theirs.Seconds, seconds), run.PeakMB
		harness.Check(os.RemoveAll(t.model))
		run = harness.Run(t.binary, "embed", t.edges, "-o", t.model)
		ours.Seconds, ours.PeakMB = min(ours.Seconds, run.Seconds), run.PeakMB
	}
	harness.Row(t.name, ours.Seconds, theirs.Seconds, harness.Ratio(theirs.Seconds, ours.Seconds),
		ours.PeakMB, theirs.PeakMB)
}

func (t *trial) rank(ctx context.Context) {
	var theirs struct {
		Seconds float64
		Lists   [][]int
	}
	harness.Python(&theirs, peer, "rank", t.model)
	loaded := harness.Must(embedding.Load(t.model))
	var lists [][]embedding.Scored
	ours := harness.Best(1, func() {
		g := loaded.Graph
		lists = harness.Must(embedding.TopN(ctx, loaded.Scorer, g, g.TopNodes(), embedding.TopNOptions{}))
	})
	agree := 0
	for top, list := range lists {
		for _, entry := range list {
			if slices.Contains(theirs.Lists[top], entry.Node) {
				agree++
			}
		}
	}
	agreement := fmt.Sprintf("%d of %d", agree, embedding.DefaultN*len(lists))
	harness.Row(t.name, ours, theirs.Seconds, harness.Ratio(theirs.Seconds, ours), agreement)
}
