package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/graphio"
)

// A job returns a count of edges or components, which its twin in jobs.py must match.
type job struct {
	name, peer string
	run        func() int
}

// The largest graphs that are also timed as a dense matrix, and as a workbook.
const (
	maxMatrixCells = 1e8
	maxXLSXEdges   = 200_000
)

// jobsOn lists the jobs on the graph in a file. Other formats are read as the peers wrote them.
func jobsOn(path, folder string) []job {
	ctx := context.Background()
	g := harness.ReadGraph(ctx, path, graphio.Options{})
	read := func(name string, format graphio.Format) func() int {
		file := filepath.Join(folder, name)
		return func() int { return harness.ReadGraph(ctx, file, graphio.Options{Format: format}).NumEdges() }
	}
	write := func(name string) func() int {
		return func() int {
			file := harness.Must(os.Create(filepath.Join(folder, name)))
			harness.Check(graphio.WriteGraph(ctx, file, graphio.FormatOf(name), g))
			return harness.Must(g.NumEdges(), file.Close())
		}
	}
	bottoms := g.Transpose().TopNodes()
	jobs := []job{
		{"read TSV", "pandas, pyarrow engine", func() int {
			return harness.ReadGraph(ctx, path, graphio.Options{}).NumEdges()
		}},
		{"write TSV", "pyarrow", write("ours.tsv")},
		{"write Parquet", "pyarrow", write("ours.parquet")},
		{"read Parquet", "pyarrow", read("peer.parquet", "")},
		{"write MatrixMarket", "SciPy", write("ours.mtx")},
		{"read MatrixMarket", "SciPy", read("peer.mtx", "")},
		{"read npz", "SciPy", read("peer.npz", "")},
		{"transpose", "SciPy", func() int { return harness.WithoutTranspose(g).Transpose().NumEdges() }},
		{"components", "SciPy", func() int { return g.Components().Len() }},
		{"3-core", "igraph", func() int { return harness.WithoutTranspose(g).Core(3).NumEdges() }},
		{"threshold", "SciPy", func() int { return g.Threshold(3, 3).NumEdges() }},
		{"least weight", "SciPy", func() int {
			heavy, _, err := graphio.Refine(ctx, g, graphio.Options{MinWeight: 3})
			return harness.Must(heavy, err).NumEdges()
		}},
		{"split", "NumPy", func() int {
			_, held := g.Split(0.2, 1)
			return held.NumEdges()
		}},
		{"permute", "SciPy", func() int {
			order := g.TopNodes()
			slices.Reverse(order)
			return g.Subgraph(order, bottoms).NumEdges()
		}},
	}
	if !g.Weighted() {
		jobs = slices.DeleteFunc(jobs, func(j job) bool { return j.name == "least weight" })
	}
	if float64(g.NumTop())*float64(g.NumBottom()) <= maxMatrixCells {
		jobs = append(jobs, job{"read matrix", "pandas", read("peer.csv", graphio.Matrix)})
	}
	if g.NumEdges() <= maxXLSXEdges {
		jobs = append(jobs, job{"write XLSX", "pandas", write("ours.xlsx")})
		jobs = append(jobs, job{"read XLSX", "pandas", read("peer.xlsx", "")})
	}
	return jobs
}

func compareJobs(path string) {
	folder := filepath.Join(*dir, filepath.Base(path)+"-files")
	harness.Check(os.MkdirAll(folder, 0o755))
	wanted := harness.Must(regexp.Compile(*only))
	jobs := slices.DeleteFunc(jobsOn(path, folder), func(j job) bool { return !wanted.MatchString(j.name) })
	var theirs map[string]struct {
		Seconds float64
		Count   int
	}
	if *peers {
		args := []string{path, folder, fmt.Sprint(*runs)}
		for _, j := range jobs {
			args = append(args, j.name)
		}
		harness.Python(&theirs, "bench/read/jobs.py", args...)
	}
	harness.Header(filepath.Base(path), "twomode, ms", "Peer", "Peer, ms", "Ratio")
	for _, j := range jobs {
		var count int
		seconds := harness.Best(*runs, func() { count = j.run() })
		peer := theirs[j.name]
		if *peers && count != peer.Count {
			log.Fatalf("%s: twomode counts %d, and %s %d", j.name, count, j.peer, peer.Count)
		}
		harness.Row(j.name, 1000*seconds, j.peer, 1000*peer.Seconds, harness.Ratio(peer.Seconds, seconds))
	}
}
