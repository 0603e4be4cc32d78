package centrality_test

import (
	"context"
	"fmt"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/metric/centrality"
)

func ExampleBiRank() {
	ctx := context.Background()
	g, _ := dataset.Load(ctx, "languages")
	scores, _ := centrality.BiRank(ctx, g, centrality.RankOptions{})
	for _, language := range scores.Ranking(g, bigraph.Bottom)[:3] {
		fmt.Println(language.Name)
	}
	// Output:
	// English
	// French
	// Spanish
}
