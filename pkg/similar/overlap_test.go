package similar

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/neighbors"
)

// withHub joins bottom node 0 to nine in ten top nodes, and each of them to up to six of the others.
func withHub(tops, bottoms int) *bigraph.Graph {
	rng := rand.New(rand.NewPCG(1, 2))
	var edges bigraph.EdgeList
	for top := range int32(tops) {
		if top%10 > 0 {
			edges.Top, edges.Bottom = append(edges.Top, top), append(edges.Bottom, 0)
		}
		for range rng.IntN(7) {
			edges.Top, edges.Bottom = append(edges.Top, top), append(edges.Bottom, 1+rng.Int32N(int32(bottoms-1)))
		}
	}
	return fixture.Must(bigraph.FromEdges(bigraph.Numbered("t", tops), bigraph.Numbered("b", bottoms), edges)).Unweighted()
}

func rated(g *bigraph.Graph) *bigraph.Graph {
	return g.Reweighted(func(e bigraph.Edge) float32 { return 1 + float32((e.Top*7919+e.Bottom*104729)%997)/100 })
}

func TestShortcutsMatchThePlainWalk(t *testing.T) {
	hub, dense := withHub(3000, 2000), fixture.Skewed(150, 70, 7000, 1)
	for name, g := range map[string]*bigraph.Graph{
		"hub": hub, "rated hub": rated(hub), "dense": dense, "rated dense": rated(dense),
	} {
		o := newOverlap(g)
		skipping := slices.ContainsFunc(g.TopNodes(), func(node int32) bool {
			hub, _ := o.hubOf(node)
			return hub != noHub
		})
		if skipping == (o.dense != nil) {
			t.Fatalf("%s: want exactly one of the two shortcuts", name)
		}
		for _, n := range []int{3, keptCount} {
			err := o.eachNearest(t.Context(), g.TopNodes(), n, func(node int, got matches) {
				sum := neighbors.NewSum(g.NumTop())
				bottoms, weights := rowOf(o.forward, int32(node))
				for e, bottom := range bottoms {
					others, theirWeights := rowOf(o.backward, bottom)
					sum.AddRow(o.votes[bottom]*kernel.WeightAt(weights, e), others, theirWeights)
				}
				want := o.nearest(sum, int32(node), n)
				near := func(a, b float32) bool { return math.Abs(float64(a-b)) <= 1e-5*float64(b) }
				same := func(a, b neighbors.Entry) bool { return near(a.Value, b.Value) && near(sum.At(a.Node), b.Value) }
				if !slices.EqualFunc(got, want, same) {
					t.Errorf("%s: node %d has %v, want %v", name, node, got, want)
				}
			})
			if err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestADenseGraphsListsDependOnNothingElse(t *testing.T) {
	g := rated(fixture.Skewed(150, 70, 7000, 1))
	all := fixture.Must(NewIndex(g, bigraph.Top).Lists(t.Context(), g.TopNodes(), Options{}))
	for _, node := range []int32{0, 77, 149} {
		alone := fixture.Must(NewIndex(g, bigraph.Top).Lists(t.Context(), []int32{node}, Options{}))
		if len(all[node]) == 0 || !slices.Equal(alone[0], all[node]) {
			t.Errorf("node %d has %v alone, and %v among all", node, alone[0], all[node])
		}
	}
}
