package gebe

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/similar"
)

// denseH forms W and H from their definitions, in float64.
func denseH(g *bigraph.Graph, paths Paths, normalize Normalization) (w, h *mat.Dense) {
	w = mat.NewDense(g.NumTop(), g.NumBottom(), nil)
	for _, edge := range g.Edges() {
		w.Set(edge.Top, edge.Bottom, float64(edge.Weight))
	}
	if normalize != Spectral {
		raw, extra := mat.DenseCopyOf(w), 0.0
		if normalize == Regularized {
			extra = regularShare * mat.Sum(raw)
		}
		w.Apply(func(i, j int, v float64) float64 {
			return v / math.Sqrt((mat.Sum(raw.RowView(i))+extra/float64(g.NumTop()))*(mat.Sum(raw.ColView(j))+extra/float64(g.NumBottom())))
		}, raw)
	}
	var svd mat.SVD
	svd.Factorize(w, mat.SVDNone)
	w.Scale(1/svd.Values(nil)[0], w)

	var gram, power mat.Dense
	gram.Mul(w, w.T())
	h = mat.NewDense(g.NumTop(), g.NumTop(), nil)
	for l, weight := range fixture.Must(paths.Omega()) {
		power.Pow(&gram, l)
		power.Scale(weight, &power)
		h.Add(h, &power)
	}
	return w, h
}

func product(a, b mat.Matrix) *mat.Dense {
	var c mat.Dense
	c.Mul(a, b)
	return &c
}

func cosinesOf(h *mat.Dense) *mat.Dense {
	var s mat.Dense
	s.Apply(func(i, j int, v float64) float64 { return v / math.Sqrt(h.At(i, i)*h.At(j, j)) }, h)
	return &s
}

func weighted(g *bigraph.Graph) *bigraph.Graph {
	return g.Core(1).Reweighted(func(e bigraph.Edge) float32 { return float32(1 + (e.Top+e.Bottom)%3) })
}

// The slides sum two paths each: 0.4·0.6 + 0.5·0.5 = 0.49, and that times 0.1 = 0.049.
func TestTheSlidesWorkedExamples(t *testing.T) {
	g := fixture.Parse("u1 v2 0.4; u1 v3 0.5; u3 v2 0.6; u3 v3 0.5; u3 v4 0.1")
	p := fixture.Must(NewProximity(t.Context(), g, Paths{Weighting: Uniform, Tau: 1}, Unscaled))
	const omega = 0.5
	if q2 := fixture.Must(p.H(t.Context(), 0)).At(0, 1) / omega; math.Abs(q2-0.49) > 1e-6 {
		t.Errorf("q₂ = %v, want 0.49", q2)
	}
	if q3 := fixture.Must(p.MHP(t.Context(), 0)).At(0, 2) / omega; math.Abs(q3-0.049) > 1e-7 {
		t.Errorf("q₃ = %v, want 0.049", q3)
	}
}

func TestOmega(t *testing.T) {
	for paths, want := range map[Paths][]float64{
		{Weighting: Uniform, Tau: 3}:                {0.25, 0.25, 0.25, 0.25},
		{Weighting: Geometric, Alpha: 0.25, Tau: 2}: {0.25, 0.1875, 0.140625},
		{Lambda: 2, Tau: 3}:                         {0.135335, 0.270671, 0.270671, 0.180447},
	} {
		if got := fixture.Must(paths.Omega()); !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) {
			t.Errorf("%+v: got %v, want %v", paths, got, want)
		}
	}
}

func TestAgainstDenseH(t *testing.T) {
	const dim = 5
	g := weighted(fixture.Blocks(45, 35, dim, 6, 1))
	tops := g.TopNodes()
	for _, normalize := range []Normalization{Regularized, Symmetric, Spectral} {
		for _, weighting := range []Weighting{Poisson, Geometric, Uniform} {
			options := Options{Dim: dim, Normalize: normalize, Tolerance: 1e-5}
			iterated := GEBE{Options: options, Weighting: weighting, Iterations: 2000}
			w, h := denseH(g, iterated.paths(), normalize)
			check := func(what string, got, want mat.Matrix) {
				t.Helper()
				if !mat.EqualApprox(got, want, 2e-4) {
					t.Errorf("%s, %s: %s differs from the dense one", normalize, weighting, what)
				}
			}
			p := fixture.Must(NewProximity(t.Context(), g, iterated.paths(), normalize))
			check("MHP", fixture.Must(p.MHP(t.Context(), tops...)), product(h, w))
			check("MHS", fixture.Must(p.MHS(t.Context(), tops...)), cosinesOf(h))

			var svd mat.SVD
			var z mat.Dense
			svd.Factorize(h, mat.SVDThinU)
			svd.UTo(&z)
			leading := z.Slice(0, g.NumTop(), 0, dim)
			truncated := product(product(leading, mat.NewDiagDense(dim, svd.Values(nil)[:dim])), leading.T())
			fits := []*Embedding{fixture.Must(iterated.Embed(t.Context(), g))}
			if weighting == Poisson {
				fits = append(fits, fixture.Must(GEBEP(options).Embed(t.Context(), g)))
			}
			for _, e := range fits {
				check("UUᵀ", product(e.Top, e.Top.T()), truncated)
				check("V", e.Bottom, product(w.T(), e.Top))
			}

			var o1, o2 mat.Dense
			o1.Sub(product(truncated, w), product(h, w))
			o2.Sub(cosinesOf(truncated), cosinesOf(h))
			want := Objective{math.Pow(mat.Norm(&o1, 2), 2) / float64(g.NumTop()*g.NumBottom()), math.Pow(2*mat.Norm(&o2, 2)/float64(g.NumTop()), 2)}
			if got := fixture.Must(p.Objective(t.Context(), fits[0].Vectors())); math.Abs(got.O1/want.O1-1)+math.Abs(got.O2/want.O2-1) > 2e-3 {
				t.Errorf("%s, %s: the objective is %+v, want %+v", normalize, weighting, got, want)
			}
		}
	}
}

func TestSmallComponentsAreAnsweredExactly(t *testing.T) {
	var b bigraph.Builder
	for _, edge := range fixture.Blocks(120, 60, 3, 6, 1).Edges() {
		b.AddEdge(fmt.Sprint("t", edge.Top), fmt.Sprint("b", edge.Bottom), 1)
	}
	for _, edge := range [][2]string{{"a", "x"}, {"b", "x"}, {"b", "y"}, {"c", "y"}, {"c", "z"}} {
		b.AddEdge(edge[0], edge[1], 9)
	}
	g := fixture.Must(b.Graph())
	var file bytes.Buffer
	if err := fixture.Must(embedding.Fit(t.Context(), g, GEBEP{Dim: 8})).Encode(&file); err != nil {
		t.Fatal(err)
	}
	model := fixture.Must(embedding.Decode(bytes.NewReader(file.Bytes()), int64(file.Len())))
	a, x := g.NumTop()-3, g.NumBottom()-3
	if length := linalg.Norm(fixture.Must(model.Vectors()).Top.Row(a)); length != 0 {
		t.Errorf("a small component took a dimension: its vector has length %v", length)
	}

	check := func(what string, got []embedding.Scored, want *mat.Dense, row int, nodes ...int) {
		t.Helper()
		if !slices.EqualFunc(got, nodes, func(s embedding.Scored, node int) bool {
			return s.Node == node && math.Abs(float64(s.Score)-want.At(row, node)) < 1e-5
		}) {
			t.Errorf("%s: got %v, want nodes %v with the dense values", what, got, nodes)
		}
	}
	w, h := denseH(g, Paths{}, Regularized)
	_, bottomH := denseH(g.Transpose(), Paths{}, Regularized)
	check("recommended", fixture.Must(embedding.TopN(t.Context(), model.Scorer, g, []int32{0, int32(a)}, embedding.TopNOptions{N: 2}))[1], product(h, w), a, x+1, x+2)
	check("scored", []embedding.Scored{{Node: x + 1, Score: model.Scorer.Score(a, x+1)}}, product(h, w), a, x+1)
	check("similar tops", byCosine(t, model, bigraph.Top, a), cosinesOf(h), a, a+1, a+2)
	check("similar bottoms", byCosine(t, model, bigraph.Bottom, x), cosinesOf(bottomH), x, x+1, x+2)
}

func byCosine(t *testing.T, model *embedding.Model, side bigraph.Side, node int) []embedding.Scored {
	return fixture.Must(similar.ByCosine(t.Context(), model, side, []int32{int32(node)}, similar.Options{}))[0]
}

func TestAwkwardGraphsGiveFiniteAnswers(t *testing.T) {
	for name, g := range fixture.Awkward() {
		for _, normalize := range []Normalization{Regularized, Symmetric, Spectral} {
			options := Options{Dim: 15, Normalize: normalize}
			for _, method := range []embedding.Method{GEBEP(options), GEBE{Options: options, Weighting: Uniform, Iterations: 20}} {
				model, err := embedding.Fit(t.Context(), g, method)
				if err != nil {
					t.Fatalf("%s, %s, %s: %v", name, normalize, method.Name(), err)
				}
				e, scores := fixture.Must(model.Vectors()), linalg.NewMatrix(g.NumTop(), g.NumBottom())
				model.Scorer.ScoreRows(scores.Data, g.TopNodes())
				if e.Dim() == 0 || !linalg.Finite(slices.Concat(e.Top.Data, e.Bottom.Data, scores.Data)) {
					t.Errorf("%s, %s, %s: no dimension, or a value that is not finite", name, normalize, method.Name())
				}
			}
		}
	}
}

func TestALowerRankIsReported(t *testing.T) {
	if e := fixture.Must(GEBEP{Dim: 15}.Embed(t.Context(), fixture.Awkward()["disjoint edges"])); e.Dim() != 10 {
		t.Errorf("10 disjoint edges have %d dimensions", e.Dim())
	}
}

func TestANodeWithNoEdgeIsNobodysNeighbor(t *testing.T) {
	g := fixture.Parse("lone; a x; a y; b x; c y")
	for _, method := range []embedding.Method{GEBEP{}, GEBE{}} {
		model := fixture.Must(embedding.Fit(t.Context(), g, method))
		like := func(node int) []embedding.Scored {
			return byCosine(t, model, bigraph.Top, node)
		}
		if vector := fixture.Must(model.Vectors()).Top.Row(0); linalg.Norm(vector) != 0 || len(like(0)) != 0 || len(like(1)) != 2 {
			t.Errorf("%s: its vector is %v, it is like %v, and another is like %v", method.Name(), vector, like(0), like(1))
		}
	}
}

func TestSameBytesOnAnyThreads(t *testing.T) {
	g := fixture.Blocks(4000, 3000, 20, 6, 1)
	for _, method := range []embedding.Method{GEBEP{Dim: 20}, GEBE{Options: Options{Dim: 20}, Iterations: 3}} {
		fit := func() *embedding.Embedding {
			return fixture.Must(fixture.Must(embedding.Fit(t.Context(), g, method)).Vectors())
		}
		if !reflect.DeepEqual(fixture.WithThreads(1, fit), fixture.WithThreads(8, fit)) {
			t.Errorf("%s differs between 1 and 8 threads", method.Name())
		}
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for _, method := range []embedding.Method{
		GEBEP{Dim: -1}, GEBEP{Dim: maxDim + 1}, GEBEP{Lambda: math.NaN()}, GEBEP{Tolerance: 1e-12}, GEBEP{Normalize: "none"},
		GEBEP{Normalize: Unscaled}, GEBE{Alpha: 1}, GEBE{Tau: -1}, GEBE{Iterations: -1}, GEBE{Weighting: "normal"},
	} {
		if _, err := method.Fit(t.Context(), fixture.Parse("a x")); err == nil {
			t.Errorf("%+v was taken", method)
		}
	}
}

// The reference values are SciPy's.
func TestSingularValuesOfRealNetworks(t *testing.T) {
	fixture.DataDir(t)
	embed := func(name string, p GEBEP) *Embedding {
		return fixture.Must(p.Embed(t.Context(), fixture.Must(dataset.Load(t.Context(), name)).Unweighted()))
	}
	dblp := embed("dblp", GEBEP{Normalize: Symmetric}).SingularValues
	if math.Abs(dblp[31]-0.646685) > 1e-5 || math.Abs(dblp[127]/0.537758-1) > 1e-3 {
		t.Errorf("dblp has σ₃₂ = %v and σ₁₂₈ = %v", dblp[31], dblp[127])
	}
	if wikipedia := embed("wikipedia", GEBEP{Normalize: Symmetric, Dim: 134}).SingularValues; wikipedia[132] < 1-1e-5 || wikipedia[133] > 1-1e-3 {
		t.Errorf("wikipedia has σ₁₃₃ = %v and σ₁₃₄ = %v", wikipedia[132], wikipedia[133])
	}
	e := embed("condmat", GEBEP{})
	for top, component := range e.graph.Components().Top {
		if missed := linalg.Norm(e.Top.Row(top)) == 0; missed != (component > 0) || missed != e.Local.Unembedded(bigraph.Top, top) {
			t.Fatalf("condmat's author %d is in component %d, and has a zero vector: %v", top, component, missed)
		}
	}
}
