// Command sweep times every job on graphs of odd shapes: through the library beside a
// Python peer, and through the command line, a notebook cell, AVX2 and plain Go.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime/pprof"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/bench/sweep/job"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/gebe"
	"github.com/twomode-go/twomode/pkg/graphio"
)

var (
	sizes      = flag.String("edges", "1e3,1e7", "the sizes of the graphs")
	shapeNames = flag.String("shapes", "lopsided,hub,components,dense,names", "the shapes, or datasets")
	jobNames   = flag.String("jobs", "", "the jobs; all if empty")
	routeNames = flag.String("routes", "peer,command,cell,avx2,noasm", "what to time besides the library")
	seed       = flag.Uint64("seed", 2, "of the graphs")
	runs       = flag.Int("runs", 1, "the processes to take the best of")
	limit      = flag.Duration("limit", 2*time.Minute, "the time after which a run is stopped")
	folder     = flag.String("folder", "", "keep the graphs here, and use those that are here")
	papermill  = flag.String("papermill", ".tools/jupyter/bin/papermill", "as make setup installs it")
	bmercator  = flag.String("bmercator", "", "the path of B-Mercator, the peer of map on small graphs")
	solver     = flag.String("solver", "sklearn", "the peer of embed: sklearn, or propack, which meets our tolerance")
	profile    = flag.String("profile", "", "write a CPU profile of the last library run to this file")
)

// On a graph with more edges, only the last shape goes through the routes other than library and peer.
// It is also the only one to go through a cell, whose own cost is the same for all.
const small = 100_000

func main() {
	flag.Parse()
	if flag.NArg() > 0 {
		runOne(flag.Arg(0), flag.Arg(1))
		return
	}
	scratch := harness.Must(os.MkdirTemp("", "sweep"))
	defer func() { harness.Check(os.RemoveAll(scratch)) }()
	if *folder == "" {
		*folder = scratch
	}
	jobs := job.All
	if *jobNames != "" {
		jobs = nil
		for name := range strings.SplitSeq(*jobNames, ",") {
			jobs = append(jobs, harness.Must(job.Named(name)))
		}
	}
	shapeList, routeList := strings.Split(*shapeNames, ","), strings.Split(*routeNames, ",")
	others := slices.DeleteFunc(slices.Clone(routeList), func(r string) bool { return r == "peer" || r == "" })
	run := newRunner(scratch)

	harness.Header(slices.Concat([]string{"Edges", "Job"}, shapeList, others)...)
	for size := range strings.SplitSeq(*sizes, ",") {
		edges := int(harness.Must(strconv.ParseFloat(size, 64)))
		inputs := map[string]job.Input{}
		for _, j := range jobs {
			row, slowest := []any{size, j.Name}, make([]timing, len(others))
			for i, shape := range shapeList {
				if _, drawn := inputs[shape]; !drawn {
					inputs[shape] = prepare(shape, edges, scratch)
				}
				timed := func(route string) timing {
					t := run.time(route, j, inputs[shape], edges <= small)
					for again := 1; again < *runs && t.finished(); again++ {
						if next := run.time(route, j, inputs[shape], edges <= small); next.Seconds < t.Seconds {
							t = next
						}
					}
					log.Printf("%s %s %s %s: %v", size, j.Name, shape, route, t)
					return t
				}
				cell := timed("library")
				if cell.finished() && slices.Contains(routeList, "peer") {
					row = append(row, cell.beside(timed("peer")))
				} else {
					row = append(row, cell)
				}
				for r, route := range others {
					if edges <= small && route != "cell" || i == len(shapeList)-1 {
						slowest[r] = slower(slowest[r], timed(route))
					}
				}
			}
			for _, t := range slowest {
				row = append(row, t)
			}
			harness.Row(row...)
		}
	}
}

// runOne is the process of one library run.
func runOne(name, input string) {
	if *profile != "" {
		harness.Check(pprof.StartCPUProfile(harness.Must(os.Create(*profile))))
		defer pprof.StopCPUProfile()
	}
	job.Run(name, input, patience)
}

// prepare writes a graph and its model, unless they are there.
func prepare(shape string, edges int, scratch string) job.Input {
	ctx, stem := context.Background(), filepath.Join(*folder, fmt.Sprintf("%s-%d", shape, edges))
	in := job.Input{Edges: stem + ".tsv", Model: stem + ".npz", Scratch: scratch, Solver: *solver}
	draw, known := shapes[shape]
	if !known {
		draw = func(int, *rand.Rand) *bigraph.Graph { return harness.Must(dataset.Load(ctx, shape)).Unweighted() }
	}
	if _, err := os.Stat(in.Edges); err != nil {
		harness.Check(graphio.Save(in.Edges, func(w io.Writer, format graphio.Format) error {
			return graphio.WriteGraph(ctx, w, format, draw(edges, rand.New(rand.NewPCG(*seed, *seed))))
		}))
	}
	g, _, err := graphio.Read(ctx, in.Edges, graphio.Options{})
	harness.Check(err)
	in.Tops = job.FirstTops(g)
	if g.NumBottom() < g.NumTop() {
		in.Smaller = bigraph.Bottom
	}
	needed := regexp.MustCompile("^$|load|(^|,)rank").MatchString(*jobNames)
	if _, err := os.Stat(in.Model); err != nil && needed {
		harness.Check(harness.Must(embedding.Fit(ctx, g, gebe.GEBEP{})).Save(in.Model))
	}
	return in
}
