package linalg

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

func random(rows, cols int, seed uint64) Matrix {
	m := NewMatrix(rows, cols)
	Randomize(m, seed)
	return m
}

func near(t *testing.T, what string, got, want mat.Matrix) {
	t.Helper()
	if !mat.EqualApprox(got, want, 2e-4) {
		t.Errorf("%s differs from gonum's", what)
	}
}

func TestProductsOnRaggedShapes(t *testing.T) {
	for _, shape := range [][3]int{{1, 1, 1}, {3, 40, 5}, {16, 16, 16}, {17, 1, 50}, {300, 270, 65}, {33, 2500, 1}} {
		a, b, got := random(shape[0], shape[1], 1), random(shape[1], shape[2], 2), random(shape[0], shape[2], 3)
		var want mat.Dense
		want.Mul(mat.DenseCopyOf(a), mat.DenseCopyOf(b))
		Mul(got, a, b)
		near(t, fmt.Sprint("Mul", shape), got, &want)
		MulTransposed(got, a, Transposed(b))
		near(t, fmt.Sprint("MulTransposed", shape), got, &want)
		Randomize(got, 4)
		MulTransposedWide(got, a, Transposed(b))
		near(t, fmt.Sprint("MulTransposedWide", shape), got, &want)
		TransposedMul(got, Transposed(a), b)
		near(t, fmt.Sprint("TransposedMul", shape), got, &want)
	}
}

func TestSparseProduct(t *testing.T) {
	g := fixture.Blocks(3000, 40, 4, 12, 1)
	s := Sparse{g, random(1, g.NumEdges(), 1).Data, random(1, g.NumTop(), 2).Data}
	dense := mat.NewDense(g.NumTop(), g.NumBottom(), nil)
	for index, edge := range g.Edges() {
		dense.Set(edge.Top, edge.Bottom, float64(s.Weights[index]*s.Scales[edge.Top]))
	}
	for _, cols := range []int{3, 16, 90} {
		src, got := random(g.NumBottom(), cols, 3), random(g.NumTop(), cols, 4)
		var want mat.Dense
		want.Mul(dense, mat.DenseCopyOf(src))
		s.Mul(got, src)
		near(t, fmt.Sprint(cols, " columns"), got, &want)
	}
}

func TestEigen(t *testing.T) {
	for _, shape := range [][2]int{{1, 1}, {2, 2}, {17, 30}, {150, 150}, {60, 3}} {
		order, factor := shape[0], random(shape[0], shape[1], 1)
		a := NewMatrix(order, order)
		MulTransposed(a, factor, factor)
		e := NewEigen(a, order)
		vectors := mat.DenseCopyOf(e.Vectors(order))
		var rebuilt, gram mat.Dense
		rebuilt.Product(vectors.T(), mat.NewDiagDense(order, e.Values), vectors)
		near(t, fmt.Sprint("VΛVᵀ", shape), &rebuilt, a)
		gram.Mul(vectors, vectors.T())
		near(t, fmt.Sprint("VᵀV", shape), &gram, mat.NewDiagDense(order, slices.Repeat([]float64{1}, order)))
		near(t, "the last coordinate", e.Coordinates(order, order-1, order), vectors.ColView(order-1))
		if !slices.IsSortedFunc(e.Values, func(a, b float64) int { return int(1e9 * (b - a)) }) {
			t.Errorf("%v: the values do not fall", shape)
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	ones := Matrix{50, 50, slices.Repeat([]float32{1}, 50*50)}
	if values := NewEigenContext(cancelled, ones, 50).Values; values[0] != 0 {
		t.Errorf("a cancelled decomposition went on to find %v", values[0])
	}
	if values := NewEigen(NewMatrix(5, 5), 5).Values; !slices.Equal(values, make([]float64, 5)) {
		t.Errorf("the zero matrix has eigenvalues %v", values)
	}
}

func BenchmarkMulTransposed(b *testing.B) {
	users, items, scores := random(64, 128, 1), random(40000, 128, 2), NewMatrix(64, 40000)
	for b.Loop() {
		MulTransposedAdd(scores, users, items)
	}
	b.ReportMetric(2*64*128*40000*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
}

func BenchmarkMul(b *testing.B) {
	basis, turn, turned := random(30000, 256, 1), random(256, 128, 2), NewMatrix(30000, 128)
	for b.Loop() {
		Mul(turned, basis, turn)
	}
	b.ReportMetric(2*30000*256*128*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
}

func BenchmarkEigen(b *testing.B) {
	factor, a := random(256, 256, 1), NewMatrix(256, 256)
	MulTransposed(a, factor, factor)
	for b.Loop() {
		NewEigen(a, 256).Vectors(128)
	}
}
