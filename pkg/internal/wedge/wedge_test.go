package wedge

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

// The tests take the same paths on any processor.
func init() { nodesPerStep = 16 }

// random joins each pair with the given chance.
func random(tops, bottoms int, chance func(top, bottom int) float64) *bigraph.Graph {
	rng, edges := rand.New(rand.NewPCG(1, 2)), bigraph.EdgeList{}
	for top := range tops {
		for bottom := range bottoms {
			if rng.Float64() < chance(top, bottom) {
				edges.Top, edges.Bottom = append(edges.Top, int32(top)), append(edges.Bottom, int32(bottom))
			}
		}
	}
	return fixture.Must(bigraph.FromEdges(bigraph.Numbered("t", tops), bigraph.Numbered("b", bottoms), edges))
}

// core has a dense block, rows that are light and heavy, and a sparse rest.
func core() *bigraph.Graph {
	return random(330, 400, func(top, bottom int) float64 {
		return []float64{0.8, 0.2, 0.01}[bottom%3] * []float64{1, 0.9, 0.02}[top%3]
	})
}

// crowd has many small nodes on 60 bottom ones, and a few large.
func crowd() *bigraph.Graph {
	return random(12_000, 60, func(top, bottom int) float64 { return max(0.9*float64(indicator(top%1000 == 7)), 1/float64(2+bottom)) })
}

func bruteRow(g *bigraph.Graph, query Query, node int) (row Row) {
	for other := range g.NumTop() {
		m, sum := 0, 0.0
		for _, bottom := range g.Neighbors(node) {
			if g.HasEdge(other, int(bottom)) {
				m, sum = m+1, sum+1/float64(g.Transpose().Degree(int(bottom)))
			}
		}
		if m >= query.Least && (other > node || query.Full && other != node) {
			row = Row{Others: append(row.Others, int32(other)), Common: append(row.Common, int32(m)), Shared: append(row.Shared, sum)}
		}
	}
	return row
}

func TestRowsByBitsMatchBruteForce(t *testing.T) {
	g, share := core(), func(degree int) float64 { return 1 / float64(degree) }
	for _, query := range []Query{{Least: 1}, {Least: 3, Full: true}, {Least: 80, Share: share}, {Least: 1, Full: true, Share: share}} {
		query.Sorted = true
		x, sums := NewIndex(g, query), map[[2]int32]float64{}
		if x.matrix == nil {
			t.Fatalf("%+v: no row goes by bits", query)
		}
		c := x.Counter()
		for node := range int32(g.NumTop()) {
			got := c.Row(node)
			for i, sum := range got.Shared {
				if back, found := sums[[2]int32{got.Others[i], node}]; found && back != sum {
					t.Fatalf("a pair's sum is %v from one end and %v from the other", sum, back)
				}
				sums[[2]int32{node, got.Others[i]}] = sum
			}
			if node%7 > 0 {
				continue
			}
			want, near := bruteRow(g, query, int(node)), func(a, b float64) bool { return math.Abs(a-b) < 1e-13*b }
			if !slices.Equal(got.Others, want.Others) || !slices.Equal(got.Common, want.Common) || query.Share != nil && !slices.EqualFunc(got.Shared, want.Shared, near) {
				t.Fatalf("%+v: node %d has %v, want %v", query, node, got, want)
			}
		}
	}
}

func TestSparseRowsAreSortedAcrossManyNodes(t *testing.T) {
	g := fixture.Skewed(300_000, 100_000, 200_000, 1)
	sorted, unsorted := NewIndex(g, Query{Sorted: true}).Counter(), NewIndex(g, Query{}).Counter()
	for node := range int32(3000) {
		if got, want := sorted.Row(node).Others, slices.Sorted(slices.Values(unsorted.Row(node).Others)); !slices.Equal(got, want) {
			t.Fatalf("node %d has %v, want %v", node, got, want)
		}
	}
}

func TestSplittingMatchesBruteForce(t *testing.T) {
	g := crowd()
	sets, want := make([]uint64, g.NumTop()), make([]int64, 61)
	for node := range sets {
		for _, bottom := range g.Neighbors(node) {
			sets[node] |= 1 << bottom
		}
		for _, other := range sets[:node] {
			want[bits.OnesCount64(sets[node]&other)]++
		}
	}
	x := NewIndex(g, Query{Least: 2})
	if got := fixture.Must(x.Histogram(t.Context(), x.TotalWork()/2, nil)); got == nil || !slices.Equal(got, want[:len(got)]) {
		t.Errorf("within half the steps of the rows: got %v, want %v", got, want)
	}
	if got := fixture.Must(x.Histogram(t.Context(), 1000, nil)); got != nil {
		t.Errorf("within 1000 steps: got %v", got)
	}
	r, light := fixture.Must(rank(t.Context(), g)), slices.Repeat([]bool{true}, g.NumTop())
	if _, err := r.split(t.Context(), light, 1000, nil); !errors.Is(err, errOverBudget) {
		t.Errorf("splitting past its budget gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := x.Histogram(ctx, math.Inf(1), func(string, int, int) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancellation", err)
	}
}

func TestEachWayFindsTheSameCycles(t *testing.T) {
	for name, g := range map[string]*bigraph.Graph{
		"one side": random(900, 20, func(int, int) float64 { return 0.2 }),
		"by pairs": random(350, 400, func(int, int) float64 { return 0.8 }),
		"ranked":   random(700, 600, func(top, bottom int) float64 { return max(0.01, float64(indicator(top < 3 || bottom < 3))) }),
	} {
		for side, got := range fixture.Must(Cycles(t.Context(), g, math.Inf(1), nil)) {
			view := g.From(bigraph.Side(side))
			for node := 0; node < view.NumTop(); node += 17 {
				var want int64
				for _, m := range bruteRow(view, Query{Full: true}, node).Common {
					want += pairs(int(m))
				}
				if got[node] != want {
					t.Fatalf("%s: node %d of side %d is on %d cycles, want %d", name, node, side, got[node], want)
				}
			}
		}
	}
}

func Example() {
	g := fixture.Parse("a x; a y; b x; b y; c y")
	row := NewIndex(g, Query{Sorted: true}).Counter().Row(0)
	fmt.Println(row.Others, row.Common)
	// Output: [1 2] [2 1]
}
