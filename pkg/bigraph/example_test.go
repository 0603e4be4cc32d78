package bigraph_test

import (
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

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

func ExampleGraph_Core() {
	g, err := bigraph.FromMatrix(mat.NewDense(3, 3, []float64{
		1, 1, 0,
		1, 1, 0,
		0, 1, 1,
	}))
	if err != nil {
		log.Fatal(err)
	}
	// Without the last column, the last row has one edge too few.
	fmt.Println("one pass:", g.Threshold(2, 2))
	fmt.Println("2-core:  ", g.Core(2))
	// Output:
	// one pass: 3 top nodes, 2 bottom nodes, 5 edges
	// 2-core:   2 top nodes, 2 bottom nodes, 4 edges
}
