package bigraph_test

import (
	"fmt"
	"strings"
	"testing"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

func TestFromGonumUndoesUndirected(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := anyGraph(t)
		back, err := bigraph.FromGonum(g.Undirected(), func(node graph.Node) (bigraph.Side, string) {
			if id := int(node.ID()); id >= g.NumTop() {
				return bigraph.Bottom, g.BottomNames().Name(id - g.NumTop())
			}
			return bigraph.Top, g.TopNames().Name(int(node.ID()))
		})
		if err != nil || spell(back) != spell(g) || back.String() != g.String() {
			t.Fatalf("got %v (%v), want %v", back, err, g)
		}
	})
}

func TestFromGonumDropsDirections(t *testing.T) {
	oddAtBottom := func(node graph.Node) (bigraph.Side, string) {
		return bigraph.Side(node.ID() % 2), fmt.Sprint(node.ID())
	}
	arcs := simple.NewDirectedGraph()
	for _, arc := range [][2]simple.Node{{0, 1}, {1, 0}, {3, 2}} {
		arcs.SetEdge(simple.Edge{F: arc[0], T: arc[1]})
	}
	if got := spell(fixture.Must(bigraph.FromGonum(arcs, oddAtBottom))); got != "0 1 2; 2 3 1" {
		t.Errorf("got %q", got)
	}
	arcs.SetEdge(simple.Edge{F: simple.Node(1), T: simple.Node(3)})
	if _, err := bigraph.FromGonum(arcs, oddAtBottom); !strings.Contains(fmt.Sprint(err), `"1" and "3"`) {
		t.Errorf("an edge within a side gave %v", err)
	}
}

// corner is a sparse matrix of one entry, whose cells must not be read one by one.
type corner struct{}

func (corner) Dims() (rows, columns int)               { return 1000, 2000 }
func (corner) At(_, _ int) float64                     { panic("a sparse matrix was read by cell") }
func (c corner) T() mat.Matrix                         { return mat.Transpose{Matrix: c} }
func (corner) DoNonZero(visit func(int, int, float64)) { visit(999, 0, 2.5) }

func TestFromMatrixVisitsOnlyStoredEntries(t *testing.T) {
	for want, m := range map[string]mat.Matrix{"999 0 2.5": corner{}, "0 999 2.5": corner{}.T()} {
		if got := spell(fixture.Must(bigraph.FromMatrix(m))); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
