package embedding_test

import (
	"context"
	"fmt"
	"log"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/gebe"
	"github.com/twomode-go/twomode/pkg/similar"
)

func Example() {
	ctx := context.Background()
	g, err := dataset.Load(ctx, "languages")
	if err != nil {
		log.Fatal(err)
	}
	model, err := embedding.Fit(ctx, g, gebe.GEBEP{Dim: 32})
	if err != nil {
		log.Fatal(err)
	}
	austria, _ := g.TopNames().Index("AT")
	lists, err := similar.ByCosine(ctx, model, bigraph.Top, []int32{int32(austria)}, similar.Options{N: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.TopNames().Label(lists[0][0].Node))
	// Output: Germany
}
