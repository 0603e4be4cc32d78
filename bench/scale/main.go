// Command scale generates networks of the shapes of GEBE's largest, and times
// twomode convert and twomode embed on them, as one process or under mpirun.
//
//	go run ./bench/scale -shapes MAG/110,Netflix
//
// NAME/N has 1/N of the nodes and edges. MAG needs 33 GB of disk and 18 GB of memory.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"io"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/notebooks/gebe/study"
	"github.com/twomode-go/twomode/pkg/safefile"
)

var (
	names   = flag.String("shapes", "MAG/1100,MAG/110,MAG/11,Netflix", "the networks: MAG, Netflix or Orkut, or NAME/N")
	steps   = flag.String("steps", "generate,convert,embed", "some of generate, convert, embed and ranks")
	folder  = flag.String("dir", "", "a folder that keeps the files, for later steps; by default they are removed")
	program = flag.String("twomode", "", "the program; by default it is built")
	results = flag.String("results", "", "a JSON file whose rows to update, such as notebooks/gebe/study/scale.json")
	mpirun  = flag.String("mpirun", "mpirun", "the command that starts ranks, with any flags")
)

func main() {
	flag.Parse()
	if *folder == "" {
		*folder = harness.Must(os.MkdirTemp("", "twomode-scale-"))
		defer func() { harness.Check(os.RemoveAll(*folder)) }()
	}
	if *program == "" {
		*program = filepath.Join(*folder, "twomode")
		tags := ""
		if wanted("ranks") {
			tags = "mpi"
		}
		harness.Run("go", "build", "-tags", tags, "-o", *program, "./cmd/twomode")
	}
	var rows []study.LargeRun
	if text, err := os.ReadFile(*results); err == nil {
		harness.Check(json.Unmarshal(text, &rows))
	}
	for name := range strings.SplitSeq(*names, ",") {
		at := slices.IndexFunc(rows, func(r study.LargeRun) bool { return r.Shape == name })
		if at < 0 {
			at, rows = len(rows), append(rows, study.LargeRun{Shape: name})
		}
		measure(&rows[at], shapeNamed(name))
	}
	slices.SortStableFunc(rows, func(a, b study.LargeRun) int { return cmp.Compare(a.Edges, b.Edges) })
	if !wanted("convert") && !wanted("embed") {
		return
	}
	harness.Header("Shape", "Edges", "Convert, s", "GB", "Open, s", "Solver, s", "Steps", "A step, s", "Embed, s", "GB")
	for _, r := range rows {
		harness.Row(r.Shape, r.Edges, r.ConvertSeconds, r.ConvertGB,
			r.OpenSeconds, r.SolverSeconds, r.Steps, r.StepSeconds, r.Seconds, r.PeakGB)
	}
	if *results != "" {
		harness.Check(os.WriteFile(*results, append(harness.Must(json.MarshalIndent(rows, "", " ")), '\n'), 0o600))
	}
}

func wanted(step string) bool { return slices.Contains(strings.Split(*steps, ","), step) }

func shapeNamed(name string) shape {
	base, divisor, _ := strings.Cut(name, "/")
	at := slices.IndexFunc(shapes, func(s shape) bool { return s.name == base })
	if at < 0 {
		log.Fatalf("there is no shape %q: use MAG, Netflix or Orkut", base)
	}
	return shapes[at].shrunk(harness.Must(strconv.Atoi(cmp.Or(divisor, "1"))))
}

func measure(r *study.LargeRun, s shape) {
	stem := filepath.Join(*folder, strings.ReplaceAll(r.Shape, "/", "-"))
	text, binary, model := stem+".tsv", stem+".bigraph", stem+".npz"
	if wanted("generate") {
		write := func(w io.Writer) error { return newGenerator(s).write(context.Background(), w) }
		harness.Check(safefile.Write(text, write))
	}
	if wanted("convert") {
		p := harness.Run(*program, "convert", text, "-o", binary)
		r.ConvertSeconds, r.ConvertGB = p.Seconds, gigabytes(p)
		harness.Check(os.Remove(text))
	}
	if wanted("embed") {
		record(r, harness.Run(*program, "embed", binary, "-o", model))
		harness.Check(os.Remove(model))
	}
	if wanted("ranks") {
		harness.Header(r.Shape+": one-thread ranks", "Solver, s", "Steps", "A step, s", "Embed, s", "Largest rank, GB")
		for _, ranks := range []string{"1", "2"} {
			command := append(strings.Fields(*mpirun), "-x", "GOMAXPROCS=1", "-n", ranks)
			command = append(command, *program, "embed", binary, "-o", model)
			var run study.LargeRun
			record(&run, harness.Run(command[0], command[1:]...))
			harness.Row(ranks, run.SolverSeconds, run.Steps, run.StepSeconds, run.Seconds, run.PeakGB)
			harness.Check(os.Remove(model))
		}
	}
}

func gigabytes(p harness.Process) float64 { return p.PeakMB * (1 << 20) / 1e9 }

// record takes the solver's time to be all that passes between embed's two notes.
func record(r *study.LargeRun, p harness.Process) {
	note := func(pattern string) (seconds float64, numbers []int) {
		for _, note := range p.Notes {
			if match := regexp.MustCompile(pattern).FindStringSubmatch(note.Text); match != nil {
				for _, number := range match[1:] {
					numbers = append(numbers, harness.Must(strconv.Atoi(number)))
				}
				return note.Seconds, numbers
			}
		}
		log.Fatalf("twomode did not say %q, but %v", pattern, p.Notes)
		return 0, nil
	}
	opened, size := note(`(\d+) top nodes, (\d+) bottom nodes, (\d+) edges`)
	solved, steps := note(`after (\d+) block products(?:;|\n)`) // and not "short of the tolerance"
	r.Top, r.Bottom, r.Edges, r.Steps = size[0], size[1], size[2], steps[0]
	r.OpenSeconds, r.SolverSeconds, r.Seconds, r.PeakGB = opened, solved-opened, p.Seconds, gigabytes(p)
	r.StepSeconds = r.SolverSeconds / float64(r.Steps)
}
