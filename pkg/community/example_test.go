package community_test

import (
	"context"
	"fmt"
	"log"

	"github.com/twomode-go/twomode/pkg/community"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/model"
)

func ExampleLeiden() {
	g := fixture.Parse("bee clover; bee thyme; wasp clover; wasp thyme; wasp phlox; moth phlox; moth jasmine")
	p, err := community.Leiden(context.Background(), g, community.LeidenOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("visitors %v, plants %v, Q = %.3f\n", p.Top, p.Bottom, p.Modularity)
	// Output: visitors [0 0 1], plants [0 0 1 1], Q = 0.327
}

func ExampleFitBlocks() {
	ctx := context.Background()
	law := model.Constant(12)
	planted := model.BlockModel{N: 500, M: 500, Top: law, Bottom: law, Blocks: 5, Mixing: 0.1}
	network, err := planted.Sample(ctx, model.Options{})
	if err != nil {
		log.Fatal(err)
	}
	m, err := community.FitBlocks(ctx, network.Graph, community.BlockOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d communities, NMI %.1f\n", m.Count, community.NMI(m.Top, network.Top.Block))
	// Output: 5 communities, NMI 1.0
}
