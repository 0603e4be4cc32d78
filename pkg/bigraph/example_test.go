package bigraph_test

import (
	"fmt"
	"log"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

func Example() {
	var b bigraph.Builder
	b.AddEdge("Ann", "Dune", 5)
	b.AddEdge("Ann", "Emma", 3)
	b.AddEdge("Bo", "Dune", 4)
	b.AddEdge("Cy", "Walden", 2)
	g, err := b.Graph()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g, "in", g.Components().Len(), "components")

	// The transpose has the books on top.
	dune, _ := g.BottomNames().Index("Dune")
	for _, reader := range g.Transpose().Neighbors(dune) {
		fmt.Println(g.TopNames().Name(int(reader)), "read Dune")
	}
	// Output:
	// 3 top nodes, 3 bottom nodes, 4 edges in 2 components
	// Ann read Dune
	// Bo read Dune
}
