package model_test

import (
	"context"
	"fmt"
	"log"

	"github.com/twomode-go/twomode/pkg/model"
)

func ExampleModel_Sample() {
	m := model.Model{
		N: 20_000, Top: model.ScaleFree(2.5, 10),
		M: 40_000, Bottom: model.Constant(5),
		Beta: 2, MeanDegree: 10,
	}
	network, err := m.Sample(context.Background(), model.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("mean degree %.0f\n", float64(network.Graph.NumEdges())/20_000)
	fmt.Println(len(network.Top.Theta), "true angles on top")
	// Output:
	// mean degree 10
	// 20000 true angles on top
}

func ExampleRandomize() {
	ctx := context.Background()
	m := model.Model{N: 1000, M: 1000, Top: model.ScaleFree(2.1, 11), Bottom: model.Constant(11), Beta: 2}
	network, err := m.Sample(ctx, model.Options{})
	if err != nil {
		log.Fatal(err)
	}
	null, err := model.Randomize(ctx, network.Graph, model.RandomizeOptions{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(null.Degree(7) == network.Graph.Degree(7))
	// Output: true
}
