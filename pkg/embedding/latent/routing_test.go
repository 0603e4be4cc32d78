package latent_test

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/path"

	"github.com/twomode-go/twomode/pkg/embedding/latent"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/model"
)

// trueMap is a sampled network with its true coordinates.
func trueMap(t *testing.T, nodes, dim int, beta float64) *latent.Map {
	t.Helper()
	law := model.ScaleFree(2.3, 8)
	g, s, err := model.Spherical{N: nodes, M: nodes, Top: law, Bottom: law, Dim: dim, Beta: beta}.
		Sample(t.Context(), model.Options{Seed: 1})
	m := &latent.Map{Graph: fixture.Must(g, err), Dim: dim}
	m.Top.Direction, m.Bottom.Direction = s.Top.Direction, s.Bottom.Direction
	m.Top.Radius, m.Bottom.Radius, _ = s.Radii()
	return m
}

func TestRouteAgreesWithMessagesSentOneByOne(t *testing.T) {
	m := trueMap(t, 60, 2, 3)
	view, tops := m.Graph.Undirected(), int64(m.Graph.NumTop())
	radii := slices.Concat(m.Top.Radius, m.Bottom.Radius)
	directions := slices.Concat(m.Top.Direction, m.Bottom.Direction)
	distance := func(a, b int64) float64 {
		cosine := math.Cos(model.AngleBetween(directions[a], directions[b]))
		return math.Cosh(radii[a])*math.Cosh(radii[b]) - math.Sinh(radii[a])*math.Sinh(radii[b])*cosine
	}
	components, shortest := m.Graph.Components(), path.DijkstraAllPaths(view)
	inLargest := func(node int64) bool { return slices.Concat(components.Top, components.Bottom)[node] == 0 }
	var pairs, arrived, stretch float64
	for pair := range 4 * tops * tops {
		source, target := pair/(2*tops), pair%(2*tops)
		if source == target || !inLargest(source) || !inLargest(target) {
			continue
		}
		pairs++
		node, visited := source, map[int64]bool{}
		for node != target && !visited[node] {
			visited[node] = true
			if view.HasEdgeBetween(node, target) {
				node = target
				break
			}
			node = slices.MinFunc(graph.NodesOf(view.From(node)), func(a, b graph.Node) int {
				return cmp.Compare(distance(a.ID(), target), distance(b.ID(), target))
			}).ID()
		}
		if node == target {
			arrived++
			stretch += float64(len(visited)) / shortest.Weight(source, target)
		}
	}
	got := fixture.Must(m.Route(t.Context(), latent.RoutingOptions{}))
	if float64(got.Pairs) != pairs || math.Abs(got.Success-arrived/pairs) > 1e-9 ||
		math.Abs(got.Stretch-stretch/arrived) > 1e-9 || arrived == pairs || got.StdErr != 0 {
		t.Errorf("got %+v, want %v of %v pairs with stretch %v", got, arrived, pairs, stretch/arrived)
	}
}

func TestRouteSucceedsByGeometryAndNotByDegrees(t *testing.T) {
	options := latent.RoutingOptions{Targets: 200}
	steep := fixture.Must(trueMap(t, 2000, 1, 5).Route(t.Context(), options))
	flat := fixture.Must(trueMap(t, 2000, 1, 0).Route(t.Context(), options))
	if steep.Success < 0.8 || steep.ShuffledSuccess > steep.Success/2 ||
		math.Abs(flat.Success-flat.ShuffledSuccess) > 0.1 {
		t.Errorf("got %+v with a geometry, and %+v without", steep, flat)
	}
}
