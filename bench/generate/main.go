// Command generate times the S¹×S¹ sampler beside genhrg of girgs
// (github.com/chistopher/girgs), which samples the one-mode model of the same family.
//
//	go run ./bench/generate -genhrg path/to/genhrg
//
// Both draw coordinates and edges in memory, and write no file. Ours also tunes μ,
// names the nodes and sorts the edges into rows, where genhrg leaves a list.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"time"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/model"
)

const meanDegree = 10

var (
	genhrg = flag.String("genhrg", "", "the path of girgs' genhrg")
	nodes  = flag.Int("nodes", 1_000_000, "the nodes of each side, and of genhrg's one")
	runs   = flag.Int("runs", 3, "how many timings to take the best of")
)

func main() {
	flag.Parse()
	harness.Header("γ", "β", "Threads", "twomode, ns an edge", "genhrg, ns an edge", "Faster by")
	allThreads := slices.Compact([]int{1, runtime.GOMAXPROCS(0)})
	for _, shape := range []struct{ gamma, beta float64 }{{2.5, 2}, {2.1, 1.1}, {3, 10}} {
		for _, threads := range allThreads {
			ours, theirs := math.Inf(1), math.Inf(1)
			for seed := range *runs {
				ours = min(ours, timeOurs(shape.gamma, shape.beta, threads, seed))
				if *genhrg != "" {
					theirs = min(theirs, timeTheirs(shape.gamma, shape.beta, threads, seed))
				}
			}
			if *genhrg == "" {
				harness.Row(shape.gamma, shape.beta, threads, ours, "needs -genhrg", "")
				continue
			}
			harness.Row(shape.gamma, shape.beta, threads, ours, theirs, harness.Ratio(theirs, ours))
		}
	}
}

// timeOurs returns the nanoseconds an edge.
func timeOurs(gamma, beta float64, threads, seed int) float64 {
	runtime.GOMAXPROCS(threads)
	debug.FreeOSMemory() // pay for fresh pages, as the peer's new process does
	law := model.ScaleFree(gamma, meanDegree)
	m := model.Model{N: *nodes, M: *nodes, Top: law, Bottom: law, Beta: beta, MeanDegree: meanDegree}
	start := time.Now()
	network := harness.Must(m.Sample(context.Background(), model.Options{Seed: uint64(seed)}))
	return float64(time.Since(start)) / float64(network.Graph.NumEdges())
}

var (
	stageTime = regexp.MustCompile(`done in (\d+)ms`)
	gotDegree = regexp.MustCompile(`avg deg = (\S+)`)
)

// timeTheirs returns the nanoseconds an edge, by genhrg's own clock. Its default
// radius misses the degree by far when γ is near 2, so the degree asked for is
// corrected once: sparser graphs cost it more an edge.
func timeTheirs(gamma, beta float64, threads, seed int) float64 {
	run := func(degree float64) (nanoseconds, got float64) {
		out := harness.Run(*genhrg, "-n", strconv.Itoa(*nodes),
			"-alpha", fmt.Sprint((gamma-1)/2), "-t", fmt.Sprint(1/beta),
			"-deg", fmt.Sprint(degree), "-threads", strconv.Itoa(threads), "-sseed", strconv.Itoa(seed)).Stdout
		degrees := gotDegree.FindSubmatch(out)
		if degrees == nil {
			log.Fatalf("genhrg printed no mean degree:\n%s", out)
		}
		for _, stage := range stageTime.FindAllSubmatch(out, -1) {
			nanoseconds += 1e6 * harness.Must(strconv.ParseFloat(string(stage[1]), 64))
		}
		return nanoseconds, harness.Must(strconv.ParseFloat(string(degrees[1]), 64))
	}
	nanoseconds, degree := run(meanDegree)
	if degree < 0.9*meanDegree {
		nanoseconds, degree = run(meanDegree * meanDegree / degree)
	}
	return nanoseconds / (degree * float64(*nodes) / 2)
}
