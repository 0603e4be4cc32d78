package main

import (
	"cmp"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/community"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/model"
)

func leiden(g *bigraph.Graph, threads, seed int) result {
	return ours(g, threads, func(g *bigraph.Graph) (*community.Partition, error) {
		return community.Leiden(ctx, g, community.LeidenOptions{Seed: uint64(seed)})
	})
}

func (r result) modularity(g *bigraph.Graph) float64 {
	return harness.Must(community.Modularity(g, r.Labels[:g.NumTop()], r.Labels[g.NumTop():]))
}

// modularity gives each tool's least time and its range of Barber's Q. Two of the peers have one thread only.
func modularity(names []string) {
	harness.Header("Network", "Threads", "Tool", "Seconds", "Barber's Q", "twomode is faster by")
	for _, name := range names {
		g := harness.Must(dataset.Load(ctx, name)).Unweighted()
		for _, threads := range slices.Compact([]int{1, runtime.GOMAXPROCS(0)}) {
			tools := []string{"twomode", "NetworKit"}
			if threads == 1 {
				tools = append(tools, "igraph", "scikit-network")
			}
			var ourSeconds float64
			for _, tool := range tools {
				var seconds, qs []float64
				for _, seed := range allSeeds() {
					var r result
					if tool == "twomode" {
						r = leiden(g, threads, seed)
					} else {
						r = theirs(tool, g, threads, seed, 0)
					}
					seconds, qs = append(seconds, r.Seconds), append(qs, r.modularity(g))
				}
				least := slices.Min(seconds)
				ourSeconds = cmp.Or(ourSeconds, least)
				span := fmt.Sprintf("%.4f to %.4f", slices.Min(qs), slices.Max(qs))
				harness.Row(name, threads, tool, least, span, harness.Ratio(least, ourSeconds))
			}
		}
	}
}

// webs reads a table whose columns are a web, Bin or Qua, and then three of which the first and last are a best Q.
func webs([]string) {
	dir := filepath.Join(os.Getenv("TWOMODE_DATA"), "pollination-webs")
	table := string(harness.Must(os.ReadFile(filepath.Join(dir, "reference", "modularity.tsv"))))
	const rounding = 1e-6
	harness.Header("Seed", "Cases", "Below the best known Q", "Above it", "Longest, seconds on one thread")
	for _, seed := range allSeeds() {
		cases := strings.Split(strings.TrimSpace(table), "\n")[1:]
		below, above, longest := 0, 0, 0.0
		for _, row := range cases {
			fields := strings.Fields(row)
			g := harness.ReadGraph(ctx, filepath.Join(dir, fields[0]+".csv"), graphio.Options{Format: "matrix"})
			if fields[1] == "Bin" {
				g = g.Unweighted()
			}
			published := harness.Must(strconv.ParseFloat(fields[2], 64))
			best := max(published, harness.Must(strconv.ParseFloat(fields[4], 64)))
			r := leiden(g, 1, seed)
			longest = max(longest, r.Seconds)
			if q := r.modularity(g); q < best-rounding {
				below++
			} else if q > best+rounding {
				above++
			}
		}
		harness.Row(seed, len(cases), below, above, longest)
	}
}

// large plants 1,000 blocks in a network whose nodes are numbered at random, which is the worst case for the cache.
func large(args []string) {
	edges := 100_000_000
	if len(args) > 0 {
		edges = harness.Must(strconv.Atoi(args[0]))
	}
	m := model.BlockModel{
		N: edges / 25, Top: model.ScaleFreeUpTo(2.5, 25, 2000),
		M: edges / 50, Bottom: model.ScaleFreeUpTo(2.5, 50, 4000),
		Blocks: 1000, Mixing: 0.3,
	}
	network := harness.Must(m.Sample(ctx, model.Options{}))
	g, truth := network.Graph, result{Labels: slices.Concat(network.Top.Block, network.Bottom.Block)}
	log.Print("generated ", g)
	r := leiden(g, runtime.GOMAXPROCS(0), 0)
	harness.Header("Network", "Seconds", "Q", "Q of the planted blocks", "Communities")
	harness.Row(g, r.Seconds, r.modularity(g), truth.modularity(g), distinct(r.Labels))
}
