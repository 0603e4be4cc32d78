// Command similar measures the lists of package similar: how well one item of a held-out
// user finds that user's others, beside cosine item-kNN, and how long the lists take.
//
//	go run ./bench/similar quality speed
//
// The default is speed. Quality reads online-retail/online-retail.csv.gz, UCI's Online Retail as CSV,
// from the folder TWOMODE_DATA.
package main

import (
	"context"
	"flag"
	"log"
	"slices"

	"github.com/twomode-go/twomode/bench/internal/harness"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/similar"
)

var seed = flag.Uint64("seed", 1, "chooses the held-out users; the settings were chosen with 0")

const listLength = 10

func main() {
	flag.Parse()
	parts := flag.Args()
	if len(parts) == 0 {
		parts = []string{"speed"}
	}
	for _, name := range parts {
		part, known := map[string]func(context.Context){"quality": quality, "speed": speed}[name]
		if !known {
			log.Fatalf("there is no part %q: use quality or speed", name)
		}
		part(context.Background())
	}
}

// speed times all items' lists beside SciPy's cosine item-kNN, and single lists.
func speed(ctx context.Context) {
	harness.Header("Network", "All items, s", "SciPy, s", "Faster by", "First list, ms", "Slowest later list, ms")
	for _, name := range []string{"gowalla", "yelp", "lastfm-2k"} {
		g := harness.Must(dataset.Load(ctx, name))
		items := g.Transpose().TopNodes()
		ask := func(index *similar.Index, nodes ...int32) { harness.Must(index.Lists(ctx, nodes, similar.Options{})) }
		all := harness.Best(2, func() { ask(similar.NewIndex(g, bigraph.Bottom), items...) })

		index := similar.NewIndex(g, bigraph.Bottom)
		var times []float64
		for i := 0; i < len(items); i += len(items) / 100 {
			times = append(times, 1000*harness.Best(1, func() { ask(index, items[i]) }))
		}
		peer := scipySeconds(ctx, g)
		harness.Row(name, all, peer, harness.Ratio(peer, all), times[0], slices.Max(times[1:]))
	}
}
