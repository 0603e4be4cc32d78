package baseline_test

import (
	"context"
	"fmt"
	"log"

	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/baseline"
)

func ExampleLightGCN() {
	ctx := context.Background()
	g, err := dataset.Load(ctx, "languages")
	if err != nil {
		log.Fatal(err)
	}
	method := baseline.LightGCN{Options: baseline.Options{Dim: 32, Seed: 1}, Layers: 2}
	scorer, err := method.Fit(ctx, g)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(scorer.(embedding.Vectorizer).Vectors().Dim(), "dimensions")
	// Output: 32 dimensions
}

func ExampleAll() {
	for _, method := range baseline.All(baseline.Options{Seed: 1})[:4] {
		fmt.Println(method.Name())
	}
	// Output:
	// bine
	// bigi
	// deepwalk
	// node2vec
}
