// Command centrality times the centralities beside igraph, scikit-network and networkx, and says how far
// the answers differ.
//
//	go run ./bench/centrality [-networks dblp] [-measures pagerank,hits] [-peers igraph,sknetwork] [-sknetwork PYTHON]
//
// Times are processor seconds on one thread.
// Every tool gets the largest component without weights, already in its own form. The difference is the
// largest over all nodes, as a share of the highest score, once each side's scores sum to 1.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/metric/centrality"
)

var (
	networks    = flag.String("networks", "dblp", "names of datasets")
	measureList = flag.String("measures", "birank,pagerank,hits,closeness,betweenness", "what to time")
	peerList    = flag.String("peers", "igraph,sknetwork", "any of igraph, sknetwork and networkx")
	skPython    = flag.String("sknetwork", "", "a Python that has scikit-network, if $PYTHON does not")
	runs        = flag.Int("runs", 3, "how often to run a job, to take the best time")
)

var (
	ctx   = context.Background()
	exact = centrality.PathOptions{Sources: math.MaxInt}
)

func score(measure string, g *bigraph.Graph) (centrality.Scores, error) {
	switch measure {
	case "birank":
		return centrality.BiRank(ctx, g, centrality.RankOptions{})
	case "pagerank":
		return centrality.PageRank(ctx, g, centrality.RankOptions{})
	case "hits":
		return centrality.HITS(ctx, g)
	case "closeness":
		return centrality.Closeness(ctx, g, exact)
	case "betweenness":
		return centrality.Betweenness(ctx, g, exact)
	}
	return centrality.Scores{}, fmt.Errorf("there is no measure %q", measure)
}

func main() {
	flag.Parse()
	dir := harness.Must(os.MkdirTemp("", "twomode-bench"))
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "graph")
	harness.Header("Network", "Measure", "Our seconds", "Peer", "Its seconds", "Our speed", "Difference",
		"Ours by the clock, on all threads")
	for name := range strings.SplitSeq(*networks, ",") {
		g := harness.Must(dataset.Load(ctx, name)).Unweighted()
		g = g.Subgraph(g.Components().Members(0))
		g.Transpose()
		harness.SaveRows(path, g)
		for measure := range strings.SplitSeq(*measureList, ",") {
			var scores centrality.Scores
			seconds := harness.BestOnOneThread(*runs, func() { scores = harness.Must(score(measure, g)) })
			clock := harness.Best(*runs, func() { harness.Must(score(measure, g)) })
			for peer := range strings.SplitSeq(*peerList, ",") {
				theirs := runPeer(peer, measure, path)
				if theirs.Top == nil {
					continue // the peer lacks this measure
				}
				worst := max(difference(scores.Top, theirs.Top), difference(scores.Bottom, theirs.Bottom))
				harness.Row(name, measure, seconds, peer, theirs.Seconds, harness.Ratio(theirs.Seconds, seconds),
					fmt.Sprintf("%.0e", worst), clock)
			}
		}
	}
}

type peerResult struct {
	Seconds     float64
	Top, Bottom []float64
}

func runPeer(peer, measure, path string) (result peerResult) {
	script := harness.Script("bench/centrality/peer.py", path, peer, measure, fmt.Sprint(*runs))
	script.Env = []string{"OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1"}
	if peer == "sknetwork" && *skPython != "" {
		script.Path = *skPython
	}
	harness.Check(json.Unmarshal(harness.Must(script.Run(ctx)).Stdout, &result))
	return result
}

func difference(ours, theirs []float64) float64 {
	ours = slices.Clone(ours)
	floats.Scale(1/floats.Sum(ours), ours)
	floats.Scale(1/floats.Sum(theirs), theirs)
	return floats.Distance(ours, theirs, math.Inf(1)) / floats.Max(ours)
}
