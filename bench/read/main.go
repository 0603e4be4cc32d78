// Command read times reading an edge file into a Graph beside pandas and SciPy, and
// then the same edges in the awkward forms that people save.
//
//	go run ./bench/read [-edges 10000000] [-dir FOLDER] [-peers=false] [-forms=false]
//
// Each reading is a process of its own, timed from within. Given TSV files with the
// header top, bottom and perhaps weight, it times every format and graph step on them instead:
//
//	go run ./bench/read [-only PATTERN] FILE...
//
// With -formats it times GraphML, JSON, BIOM and the other formats at a million edges, beside pandas and networkx.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/graphio"
)

var (
	edges   = flag.Int("edges", 10_000_000, "rows in the file")
	dir     = flag.String("dir", "", "keep the files in this folder, and reuse those it has")
	peers   = flag.Bool("peers", true, "compare with the Python peers")
	forms   = flag.Bool("forms", true, "time the awkward forms")
	runs    = flag.Int("runs", 3, "take the best of this many")
	only    = flag.String("only", "", "time only the jobs or formats that match this pattern")
	formats = flag.Bool("formats", false, "time the other formats")
	child   = flag.String("read", "", "read this file and print the result")
)

// A form is a way to write the rows: user, item, and the two digits of a rating.
type form struct{ name, file, header, row string }

const header, row = "user\titem\trating\n", "user_%07d\titem_%07d\t%d.%d\n"

var (
	clean   = form{"clean TSV", "clean.tsv", header, row}
	numeric = form{"numbers for names", "numeric.tsv", header, "%d\t%d\t%d.%d\n"}
	awkward = []form{
		{"every field quoted, CRLF, byte-order mark", "quoted.csv",
			"\ufeffuser,item,rating\r\n", `"user_%07d","item_%07d","%d.%d"` + "\r\n"},
		{"semicolons, decimal commas, a title", "semicolon.csv",
			"Ratings;;\nuser;item;rating\n", "user_%07d;item_%07d;%d,%d\n"},
		{"`::` and a time column", "colons.dat", "", "user_%07d::item_%07d::%d.%d::1700000000\n"},
		{"aligned with spaces, CR", "aligned.txt", "", "user_%07d   item_%07d   %d.%d\r"},
		{"tripled quotes", "tripled.csv", "user,item,rating\n", `user_%07d,"""item_%07d""",%d.%d` + "\n"},
		{"UTF-16", "utf16.txt", header, row},
		{"gzip", "clean.tsv.gz", header, row},
		{"zstd", "clean.tsv.zst", header, row},
	}
)

type result struct {
	Seconds            float64
	Top, Bottom, Edges int
	Weight             float64
	peakMB             float64
}

func main() {
	flag.Parse()
	if *child != "" {
		start := time.Now()
		g := harness.ReadGraph(context.Background(), *child, graphio.Options{})
		seconds := time.Since(start).Seconds()
		r := result{seconds, g.NumTop(), g.NumBottom(), g.NumEdges(), g.TotalWeight(), 0}
		harness.Check(json.NewEncoder(os.Stdout).Encode(r))
		return
	}
	if *dir == "" {
		*dir = harness.Must(os.MkdirTemp("", "twomode-read"))
		defer func() { harness.Check(os.RemoveAll(*dir)) }()
	}
	if *formats {
		compareFormats()
		return
	}
	if flag.NArg() > 0 {
		for _, path := range flag.Args() {
			compareJobs(path)
		}
		return
	}
	if *peers {
		comparePeers()
	}
	if *forms {
		compareForms()
	}
}

func comparePeers() {
	harness.Header("File", "Reader", "Seconds", "Peak MB", "Time / twomode's", "Memory / twomode's")
	for _, f := range []form{clean, numeric} {
		path := f.write()
		ours := read(path)
		harness.Row(f.name, "twomode", ours.Seconds, ours.peakMB, "", "")
		for _, engine := range []string{"c", "pyarrow"} {
			theirs := best(func(r *result) harness.Process {
				return harness.Python(r, "bench/read/peer.py", path, engine)
			})
			mustAgree(ours, theirs)
			harness.Row("", "pandas, "+engine+" engine", theirs.Seconds, theirs.peakMB,
				harness.Ratio(theirs.Seconds, ours.Seconds), harness.Ratio(theirs.peakMB, ours.peakMB))
		}
	}
}

func compareForms() {
	harness.Header("Form", "Seconds", "Peak MB", "Time / clean")
	base := read(clean.write())
	harness.Row(clean.name, base.Seconds, base.peakMB, "")
	for _, f := range awkward {
		ours := read(f.write())
		mustAgree(base, ours)
		harness.Row(f.name, ours.Seconds, ours.peakMB, harness.Ratio(ours.Seconds, base.Seconds))
	}
}

func mustAgree(a, b result) {
	if a.Top != b.Top || a.Bottom != b.Bottom || a.Edges != b.Edges || a.Weight != b.Weight {
		log.Fatalf("two readings differ: %+v and %+v", a, b)
	}
}

func read(path string) result {
	return best(func(r *result) harness.Process {
		process := harness.Run(harness.Must(os.Executable()), "-read", path)
		harness.Check(json.Unmarshal(process.Stdout, r))
		return process
	})
}

func best(run func(*result) harness.Process) (fastest result) {
	for i := range *runs {
		var r result
		peak := run(&r).PeakMB
		r.peakMB = peak
		if i == 0 || r.Seconds < fastest.Seconds {
			fastest = r
		}
	}
	return fastest
}

// write saves the same rows in every form: in random order, with a user for every
// 10 rows and an item for every 50, some of each far busier than others.
func (f form) write() string {
	path := filepath.Join(*dir, fmt.Sprint(*edges, "-", f.file))
	if _, err := os.Stat(path); err == nil {
		return path
	}
	harness.Check(graphio.Save(path, func(w io.Writer, _ graphio.Format) error {
		if strings.HasPrefix(f.file, "utf16") {
			w = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Writer(w)
		}
		buffered, rng := bufio.NewWriterSize(w, 1<<20), rand.New(rand.NewPCG(1, 2))
		skewed := func(n int) int {
			u := rng.Float64()
			return int(u * u * float64(n))
		}
		_, _ = buffered.WriteString(f.header)
		for range *edges {
			_, _ = fmt.Fprintf(buffered, f.row, skewed(*edges/10), skewed(*edges/50), 1+rng.IntN(4), 5*rng.IntN(2))
		}
		return buffered.Flush()
	}))
	return path
}
