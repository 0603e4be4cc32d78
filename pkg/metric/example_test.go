package metric_test

import (
	"context"
	"fmt"
	"log"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/metric"
)

// languages joins countries, on top, to the languages spoken in them.
func languages() *bigraph.Graph {
	g, err := dataset.Load(context.Background(), "languages")
	if err != nil {
		log.Fatal(err)
	}
	return g
}

func ExampleCommonNeighbors() {
	d, err := metric.CommonNeighbors(context.Background(), languages(), metric.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range d[:3] {
		fmt.Printf("m = %d: %d pairs of countries (%.1f%%)\n", f.Value, f.Count, 100*f.Share)
	}
	// Output:
	// m = 0: 17249 pairs of countries (53.7%)
	// m = 1: 13170 pairs of countries (41.0%)
	// m = 2: 1263 pairs of countries (3.9%)
}

func ExamplePairs() {
	g := languages()
	err := metric.Pairs(context.Background(), g, 13, func(p metric.Pair) {
		fmt.Println(g.TopNames().Label(p.A), "and", g.TopNames().Label(p.B), "share", p.Common)
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// Canada and United Kingdom share 17
}

func ExampleClustering() {
	cycles, err := metric.Clustering(context.Background(), languages(), metric.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f 4-cycles; clustering %.4f on top and %.4f at the bottom\n", cycles.Count, cycles.Top.Mean, cycles.Bottom.Mean)
	// Output:
	// 4176 4-cycles; clustering 0.0405 on top and 0.0282 at the bottom
}

func ExampleFitTail() {
	countriesPerLanguage := metric.Degrees(languages().Transpose())
	tail, err := metric.FitTail(countriesPerLanguage)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(tail)
	// Output:
	// 2.47 ± 0.10 from 1 up
}
