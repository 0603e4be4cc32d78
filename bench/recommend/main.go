// Command recommend measures the tuned recommender.
//
//	go run ./bench/recommend [-old BINARY] speed peers quality time scale
//
// The default is speed. The time study reads online-retail/online-retail.csv.gz, UCI's
// Online Retail as CSV, from the folder TWOMODE_DATA.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/eval"
)

var (
	old   = flag.String("old", "", "another build of twomode, to time beside this one")
	edges = flag.String("edges", "1e6,1e7", "the sizes of the scale study")
)

// folder holds this run's files.
var folder string

func main() {
	flag.Parse()
	folder = harness.Must(os.MkdirTemp("", "twomode-bench"))
	defer func() { harness.Check(os.RemoveAll(folder)) }()
	parts := map[string]func(context.Context){
		"speed": speed, "peers": peers, "quality": quality, "time": timeSplits, "scale": scale,
	}
	names := flag.Args()
	if len(names) == 0 {
		names = []string{"speed"}
	}
	for _, name := range names {
		if parts[name] == nil {
			log.Panicf("there is no part %q: use speed, peers, quality, time or scale", name)
		}
		parts[name](context.Background())
	}
}

// build returns the path of the command, built from this checkout.
func build() string {
	binary := filepath.Join(folder, "twomode")
	harness.Run("go", "build", "-o", binary, "./cmd/twomode")
	return binary
}

func cell(m eval.Metrics) string { return fmt.Sprintf("%.4f / %.4f", m.Recall, m.NDCG) }
