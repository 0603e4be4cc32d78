// Command ecology times an index and its 999 randomized webs beside R's vegan and bipartite,
// and sets the results side by side.
//
//	go run ./bench/ecology [-indices nodf,weighted_nodf,h2] [-samples 999] WEB.csv...
//
// Each file is a matrix with row names. $RSCRIPT names an Rscript that has both packages.
// Times are processor seconds on one thread.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/metric/ecology"
)

var (
	indexList = flag.String("indices", "nodf,weighted_nodf,h2", "what to time")
	samples   = flag.Int("samples", 999, "the randomized webs")
)

func main() {
	flag.Parse()
	ctx := context.Background()
	harness.Header("Web", "Index", "Our seconds", "R's seconds", "Our speed", "Our value, null mean ± sd", "R's")
	for _, path := range flag.Args() {
		web := harness.ReadGraph(ctx, path, graphio.Options{Format: graphio.Matrix})
		for name := range strings.SplitSeq(*indexList, ",") {
			var ours ecology.Index
			options := ecology.Options{Index: []string{name}, Samples: *samples}
			seconds := harness.BestOnOneThread(3, func() { ours = harness.Must(ecology.Indices(ctx, web, options))[0] })
			rscript := cmp.Or(os.Getenv("RSCRIPT"), "Rscript")
			r := harness.Run(rscript, "bench/ecology/peer.R", path, name, fmt.Sprint(*samples))
			var theirs, value, mean, sd float64
			harness.Must(fmt.Sscan(string(r.Stdout), &theirs, &value, &mean, &sd))
			const result = "%.4g, %.4g ± %.2g"
			harness.Row(filepath.Base(path), name, seconds, theirs, harness.Ratio(theirs, seconds),
				fmt.Sprintf(result, ours.Observed, ours.Mean, ours.SD), fmt.Sprintf(result, value, mean, sd))
		}
	}
}
