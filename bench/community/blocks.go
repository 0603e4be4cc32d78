package main

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/community"
	"github.com/twomode-go/twomode/pkg/model"
)

// A shape is a planted network of mean degree 15.
type shape struct {
	nodes, blocks int // a side
	mixing, gamma float64
}

func (s shape) String() string {
	return fmt.Sprintf("%d a side, %d blocks, mixing %v, γ %v", s.nodes, s.blocks, s.mixing, s.gamma)
}

// sample leaves out the nodes with no edge, which no method can place.
func (s shape) sample(seed int) (g *bigraph.Graph, truth []int32) {
	law := model.ScaleFree(s.gamma, 15)
	m := model.BlockModel{N: s.nodes, M: s.nodes, Top: law, Bottom: law, Blocks: s.blocks, Mixing: s.mixing}
	network := harness.Must(m.Sample(ctx, model.Options{Seed: uint64(1000 + seed)}))
	for side, nodes := range []model.BlockNodes{network.Top, network.Bottom} {
		for node, degree := range network.Graph.Degrees(bigraph.Side(side)) {
			if degree > 0 {
				truth = append(truth, nodes.Block[node])
			}
		}
	}
	return network.Graph.Threshold(1, 1), truth
}

func fitBlocks(g *bigraph.Graph, seed int) result {
	return ours(g, 1, func(g *bigraph.Graph) (*community.Partition, error) {
		return harness.Must(community.FitBlocks(ctx, g, community.BlockOptions{Seed: uint64(seed)})).Partition, nil
	})
}

// nmi is the mean over the two sides, since graph-tool does not match their blocks.
func (r result) nmi(truth []int32, tops int) float64 {
	return (community.NMI(truth[:tops], r.Labels[:tops]) + community.NMI(truth[tops:], r.Labels[tops:])) / 2
}

func blocks([]string) {
	harness.Header("Network", "Tool", "Blocks, top and bottom", "NMI", "Seconds", "twomode is faster by")
	for _, s := range []shape{{1000, 5, 0.2, 2.5}, {2000, 20, 0.3, 3}, {4000, 60, 0.2, 2.5}} {
		for _, seed := range allSeeds() {
			g, truth := s.sample(seed)
			tops, mine := g.NumTop(), fitBlocks(g, seed)
			for i, r := range []result{mine, theirs("graph-tool", g, 1, seed, 0)} {
				counts := fmt.Sprint(distinct(r.Labels[:tops]), ", ", distinct(r.Labels[tops:]))
				tool := []string{"twomode", "graph-tool"}[i]
				harness.Row(s, tool, counts, r.nmi(truth, tops), r.Seconds, harness.Ratio(r.Seconds, mine.Seconds))
			}
		}
	}
}

func planted([]string) {
	harness.Header("γ", "Networks", "With the true number", "Least NMI", "Mean NMI", "Missed")
	for _, gamma := range []float64{3.5, 2.5, 2.1} {
		var scores []float64
		var missed []string
		for _, count := range []int{1, 2, 5, 12, 40} {
			for _, mixing := range []float64{0.05, 0.15} {
				for _, seed := range allSeeds() {
					g, truth := shape{2000, count, mixing, gamma}.sample(100*count + int(100*mixing) + 10_000*seed)
					r := fitBlocks(g, seed)
					scores = append(scores, r.nmi(truth, g.NumTop()))
					if found := distinct(r.Labels); found != count {
						missed = append(missed, fmt.Sprint(found, " for ", count))
					}
				}
			}
		}
		harness.Row(gamma, len(scores), len(scores)-len(missed), slices.Min(scores), stat.Mean(scores, nil),
			strings.Join(missed, ", "))
	}
}
