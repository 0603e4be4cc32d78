package neighbors

import (
	"math"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

func TestCooccurrenceFollowsItsFormula(t *testing.T) {
	for edges, dense := range map[int]bool{300: false, 7000: true} {
		g := fixture.Skewed(150, 70, edges, 1).Reweighted(func(e bigraph.Edge) float32 { return float32(1 + e.Top%3) })
		view := g.Transpose()
		from, through, to := DegreePowers(view, -0.2), DegreePowers(g, -0.7), DegreePowers(view, -0.4)
		if got := NewDense(view, nil, through, sampledSteps(g)) != nil; got != dense {
			t.Fatalf("%d edges: dense is %v", edges, got)
		}
		table := Cooccurrence(g, Exponents{From: 0.2, Through: 0.7, To: 0.4}, g.NumBottom())
		for i := range g.NumBottom() {
			got := make([]float32, g.NumBottom())
			for _, entry := range table.Row(int32(i)) {
				got[entry.Node] = entry.Value
			}
			for j, value := range got {
				var want float32
				for top := 0; top < g.NumTop() && i != j; top++ {
					first, _ := g.Weight(top, i)
					second, _ := g.Weight(top, j)
					want += first * second * from[i] * through[top] * to[j]
				}
				if math.Abs(float64(value-want)) > 1e-5*float64(want) {
					t.Fatalf("%d edges: the tie of %d to %d is %v, want %v", edges, i, j, value, want)
				}
			}
		}
	}
}
