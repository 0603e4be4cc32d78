package eval_test

import (
	"context"
	"fmt"
	"log"

	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/eval"
)

// Degrees alone predict links well, until the non-edges are given the same degrees.
func ExampleCompare() {
	ctx := context.Background()
	g, err := dataset.Load(ctx, "languages")
	if err != nil {
		log.Fatal(err)
	}
	results, err := eval.Compare(ctx, g, []embedding.Method{eval.Degree}, eval.Options{
		Split:     eval.SplitOptions{Repeats: 5},
		Protocols: []eval.Protocol{eval.Links, eval.HardLinks},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range results {
		fmt.Printf("%s, %s: %.2f ± %.2f\n", r.Protocol, r.Method, r.Mean.AUCROC, r.Spread.AUCROC)
	}
	// Output:
	// links, degree: 0.81 ± 0.01
	// links, popularity: 0.59 ± 0.01
	// hard-links, degree: 0.51 ± 0.00
	// hard-links, popularity: 0.50 ± 0.00
}
