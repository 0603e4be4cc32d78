package gebe

import (
	"fmt"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
)

func TestOneHugeWeightLeavesTheRestAlone(t *testing.T) {
	clean := fixture.Must(dataset.Load(t.Context(), "languages"))
	peru := fixture.Must(clean.TopNames().Find("Peru"))
	embed := func(g *bigraph.Graph) (dim, nearest int) {
		model := fixture.Must(embedding.Fit(t.Context(), g, GEBEP{}))
		return fixture.Must(model.Vectors()).Dim(), byCosine(t, model, bigraph.Top, peru)[0].Node
	}
	_, want := embed(clean)
	for _, huge := range []float32{99999999, 3e38} {
		dim, nearest := embed(clean.Reweighted(func(e bigraph.Edge) float32 {
			if e.Top == 0 && e.Bottom == int(clean.Neighbors(0)[0]) {
				return huge
			}
			return e.Weight
		}))
		if dim != 128 || nearest != want {
			t.Errorf("with a weight of %v there are %d dimensions, and Peru is like node %d, not %d",
				huge, dim, nearest, want)
		}
	}
}

// Far along a path that hangs from the core, each true vector is a tiny multiple of about the one before.
func TestRemoteVectorsAreNotResidual(t *testing.T) {
	const length = 12
	core := fixture.Blocks(600, 400, 8, 10, 1)
	var edges []string
	for _, e := range core.Edges() {
		edges = append(edges, fmt.Sprint("t", e.Top, " b", e.Bottom))
	}
	edges = append(edges, "t0 q0")
	for i := range length {
		edges = append(edges, fmt.Sprintf("p%d q%d; p%[1]d q%[3]d", i, i, i+1))
	}
	g := fixture.Parse(strings.Join(edges, ";"))
	for _, method := range []embedding.Method{GEBEP{Dim: 8}, GEBE{Options: Options{Dim: 8}}} {
		vectors := fixture.Must(fixture.Must(embedding.Fit(t.Context(), g, method)).Vectors()).Top
		for node := core.NumTop() + 1; node < g.NumTop(); node++ {
			near, far := vectors.Row(node-1), vectors.Row(node)
			cosine := float64(kernel.Dot(near, far)) / linalg.Norm(near) / linalg.Norm(far)
			if ratio := linalg.Norm(far) / linalg.Norm(near); !(cosine > 0.9 && ratio < 0.5) {
				t.Errorf("%s: %s has the cosine %v with the node before, and %v of its length",
					method.Name(), g.TopNames().Name(node), cosine, ratio)
			}
		}
	}
}
