package tsne_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/gebe"
	"github.com/twomode-go/twomode/pkg/embedding/tsne"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

// clustered gives node i a noisy vector of any length along axis i mod groups.
func clustered(nodes, groups int) *embedding.Model {
	vectors := linalg.NewMatrix(nodes, 16)
	linalg.Randomize(vectors, 1)
	for node := range nodes {
		vectors.Row(node)[node%groups] += 8
		for k := range vectors.Cols {
			vectors.Row(node)[k] *= float32(1 + node)
		}
	}
	return &embedding.Model{Graph: fixture.Blocks(nodes, nodes, groups, 3, 1), Scorer: &embedding.Embedding{Top: embedding.Matrix(vectors), Bottom: embedding.Matrix(vectors)}}
}

func TestNearestInThePictureIsInTheSameCluster(t *testing.T) {
	const groups = 6
	picture, err := tsne.Layout(t.Context(), clustered(400, groups), tsne.Options{Nodes: 300})
	if err != nil || picture.Len() != 300 {
		t.Fatal(picture, err)
	}
	for i, node := range picture.Nodes {
		nearest, least := node, math.Inf(1)
		for j, other := range picture.Nodes {
			if distance := math.Hypot(picture.X[i]-picture.X[j], picture.Y[i]-picture.Y[j]); i != j && distance < least {
				nearest, least = other, distance
			}
		}
		if nearest == node || nearest%groups != node%groups {
			t.Errorf("node %d lies nearest to %d", node, nearest)
		}
	}
}

// Early exaggeration shrinks a layout that has no clusters, and each cluster that is apart from the rest.
func TestNodesDoNotCollapse(t *testing.T) {
	for name, m := range map[string]*embedding.Model{"no clusters": clustered(100, 1), "two clusters": clustered(200, 2)} {
		picture := fixture.Must(tsne.Layout(t.Context(), m, tsne.Options{}))
		for _, axis := range [][]float64{picture.X, picture.Y} {
			distinct := len(slices.Compact(slices.Sorted(slices.Values(axis))))
			if spread := stat.StdDev(axis, nil); distinct < picture.Len()-2 || !(spread > 0.5) {
				t.Errorf("%s: %d distinct values, with a spread of %v", name, distinct, spread)
			}
		}
	}
}

func TestAwkwardGraphsGetFinitePlaces(t *testing.T) {
	for name, g := range fixture.Awkward() {
		if g.NumEdges() == 0 {
			continue
		}
		model, err := embedding.Fit(t.Context(), g, gebe.GEBEP{})
		if err != nil {
			t.Fatal(name, err)
		}
		for _, side := range []bigraph.Side{bigraph.Top, bigraph.Bottom} {
			picture, err := tsne.Layout(t.Context(), model, tsne.Options{Side: side, Nodes: 100})
			if err != nil {
				t.Fatal(name, err)
			}
			for i := range picture.Len() {
				if x, y := picture.XY(i); !(math.Hypot(x, y) < 1e3) {
					t.Errorf("%s, %v: node %d is at (%v, %v)", name, side, picture.Nodes[i], x, y)
				}
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	if _, err := tsne.Layout(t.Context(), clustered(20, 2), tsne.Options{Nodes: 10_001}); err == nil {
		t.Error("no error for too many nodes")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := tsne.Layout(ctx, clustered(20, 2), tsne.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func ExampleLayout() {
	ctx := context.Background()
	g, err := dataset.Load(ctx, "languages")
	if err != nil {
		log.Fatal(err)
	}
	model, err := embedding.Fit(ctx, g, gebe.GEBEP{Dim: 32})
	if err != nil {
		log.Fatal(err)
	}
	picture, err := tsne.Layout(ctx, model, tsne.Options{Side: bigraph.Bottom, Nodes: 50})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(picture.Len(), "languages, from", g.BottomNames().Label(int(picture.Nodes[0])))
	// Output: 50 languages, from English
}
