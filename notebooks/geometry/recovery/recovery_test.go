package recovery_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/twomode-go/twomode/notebooks/geometry/experiment"
	"github.com/twomode-go/twomode/notebooks/geometry/recovery"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding/latent"
	"github.com/twomode-go/twomode/pkg/model"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ExampleAlign() {
	truth := []float64{0.5, 1, 3, 6}
	mirroredAndTurned := []float64{1.5, 1, -1, -4}
	aligned := recovery.Align(mirroredAndTurned, truth)
	fmt.Printf("%.2f, error %.2f\n", aligned.Inferred, aligned.Error)
	// Output: [0.50 1.00 3.00 6.00], error 0.00
}

func ExampleAgreement() {
	nodes := latent.Coordinates{Theta: []float64{0, 3, 1, 4, 2}, Component: make([]int32, 5)}
	share, chance := recovery.Agreement(nodes, []string{"a", "b", "a", "b", ""})
	fmt.Printf("%.2f against %.2f by chance\n", share, chance)
	// Output: 0.50 against 0.33 by chance
}

func TestLogLikelihoodCountsEveryPair(t *testing.T) {
	edges := bigraph.EdgeList{Top: []int32{0, 0, 1}, Bottom: []int32{0, 1, 1}}
	g := must(bigraph.FromEdges(bigraph.Numbered("t", 2), bigraph.Numbered("b", 2), edges))
	got := recovery.LogLikelihood(g, func(_, _ int) float64 { return 0.25 })
	if want := 3*math.Log(0.25) + math.Log(0.75); math.Abs(got-want) > 1e-12 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheMapBeatsCountsAndTheProjection(t *testing.T) {
	ctx := t.Context()
	network := must(model.Model{N: 500, M: 500, Top: model.ScaleFree(2.5, 10), Bottom: model.Constant(10), Beta: 2}.Sample(ctx, model.Options{Seed: 1}))
	direct := must(latent.Infer(ctx, network.Graph, latent.Options{}))
	projected := must(recovery.InferProjected(ctx, network.Graph, latent.Options{}))
	if e := recovery.TopAngles(projected, network.Ring).Error; e > 0.3 {
		t.Errorf("the projection's map has error %.3f", e)
	}
	byMap := must(recovery.PairsByMap(ctx, network, direct, 5)).Accuracy(5)
	for _, rival := range []experiment.Inferences{must(recovery.PairsByCount(ctx, network, 5)), must(recovery.PairsByMap(ctx, network, projected, 5))} {
		if a := rival.Accuracy(5); a.Pairs != byMap.Pairs || !(a.MedianError > byMap.MedianError) || !(a.Correlation > 0.3) {
			t.Errorf("a rival has %+v, and the map %+v", a, byMap)
		}
	}
}
