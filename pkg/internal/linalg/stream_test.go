package linalg

import (
	"math"
	"slices"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

func streamOf(t *testing.T, g *bigraph.Graph) *Stream {
	t.Helper()
	s, err := NewStream(t.Context(), g.Rows(), g.NumBottom())
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestStreamMatchesSparse(t *testing.T) {
	plain := fixture.Skewed(9000, 700, 300_000, 1) // with rows and columns that are summed in two levels
	weighted := plain.Reweighted(func(edge bigraph.Edge) float32 { return float32(1+(edge.Top+edge.Bottom)%5) / 4 })
	for _, g := range []*bigraph.Graph{plain, weighted, weighted.Transpose(), fixture.Parse("a x")} {
		byTop, byBottom := NewMatrix(g.NumTop(), lanes), NewMatrix(g.NumBottom(), lanes)
		Randomize(byTop, 1)
		Randomize(byBottom, 2)
		products := func(s *Stream) []float32 {
			there, back := NewMatrix(g.NumTop(), lanes), NewMatrix(g.NumBottom(), lanes)
			Randomize(there, 3)
			Randomize(back, 3)
			if s == nil {
				SparseOf(g).Mul(there, byBottom)
				SparseOf(g.Transpose()).Mul(back, byTop)
			} else if s.Mul(t.Context(), there, byBottom) != nil || s.TransposedMul(t.Context(), back, byTop) != nil {
				t.Fatal("cancelled")
			}
			return slices.Concat(there.Data, back.Data)
		}
		streamed := func() []float32 { return products(streamOf(t, g)) }
		got := fixture.WithThreads(1, streamed)
		if !slices.EqualFunc(got, products(nil), func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-3 }) {
			t.Errorf("%v: the products differ", g)
		}
		if !slices.Equal(got, fixture.WithThreads(7, streamed)) {
			t.Errorf("%v: 1 and 7 threads differ", g)
		}
	}
}

func TestRebalancingMovesWorkAndKeepsTheBytes(t *testing.T) {
	g := fixture.Skewed(9000, 700, 300_000, 1)
	s := fixture.WithThreads(3, func() *Stream { return streamOf(t, g) })
	byTop := NewMatrix(g.NumTop(), lanes)
	Randomize(byTop, 1)
	product := func() []float32 {
		sums := NewMatrix(g.NumBottom(), lanes)
		if err := s.TransposedMul(t.Context(), sums, byTop); err != nil {
			t.Fatal(err)
		}
		return sums.Data
	}
	first, want := s.division.Load(), product()
	for slow, seconds := range [][]float64{{1000, 1, 1}, {1, 3, 1}, {0, 0, 1}} {
		if err := s.rebalance(t.Context(), first, seconds); err != nil {
			t.Fatal(err)
		}
		if before, after := first.parts[slow].edges, s.division.Load().parts[slow].edges; after >= before {
			t.Errorf("%v: the slow thread had %d edges, and has %d", seconds, before, after)
		}
		if !slices.Equal(product(), want) {
			t.Errorf("%v: the product has changed", seconds)
		}
	}
}

func TestLongColumnsKeepTheirPrecision(t *testing.T) {
	const rows = 1 << 20 // plain float32 addition is off by 1% here
	star := bigraph.Rows{Offsets: make([]int64, rows+1), Neighbors: make([]int32, rows)}
	for i := range star.Offsets {
		star.Offsets[i] = int64(i)
	}
	s, _ := NewStream(t.Context(), star, 1)
	sum := NewMatrix(1, lanes)
	_ = s.TransposedMul(t.Context(), sum, Matrix{rows, lanes, slices.Repeat([]float32{0.1}, rows*lanes)})
	if off := math.Abs(sum.At(0, 0)/(0.1*rows) - 1); !(off < 1e-3) {
		t.Errorf("the sum is off by %v of itself", off)
	}
}

func TestClusterRowsFindsGroups(t *testing.T) {
	g := fixture.Blocks(20_000, 10_000, 40, 30, 1)
	// The share of edges whose column one of the last 100 rows had.
	reuse := func(order []int32) float64 {
		last, hits := slices.Repeat([]int{-1000}, g.NumBottom()), 0
		for at, row := range order {
			for _, column := range g.Neighbors(int(row)) {
				if at-last[column] <= 100 {
					hits++
				}
				last[column] = at
			}
		}
		return float64(hits) / float64(g.NumEdges())
	}
	order, err := ClusterRows(t.Context(), g)
	if before, after := reuse(g.TopNodes()), reuse(order); err != nil || after < 2*before {
		t.Errorf("the order takes reuse from %.2f only to %.2f", before, after)
	}
}

func TestRandomizeFrom(t *testing.T) {
	whole, part := NewMatrix(9000, 17), NewMatrix(4001, 17)
	Randomize(whole, 5)
	if RandomizeFrom(part, 2503, 5); !slices.Equal(part.Data, whole.Slice(2503, 6504).Data) {
		t.Error("the rows differ")
	}
}
