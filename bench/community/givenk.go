package main

import (
	"fmt"
	"math/bits"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/community"
)

// givenK compares the clusters of the top nodes with their known classes, on one thread.
func givenK(names []string) {
	harness.Header("Network", "Tool", "Accuracy", "NMI", "Seconds")
	for _, name := range names {
		g, classes, k := harness.ReadClassified(ctx, filepath.Join(os.Getenv("TWOMODE_DATA"), name))
		g = g.Unweighted()
		for _, tool := range []string{"twomode", "HOPE"} {
			var accuracies, nmis, seconds []float64
			for _, seed := range allSeeds() {
				var r result
				if tool == "HOPE" {
					r = theirs(tool, g, 1, seed, k)
				} else {
					r = ours(g, 1, func(g *bigraph.Graph) (*community.Partition, error) {
						return community.Spectral(ctx, g, community.SpectralOptions{K: k, Seed: uint64(seed)})
					})
				}
				clusters := r.Labels[:g.NumTop()]
				accuracies = append(accuracies, accuracy(classes, clusters, k))
				nmis, seconds = append(nmis, community.NMI(classes, clusters)), append(seconds, r.Seconds)
			}
			mean, sd := stat.MeanStdDev(accuracies, nil)
			harness.Row(name, tool, fmt.Sprintf("%.3f ± %.3f", mean, sd), stat.Mean(nmis, nil), slices.Min(seconds))
		}
	}
}

// accuracy is the share of nodes that are right under the best matching of clusters to classes.
func accuracy(classes, clusters []int32, k int) float64 {
	counts := make([]int, k*k)
	for node, class := range classes {
		counts[int(class)*k+int(clusters[node])]++
	}
	// best[set] matches the first classes to a set of as many clusters.
	best := make([]int, 1<<k)
	for set := 1; set < len(best); set++ {
		class := bits.OnesCount(uint(set)) - 1
		for cluster := range k {
			if rest := set &^ (1 << cluster); rest != set {
				best[set] = max(best[set], best[rest]+counts[class*k+cluster])
			}
		}
	}
	return float64(best[len(best)-1]) / float64(len(classes))
}
