package projection_test

import (
	"testing"

	"gonum.org/v1/gonum/graph/path"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/projection"
)

func TestGonumTakesAProjection(t *testing.T) {
	g := fixture.Parse("a x; a y; b x; b y; b z; c z; d w")
	for _, options := range []projection.Options{{}, {TopK: 1}} {
		u := fixture.Must(fixture.Must(projection.New(t.Context(), g, options)).Undirected(t.Context()))
		if _, length := path.DijkstraFrom(u.Node(2), u).To(0); length != 3 {
			t.Errorf("%+v: c is %v from a, want 1 + 2", options, length)
		}
		if parts := len(topo.ConnectedComponents(u)); parts != 2 {
			t.Errorf("%+v: got %d components, want 2", options, parts)
		}
		if u.Edge(0, 2) != nil || u.Edge(1, 1) != nil || u.Edge(0, 9) != nil || u.Node(4) != nil {
			t.Errorf("%+v: got a link or a node that is not there", options)
		}
	}
}
