package gebe_test

import (
	"context"
	"fmt"
	"log"

	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/embedding/gebe"
)

func Example() {
	ctx := context.Background()
	g, err := dataset.Load(ctx, "languages")
	if err != nil {
		log.Fatal(err)
	}
	exact, err := gebe.NewProximity(ctx, g, gebe.Paths{}, gebe.Regularized)
	if err != nil {
		log.Fatal(err)
	}
	for _, dim := range []int{8, 32, 128} {
		e, err := gebe.GEBEP{Dim: dim}.Embed(ctx, g)
		if err != nil {
			log.Fatal(err)
		}
		objective, err := exact.Objective(ctx, e.Vectors())
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("k = %d: O₁ + O₂ = %.2f\n", dim, objective.Total())
	}
	// Output:
	// k = 8: O₁ + O₂ = 1.25
	// k = 32: O₁ + O₂ = 0.50
	// k = 128: O₁ + O₂ = 0.15
}
