package geometry_test

import (
	"context"
	"fmt"
	"log"

	"github.com/twomode-go/twomode/pkg/metric/geometry"
	"github.com/twomode-go/twomode/pkg/model"
)

func ExampleTest() {
	ctx := context.Background()
	m := model.Model{N: 1000, M: 1000, Top: model.ScaleFree(2.5, 6), Bottom: model.Constant(6), Beta: 2}
	network, err := m.Sample(ctx, model.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	result, err := geometry.Test(ctx, network.Graph, geometry.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Clustered, result.PValue)
	// Output: true 0.01
}
