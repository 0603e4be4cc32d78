package spectral

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

func dense(m *Matrix) *mat.Dense {
	a := mat.NewDense(m.graph.NumTop(), m.graph.NumBottom(), nil)
	for _, edge := range m.graph.Edges() {
		a.Set(edge.Top, edge.Bottom, float64(edge.Weight)*float64(m.top.factors[edge.Top])*float64(m.bottom.factors[edge.Bottom]))
	}
	return a
}

// holdToDense compares with LAPACK's values, and checks the vectors by A·v = σu and orthonormality.
func holdToDense(t *testing.T, m *Matrix, rank int) {
	t.Helper()
	got, err := m.SVD(t.Context(), Options{Rank: rank})
	if err != nil {
		t.Fatal(err)
	}
	compareToDense(t, m, rank, got)
}

func compareToDense(t *testing.T, m *Matrix, rank int, got *Decomposition) {
	t.Helper()
	a := dense(m)
	var exact mat.SVD
	exact.Factorize(a, mat.SVDNone)
	want := exact.Values(nil)[:min(rank, exact.Rank(2e-3))]
	if len(got.Values) != len(want) {
		t.Fatalf("%d singular values, want %d", len(got.Values), len(want))
	}
	left, right := mat.DenseCopyOf(got.Left), mat.DenseCopyOf(got.Right)
	var image, gram mat.Dense
	image.Mul(a, right)
	gram.Mul(left.T(), left)
	for i, sigma := range want {
		if off := math.Abs(got.Values[i]/sigma - 1); !(off <= DefaultTolerance) || off > got.Error+1e-5 {
			t.Fatalf("σ%d = %v, want %v; the reported error is %v", i+1, got.Values[i], sigma, got.Error)
		}
		var residual mat.VecDense
		residual.AddScaledVec(image.ColView(i), -sigma, left.ColView(i))
		if off := residual.Norm(2) / sigma; !(off < 0.02) || !(math.Abs(mat.Norm(gram.ColView(i), 1)-1) < 0.01) {
			t.Fatalf("vector %d has residual %v, and is off orthonormal by %v", i+1, off, mat.Norm(gram.ColView(i), 1)-1)
		}
	}
}

func listed(n int, edge func(i int) string) *bigraph.Graph {
	list := make([]string, n)
	for i := range list {
		list[i] = edge(i)
	}
	return fixture.Parse(strings.Join(list, ";"))
}

func TestHardSpectra(t *testing.T) {
	for name, c := range map[string]struct {
		g    *bigraph.Graph
		rank int
	}{
		"groups":      {fixture.Blocks(500, 400, 10, 8, 1), 40},
		"flat":        {fixture.Blocks(400, 500, 1, 4, 2), 20},
		"dense":       {fixture.Blocks(300, 300, 3, 200, 3), 17},
		"dense, tall": {fixture.Blocks(1100, 210, 1, 150, 5).Reweighted(func(e bigraph.Edge) float32 { return float32(1 + e.Top*e.Bottom%5) }), 10},
		"one value":   {fixture.Blocks(300, 400, 2, 3, 4), 1},
		"a long ring": {listed(800, func(i int) string { return fmt.Sprint("t", i/2, " b", (i+1)/2%400) }), 32},
		"rank 5":      {listed(300*120, func(i int) string { return fmt.Sprint("t", i/120, " b", (i/120%5*60+i%120)%300) }), 32},
		// Equal arms on one hub repeat a singular value: 39 times for the long ones, above all of the short ones'.
		"repeated": {listed(340, func(i int) string {
			if i < 40 {
				return fmt.Sprintf("t%d hub; t%[1]d b%[1]d 9", i)
			}
			return fmt.Sprintf("t%d hub; t%[1]d b%[1]d %d.%[1]d", i, 1+i%3)
		}), 48},
	} {
		for _, scaling := range []Scaling{Symmetric, {Top: 0.5, Bottom: 0.5, Share: 1}, {}} {
			t.Run(fmt.Sprint(name, scaling), func(t *testing.T) { holdToDense(t, Normalize(c.g, scaling), c.rank) })
		}
	}
}

func TestAwkwardGraphs(t *testing.T) {
	for name, g := range fixture.Awkward() {
		for _, scaling := range []Scaling{Symmetric, {Top: 0.5, Bottom: 0.5, Share: 1}, {}} {
			t.Run(fmt.Sprint(name, scaling), func(t *testing.T) { holdToDense(t, Normalize(g, scaling), 15) })
		}
	}
}

func TestMostOfManyComponentsAreNeverSolved(t *testing.T) {
	const components = 100
	var edges []string
	for component := range uint64(components) {
		for _, edge := range fixture.Blocks(6, 4, 1, 3, component).Edges() {
			edges = append(edges, fmt.Sprint(component, "/", edge.Top, " ", component, "/", edge.Bottom, " ", 1+edge.Top))
		}
	}
	m := Normalize(fixture.Parse(strings.Join(edges, ";")), Scaling{Top: 0.5, Bottom: 0.5, Share: 1})
	got := fixture.Must(m.SVD(t.Context(), Options{Rank: 5}))
	if compareToDense(t, m, 5, got); got.Products > components/3 {
		t.Errorf("%d products for %d components", got.Products, components)
	}
}

func TestSmallComponentsGetOnlyWhatIsLeft(t *testing.T) {
	g := listed(130, func(i int) string {
		if i < 100 {
			return fmt.Sprint("t", i/2, " b", (i+1)/2) // a path of rank 50
		}
		return fmt.Sprint("lone", i, " only", i)
	})
	for _, c := range []struct {
		options Options
		want    int
	}{{Options{Rank: 20}, 1}, {Options{Rank: 20, LargeFirst: true}, 20}, {Options{Rank: 60, LargeFirst: true}, 50}} {
		d, err := Normalize(g, Symmetric).SVD(t.Context(), c.options)
		if err != nil || d.Dimensions[0] != c.want || len(d.Values) != c.options.Rank {
			t.Errorf("%+v: the path has %d of %d dimensions (%v), want %d", c.options, d.Dimensions[0], len(d.Values), err, c.want)
		}
	}
}

func TestSameBytesOnAnyThreads(t *testing.T) {
	m := Normalize(fixture.Blocks(9000, 5000, 30, 6, 1), Symmetric)
	solve := func() SVD {
		d, err := m.SVD(t.Context(), Options{Rank: 24, Seed: 7})
		if err != nil {
			t.Fatal(err)
		}
		return d.SVD
	}
	if !reflect.DeepEqual(fixture.WithThreads(1, solve), fixture.WithThreads(8, solve)) {
		t.Error("1 and 8 threads differ")
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options := Options{Rank: 24, Progress: func(string, int, int) { cancel() }}
	if _, err := Normalize(fixture.Blocks(900, 500, 3, 6, 1), Symmetric).SVD(ctx, options); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
