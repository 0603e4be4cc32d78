package eval

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/progress"
)

// noisyCases labels the edges of a graph by random vectors of uneven scale.
func noisyCases(t testing.TB, nodes, degree, dim int) (*embedding.Embedding, *bigraph.Graph) {
	rng := rand.New(rand.NewPCG(1, 2))
	e := &embedding.Embedding{Top: embedding.Matrix(linalg.NewMatrix(nodes, dim)), Bottom: embedding.Matrix(linalg.NewMatrix(nodes, dim))}
	for i := range e.Top.Data {
		scale := 1 / float64(1+i%dim*3)
		e.Top.Data[i], e.Bottom.Data[i] = float32(scale*(rng.NormFloat64()+1)), float32(scale*rng.NormFloat64())
	}
	g := fixture.Blocks(nodes, nodes, 1, degree, 1)
	rows := g.Rows()
	for _, edge := range g.Edges() {
		signal := e.Score(edge.Top, edge.Bottom) + e.Top.Row(edge.Top)[0] - 2*e.Bottom.Row(edge.Bottom)[1]
		rows.Weights = append(rows.Weights, float32(min(1, max(0, math.Ceil(float64(signal)+rng.NormFloat64())))))
	}
	pairs, err := bigraph.FromRows(g.TopNames(), g.BottomNames(), rows)
	if err != nil {
		t.Fatal(err)
	}
	return e, pairs
}

// newton fits dense features, of which the last is the intercept's.
func newton(x *mat.Dense, labels, penalties []float64) []float64 {
	n, dim := x.Dims()
	w := mat.NewVecDense(dim, nil)
	for range 20 {
		hessian, gradient := mat.NewSymDense(dim, nil), mat.NewVecDense(dim, nil)
		for j, penalty := range penalties {
			hessian.SetSym(j, j, penalty)
			gradient.SetVec(j, penalty*w.AtVec(j))
		}
		for i := range n {
			p := 1 / (1 + math.Exp(-mat.Dot(x.RowView(i), w)))
			gradient.AddScaledVec(gradient, p-labels[i], x.RowView(i))
			hessian.SymRankOne(hessian, p*(1-p), x.RowView(i))
		}
		var step mat.VecDense
		_ = step.SolveVec(hessian, gradient)
		w.SubVec(w, &step)
	}
	return w.RawVector().Data[:dim-1]
}

func TestRegressionFindsNewtonsMinimum(t *testing.T) {
	const dim, c = 5, 0.05
	e, pairs := noisyCases(t, 700, 5, dim)
	for product, describe := range map[bool]featureMap{false: concatenate, true: multiply} {
		var cells, labels, penalties []float64
		for _, pair := range pairs.Edges() {
			u, v := mat.Row(nil, pair.Top, e.Top), mat.Row(nil, pair.Bottom, e.Bottom)
			if product {
				floats.Mul(u, v)
				v = nil
			}
			cells, labels = append(append(append(cells, u...), v...), 1), append(labels, float64(pair.Weight))
		}
		x := mat.NewDense(len(labels), len(cells)/len(labels), cells)
		for j := range x.RawMatrix().Cols - 1 {
			if penalties = append(penalties, 1/c); product {
				penalties[j] *= stat.PopVariance(mat.Col(nil, j, x), nil)
			}
		}
		fit := func() []float32 {
			m := regression{c: c, standardize: product, report: progress.Func(nil).Counter("", 0)}
			weights, err := m.fit(t.Context(), describe, e, pairs)
			if err != nil {
				t.Fatal(err)
			}
			return weights
		}
		got, want := fixture.WithThreads(1, fit), newton(x, labels, penalties)
		for j := range want {
			if !(math.Abs(float64(got[j])-want[j]) < 2e-3*floats.Norm(want, 2)) {
				t.Fatalf("Hadamard %v: got the weights %v, want %v", product, got, want)
			}
		}
		if !slices.Equal(got, fixture.WithThreads(8, fit)) {
			t.Errorf("Hadamard %v: the weights depend on the threads", product)
		}
	}
}

func TestClassifySurvivesAnyScale(t *testing.T) {
	for _, scale := range []float32{0, 1e-30, 1e-12, 1e12, 1e30} {
		e, pairs := noisyCases(t, 300, 5, 4)
		for i := range e.Top.Data {
			e.Top.Data[i] *= scale
		}
		for _, hadamard := range []bool{false, true} {
			if m, err := Classify(t.Context(), e, pairs, pairs, ClassifyOptions{Hadamard: hadamard}); err != nil || !(m.AUCROC >= 0.5) {
				t.Errorf("scale %v, Hadamard %v: got %+v (%v)", scale, hadamard, m, err)
			}
		}
	}
}

func BenchmarkClassifyMillionPairs(b *testing.B) {
	e, pairs := noisyCases(b, 40_000, 25, 128)
	for name, options := range map[string]ClassifyOptions{"concatenated": {}, "hadamard": {Hadamard: true}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Classify(b.Context(), e, pairs, pairs, options); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
