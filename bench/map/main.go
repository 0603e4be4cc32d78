// Command map runs `twomode map` beside B-Mercator (github.com/networkgeometry/b-mercator)
// on networks whose coordinates are known.
//
//	go run ./bench/map -bmercator path/to/bmercator
//	go run ./bench/map -bmercator path/to/bmercator FOLDER…
//	go run ./bench/map -bmercator path/to/bmercator -dim 2
//	go run ./bench/map -nodes 100000,1000000
//	go run ./bench/map -steep
//
// With no folder it draws networks whose sizes, exponents and seeds played no part in
// tuning. A folder holds edges.tsv, top.tsv (name, kappa, theta) and parameters.json
// (beta). Times are of whole processes, from the edge file to the coordinate file.
// Both programs get the largest component, as B-Mercator needs.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/notebooks/geometry/recovery"
	"github.com/twomode-go/twomode/pkg/model"
)

var (
	bmercator   = flag.String("bmercator", "", "the path of B-Mercator's program")
	nodes       = flag.String("nodes", "", "in place of the comparison, time networks with so many nodes a side")
	gammaTop    = flag.Float64("gamma-top", 2.5, "with -nodes, the exponent of the top degrees, or 0 for Poisson")
	gammaBottom = flag.Float64("gamma-bottom", 2.5, "the same at the bottom")
	beta        = flag.Float64("beta", 2, "with -nodes, the true β")
	dim         = flag.Int("dim", 1, "the dimension of the networks and of their maps")
	size        = flag.Int("size", 1000, "with -dim above 1, the nodes a side in the comparison")
	steep       = flag.Bool("steep", false, "in place of the comparison, measure β on steep circles")
	runs        = flag.Int("runs", 3, "how many timings of twomode to take the best of, in the comparison")
)

func main() {
	flag.Parse()
	if *steep {
		steepCircles()
		return
	}
	dir := harness.Must(os.MkdirTemp("", "map"))
	defer func() { harness.Check(os.RemoveAll(dir)) }()
	b := bench{twomode: filepath.Join(dir, "twomode"), stem: filepath.Join(dir, "network")}
	harness.Run("go", "build", "-o", b.twomode, "./cmd/twomode")

	if *nodes != "" {
		harness.Header("Network", "Edges", "Seconds", "CPU seconds", "Peak MB", "Error", "β found")
		for size := range strings.SplitSeq(*nodes, ",") {
			n := harness.Must(strconv.Atoi(size))
			network := draw(n, n, *gammaTop, *gammaBottom, 10, *beta, 201)
			network.write(b.stem + ".edge")
			ours := b.ours(1)
			harness.Row(network.name, network.graph.NumEdges(), ours.Seconds, ours.CPUSeconds, ours.PeakMB,
				network.angleError(ours), ours.beta)
		}
		return
	}
	harness.Header("Network", "Program", "Error", "β found", "Log-likelihood", "Seconds", "CPU seconds",
		"Error, over B-Mercator's", "Faster by", "In CPU time")
	for _, folder := range flag.Args() {
		b.compare(load(folder))
	}
	if flag.NArg() == 0 {
		for _, network := range untuned() {
			b.compare(network)
		}
	}
}

// poisson, in place of an exponent, asks for Poisson degrees.
const poisson = 0

func untuned() []planted {
	if *dim > 1 { // B-Mercator takes minutes on each
		return []planted{draw(*size, *size, 2.6, 2.6, 10, 2*float64(*dim), 110+uint64(*dim))}
	}
	return []planted{
		draw(1200, 1200, 2.4, 2.8, 10, 2.2, 101),
		draw(800, 800, 2.6, 2.6, 12, 1.4, 102),
		draw(900, 900, 2.8, 2.4, 8, 3.5, 103),
		draw(1100, 1100, 2.15, poisson, 10, 1.8, 104),
		draw(600, 1400, 2.4, poisson, 14, 2.8, 105),
		draw(900, 900, poisson, poisson, 8, 1.7, 106),
		draw(700, 700, poisson, poisson, 12, 2.6, 107),
		draw(1200, 800, 2.15, 2.25, 8, 1.9, 108),
	}
}

// A bench knows where the files of a run lie.
type bench struct{ twomode, stem string }

// A result is what a program cost, and the map that it made.
type result struct {
	harness.Process
	places   map[string]place
	beta, mu float64
}

func (b bench) compare(network planted) {
	network.write(b.stem + ".edge")
	ours := b.ours(*runs)
	row := func(name, program string, r result, ratios ...any) {
		fitted := model.Sphere{Dim: *dim, Beta: r.beta, Mu: r.mu}
		fitted.Top = nodesOf(network.graph.TopNames(), r.places)
		fitted.Bottom = nodesOf(network.graph.BottomNames(), r.places)
		likelihood := fmt.Sprintf("%.0f", recovery.LogLikelihood(network.graph, fitted.Probability))
		cells := []any{name, program, network.angleError(r), r.beta, likelihood, r.Seconds, r.CPUSeconds}
		harness.Row(append(cells, ratios...)...)
	}
	if *bmercator == "" {
		row(network.name, "twomode", ours, "needs -bmercator", "", "")
		return
	}
	theirs := b.theirs()
	row(network.name, "twomode", ours, network.angleError(ours)/network.angleError(theirs),
		harness.Ratio(theirs.Seconds, ours.Seconds), harness.Ratio(theirs.CPUSeconds, ours.CPUSeconds))
	row("", "B-Mercator", theirs, "", "", "")
}

func (b bench) ours(runs int) (r result) {
	for run := range runs {
		p := harness.Run(b.twomode, "map", b.stem+".edge", "--format", "edges",
			"--dim", strconv.Itoa(*dim), "--json", "-o", b.stem+".tsv")
		if run == 0 || p.Seconds < r.Seconds {
			r.Process = p
		}
	}
	var summary struct{ Beta, Mu float64 }
	harness.Check(json.Unmarshal(r.Stdout, &summary))
	r.beta, r.mu, r.places = summary.Beta, summary.Mu, readPlaces(1, 3, b.stem+".tsv")
	return r
}

func (b bench) theirs() (r result) {
	r.Process = harness.Run(*bmercator, "-d", strconv.Itoa(*dim), "-x", "-s", "1", "-m", b.stem+".edge")
	direction := min(1+*dim, 3) // on a sphere the radius comes before it
	r.places = readPlaces(0, direction, b.stem+".inf_coord_nodes", b.stem+".inf_coord_features")
	header := string(harness.Must(os.ReadFile(b.stem + ".inf_coord_nodes")))
	for name, value := range map[string]*float64{"bipartite_beta:": &r.beta, "bipartite_mu:": &r.mu} {
		_, rest, _ := strings.Cut(header, name)
		harness.Must(fmt.Sscan(rest, value))
	}
	return r
}
