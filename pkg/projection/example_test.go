package projection_test

import (
	"context"
	"fmt"
	"log"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/projection"
)

func Example() {
	var b bigraph.Builder
	for paper, authors := range [][]string{{"A", "B"}, {"A", "B", "C"}} {
		for _, author := range authors {
			b.AddEdge(author, fmt.Sprint("paper ", paper), 1)
		}
	}
	g, err := b.Graph()
	if err != nil {
		log.Fatal(err)
	}

	ctx := context.Background()
	p, err := projection.New(ctx, g, projection.Options{Weight: projection.Newman})
	if err != nil {
		log.Fatal(err)
	}
	links, err := p.Each(ctx, func(source, target int, weight float64) error {
		_, err := fmt.Println(p.Names().Name(source), p.Names().Name(target), weight)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(links, "links")
	// Output:
	// A B 1.5
	// A C 0.5
	// B C 0.5
	// 3 links
}
