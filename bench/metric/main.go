// Command metric times P(m), clustering and projection beside SciPy, MKL, networkx
// and igraph, on one thread, and checks that all give the same answers.
//
//	go run ./bench/metric [-networks sfsf,condmat] [-jobs common,clustering,project] [-peers scipy,mkl,igraph]
//
// Each side runs in a process of its own, which loads the same compressed rows.
// The time leaves that out; the peak memory is the whole process's.
package main

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/metric"
	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/projection"
)

var (
	networks = flag.String("networks", "sfsf", "sfsf, sfps, or names of datasets")
	nodes    = flag.Int("nodes", 100_000, "the nodes on each side of a generated network")
	jobList  = flag.String("jobs", "common,clustering,project", "what to time")
	peerList = flag.String("peers", "scipy,mkl,igraph", "any of scipy, mkl, igraph and networkx")
	threads  = flag.Int("threads", 1, "for twomode and MKL; the other peers can use only one")
	file     = flag.String("file", "", "run one of our jobs on this saved graph, and print JSON")
)

// A result holds numbers that every tool must agree on.
type result struct {
	Seconds float64
	Answer  []float64
}

var ctx = context.Background()

var jobs = map[string]struct {
	peers []string
	run   func(g *bigraph.Graph) []float64
}{
	"common": {[]string{"scipy", "mkl"}, func(g *bigraph.Graph) []float64 {
		d := harness.Must(metric.CommonNeighbors(ctx, g, metric.Options{Budget: math.Inf(1)})).AtLeast(1)
		return []float64{float64(d.Total()), (d.Dispersion() + d.Mean()) * d.Mean()}
	}},
	"clustering": {[]string{"scipy", "mkl", "networkx"}, func(g *bigraph.Graph) []float64 {
		return []float64{harness.Must(metric.Clustering(ctx, g, metric.Options{Budget: math.Inf(1)})).Top.Mean}
	}},
	"project": {[]string{"igraph", "scipy", "mkl", "networkx"}, func(g *bigraph.Graph) []float64 {
		rows := harness.Must(harness.Must(projection.New(ctx, g, projection.Options{})).Collect(ctx))
		return []float64{float64(len(rows.Targets))}
	}},
	"stream": {nil, func(g *bigraph.Graph) []float64 {
		p := harness.Must(projection.New(ctx, g, projection.Options{}))
		return []float64{float64(harness.Must(p.Each(ctx, func(_, _ int, _ float64) error { return nil })))}
	}},
}

func main() {
	flag.Parse()
	if *file != "" {
		runOurs()
		return
	}
	dir := harness.Must(os.MkdirTemp("", "twomode-bench"))
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "graph")
	harness.Header("Network", "Job", "Tool", "Seconds", "Peak MB", "Our speed", "Our memory saving")
	for name := range strings.SplitSeq(*networks, ",") {
		harness.SaveRows(path, network(name))
		for job := range strings.SplitSeq(*jobList, ",") {
			compare(name, job, path)
		}
	}
}

func compare(network, job, path string) {
	if _, found := jobs[job]; !found {
		harness.Check(fmt.Errorf("there is no job %q", job))
	}
	run := func(job string) (r result, p harness.Process) {
		p = harness.Run(harness.Must(os.Executable()), "-file", path, "-jobs", job, "-threads", fmt.Sprint(*threads))
		harness.Check(json.Unmarshal(p.Stdout, &r))
		harness.Row(network, job, "twomode", r.Seconds, p.PeakMB, "", "")
		return r, p
	}
	ours, process := run(job)
	if job == "project" {
		run("stream")
	}
	for _, peer := range jobs[job].peers {
		if !slices.Contains(strings.Split(*peerList, ","), peer) {
			continue
		}
		var theirs result
		p := harness.Python(&theirs, "bench/metric/peer.py", path, job, peer, fmt.Sprint(*threads))
		if !slices.EqualFunc(ours.Answer, theirs.Answer, func(a, b float64) bool { return math.Abs(a-b) <= 1e-9*b }) {
			harness.Check(fmt.Errorf("%s on %s: we find %v, and %s finds %v",
				job, network, ours.Answer, peer, theirs.Answer))
		}
		harness.Row(network, job, peer, theirs.Seconds, p.PeakMB,
			harness.Ratio(theirs.Seconds, ours.Seconds), harness.Ratio(p.PeakMB, process.PeakMB))
	}
}

func network(name string) *bigraph.Graph {
	m := model.Model{N: *nodes, M: *nodes, Beta: 2}
	switch name {
	case "sfsf":
		m.Top, m.Bottom = model.ScaleFree(2.5, 10), model.ScaleFree(2.5, 10)
	case "sfps":
		m.Top, m.Bottom = model.ScaleFree(2.1, 11), model.Constant(11)
	default:
		return harness.Must(dataset.Load(ctx, name))
	}
	return harness.Must(m.Sample(ctx, model.Options{Seed: 1})).Graph
}

// load reads what harness.SaveRows wrote.
func load(path string) *bigraph.Graph {
	f := harness.Must(os.Open(path))
	defer f.Close()
	var sizes [3]int64
	harness.Check(binary.Read(f, binary.NativeEndian, &sizes))
	rows := bigraph.Rows{Offsets: make([]int64, sizes[0]+1), Neighbors: make([]int32, sizes[2])}
	harness.Check(binary.Read(f, binary.NativeEndian, rows.Offsets))
	harness.Check(binary.Read(f, binary.NativeEndian, rows.Neighbors))
	tops, bottoms := bigraph.Numbered("t", int(sizes[0])), bigraph.Numbered("b", int(sizes[1]))
	return harness.Must(bigraph.FromRows(tops, bottoms, rows))
}

func runOurs() {
	runtime.GOMAXPROCS(*threads)
	g := load(*file)
	var r result
	r.Seconds = harness.Best(1, func() { r.Answer = jobs[*jobList].run(g) }) // the transpose is built in here
	harness.Check(json.NewEncoder(os.Stdout).Encode(r))
}
