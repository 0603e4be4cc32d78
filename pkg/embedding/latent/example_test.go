package latent_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/twomode-go/twomode/notebooks/geometry/recovery"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/embedding/latent"
	"github.com/twomode-go/twomode/pkg/model"
)

func ExampleInfer() {
	ctx := context.Background()
	planted := model.Model{N: 500, M: 500, Top: model.ScaleFree(2.5, 12), Bottom: model.Constant(12), Beta: 2}
	network, err := planted.Sample(ctx, model.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	m, err := latent.Infer(ctx, network.Graph, latent.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("geometry: %v, beta: %.0f\n", m.Clustering.Excess, m.Beta)
	fmt.Println("angles within 0.1 radians:", recovery.TopAngles(m, network.Ring).Error < 0.1)
	// Output:
	// geometry: true, beta: 2
	// angles within 0.1 radians: true
}

func ExampleMap_Twin() {
	ctx := context.Background()
	g, err := dataset.Load(ctx, "languages")
	if err != nil {
		log.Fatal(err)
	}
	m, err := latent.Infer(ctx, g, latent.Options{})
	if err != nil {
		log.Fatal(err)
	}
	twin, err := m.Twin(ctx, model.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("the same nodes:", twin.NumTop() == g.NumTop())
	fmt.Println("as many edges, within a tenth:", math.Abs(float64(twin.NumEdges())/float64(g.NumEdges())-1) < 0.1)
	// Output:
	// the same nodes: true
	// as many edges, within a tenth: true
}
