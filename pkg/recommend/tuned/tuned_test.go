package tuned

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/gebe"
	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
	"github.com/twomode-go/twomode/pkg/model"
)

var walks = termSet{Walks: true}

func fit(t *testing.T, m Method, g *bigraph.Graph) *Scorer {
	t.Helper()
	return fixture.Must(m.Fit(t.Context(), g)).(*Scorer)
}

func allScores(s embedding.Scorer, g *bigraph.Graph) linalg.Matrix {
	scores := linalg.NewMatrix(g.NumTop(), g.NumBottom())
	s.ScoreRows(scores.Data, g.TopNodes())
	return scores
}

// ring is large enough to teach a ranker.
func ring(t *testing.T) *bigraph.Graph {
	t.Helper()
	shape := model.Model{N: 3000, M: 1000, Top: model.ScaleFree(2.7, 10), Bottom: model.ScaleFree(2.7, 30), Beta: 3, MeanDegree: 10}
	return fixture.Must(shape.Sample(t.Context(), model.Options{Seed: 1})).Graph
}

// withSmallComponent ends with the path p–u–q–v–r–w.
func withSmallComponent(g *bigraph.Graph) *bigraph.Graph {
	var edges []string
	for _, edge := range g.Edges() {
		edges = append(edges, fmt.Sprint("t", edge.Top, " b", edge.Bottom, " ", 1+edge.Bottom%3))
	}
	return fixture.Parse(strings.Join(edges, ";") + "; p u; q u; q v; r v; r w")
}

func TestScoresAreTheFormula(t *testing.T) {
	g := withSmallComponent(fixture.Blocks(70, 40, 4, 6, 1))
	f := filterParameters{0.01, [walkOrders]float32{1, -0.3}, [len(stairs)]float32{0.5, 0.25, 0.125}, 0.3}
	tuner := &tuner{plan: plan{rank: 12}}
	space := fixture.Must(tuner.decompose(t.Context(), g, normalization{Power: 0.5, Top: 0.35, Bottom: 0.2}))
	s := newScorer(space, Report{Filter: f, termSet: walks}, nil)

	w := mat.NewDense(g.NumTop(), g.NumBottom(), nil)
	for _, edge := range g.Edges() {
		w.Set(edge.Top, edge.Bottom, math.Sqrt(float64(edge.Weight)))
	}
	var a, p, squared, q, filter, want mat.Dense
	var svd mat.SVD
	a.Apply(func(i, j int, v float64) float64 {
		return v * math.Pow(mat.Sum(w.RowView(i)), -0.35) * math.Pow(mat.Sum(w.ColView(j)), -0.2)
	}, w)
	svd.Factorize(&a, mat.SVDNone)
	a.Scale(1/svd.Values(nil)[0], &a)
	svd.Factorize(a.Slice(0, g.NumTop()-3, 0, g.NumBottom()), mat.SVDThinV) // the large component's
	svd.VTo(&q)
	gains := make([]float64, q.RawMatrix().Cols)
	copy(gains, []float64{0.875, 0.875, 0.375, 0.375, 0.375, 0.375, 0.375, 0.375, 0.125, 0.125, 0.125, 0.125})
	filter.Product(&q, mat.NewDiagDense(len(gains), gains), q.T())
	p.Mul(a.T(), &a)
	squared.Mul(&p, &p)
	filter.Apply(func(i, j int, v float64) float64 {
		if j >= g.NumBottom()-3 { // in the small component
			return p.At(i, j) + 0.5*squared.At(i, j)
		}
		return v + p.At(i, j) - 0.3*squared.At(i, j)
	}, &filter)
	want.Mul(&a, &filter)
	want.Apply(func(i, j int, v float64) float64 {
		if v *= math.Pow(float64(space.degrees[j]), 0.3); i >= g.NumTop()-3 { // in the small component
			return v
		}
		return v + 0.01*mat.Sum(a.RowView(i))*float64(space.counts[j])
	}, &want)

	columns := allScores(embedding.Transpose(s, g), g.Transpose())
	if !mat.EqualApprox(allScores(s, g), &want, 1e-4) || !mat.EqualApprox(columns.T(), &want, 1e-4) {
		t.Error("the rows or the columns differ from the dense formula")
	}
	if formed := newScorer(space, Report{Filter: f, termSet: termSet{Walks: true, Formed: true}}, nil); !mat.EqualApprox(allScores(formed, g), &want, 1e-4) {
		t.Error("with P as a matrix, the rows differ from the dense formula")
	}
	popular := 0.01 * mat.Sum(a.RowView(3)) * float64(space.counts[5])
	if sum := mat.Sum(s.explain(ranking.HistoryOf(g, 3), []int32{5})); math.Abs(sum+popular-want.At(3, 5)) > 1e-4 {
		t.Errorf("the reasons add up to %v, want %v", sum, want.At(3, 5)-popular)
	}
}

func TestItBeatsPopularityAndGEBEp(t *testing.T) {
	check := func(t *testing.T, g *bigraph.Graph, m Method) {
		t.Helper()
		results := fixture.Must(eval.Compare(t.Context(), g, []embedding.Method{m, gebe.GEBEP{}}, eval.Options{}))
		for _, rival := range results[1:] {
			if ours := results[0].Mean.NDCG; ours <= rival.Mean.NDCG {
				t.Errorf("NDCG is %.4f, and %s has %.4f", ours, rival.Method, rival.Mean.NDCG)
			}
		}
	}
	t.Run("generated", func(t *testing.T) { check(t, ring(t), Method{Dim: 64}) })
	t.Run("dblp", func(t *testing.T) {
		fixture.DataDir(t)
		check(t, fixture.Must(dataset.Load(t.Context(), "dblp")), Method{})
	})
}

func TestARerankedModelIsTheSameOnAnyThreadsAndFromItsFile(t *testing.T) {
	g := ring(t)
	file := func() []byte {
		var file bytes.Buffer
		if err := fixture.Must(embedding.Fit(t.Context(), g, Method{Dim: 32, Budget: 4})).Encode(&file); err != nil {
			t.Fatal(err)
		}
		return file.Bytes()
	}
	one := fixture.WithThreads(1, file)
	if !bytes.Equal(one, fixture.WithThreads(8, file)) {
		t.Error("1 and 8 threads differ")
	}
	fitted, loaded := fit(t, Method{Dim: 32, Budget: 4}, g), fixture.Must(embedding.Decode(bytes.NewReader(one), int64(len(one)))).Scorer
	if r := fitted.Report; !r.Reranked || r.Validation.Recall < 2*r.Popularity.Recall {
		t.Errorf("the report is %v", r)
	}
	if !reflect.DeepEqual(allScores(fitted, g), allScores(loaded, g)) {
		t.Error("the loaded model scores differently")
	}
}

func TestFewBottomNodesGetPAsAMatrix(t *testing.T) {
	g := fixture.Blocks(16000, 130, 10, 6, 1)
	fitted := fixture.Must(embedding.Fit(t.Context(), g, Method{Dim: 16, Budget: 2}))
	var file bytes.Buffer
	if err := fitted.Encode(&file); err != nil {
		t.Fatal(err)
	}
	loaded := fixture.Must(embedding.Decode(bytes.NewReader(file.Bytes()), int64(file.Len()))).Scorer.(*Scorer)
	if r := loaded.Report; !r.Formed || r.Validation.Recall < 2*r.Popularity.Recall || loaded.Score(7, 17) != fitted.Scorer.Score(7, 17) {
		t.Errorf("the report is %+v, and a score %v for %v", r, loaded.Score(7, 17), fitted.Scorer.Score(7, 17))
	}
}

func TestASmallBudgetLeavesTheLowRankTerm(t *testing.T) {
	g := withSmallComponent(ring(t))
	s := fit(t, Method{Budget: 1e-3}, g)
	if s.Report.Walks || s.Report.Validation.Users != 0 || !strings.HasPrefix(s.String(), "starting values") {
		t.Errorf("the report is %v", s)
	}
	searched, scores := fixture.Must(embedding.TopN(t.Context(), s, g, g.TopNodes(), embedding.TopNOptions{N: 1})), allScores(s, g)
	for top, list := range searched {
		if want := ranking.Best(scores.Row(top), 1, g.Neighbors(top), nil)[0]; math.Abs(float64(list[0].Score-want.Score)) > 1e-5 {
			t.Fatalf("top node %d: searching the factors gives %v, and its row %v", top, list[0], want)
		}
	}
	if best := searched[g.NumTop()-3][0].Node; g.BottomNames().Name(best) != "v" {
		t.Errorf("in the small component, p gets %s, want v", g.BottomNames().Name(best))
	}
}

func TestASmallComponentComesFirstUnderAnyWalks(t *testing.T) {
	g := withSmallComponent(fixture.Blocks(70, 40, 4, 6, 1))
	space := fixture.Must((&tuner{plan: plan{rank: 12}}).decompose(t.Context(), g, normalization{Top: 0.35, Bottom: 0.35}))
	p, v := g.NumTop()-3, int32(g.NumBottom()-2)
	for _, report := range []Report{{Filter: firstFilter()}, {Filter: firstFilter(), termSet: walks}, {termSet: walks}, {Filter: filterParameters{Popularity: 10}, termSet: walks}} {
		list := ranking.Best(allScores(newScorer(space, report, nil), g).Row(p), 2, g.Neighbors(p), nil)
		if !reflect.DeepEqual(ranking.NodesOf(list), []int32{v, v + 1}) {
			t.Errorf("under %+v, p gets %v, want v and w", report, list)
		}
	}
}

func TestListsOfManyComponentsAreThoseOfWholeRows(t *testing.T) {
	edges := []string{"lone", "- unused"}
	for _, edge := range fixture.Blocks(150, 130, 4, 6, 1).Edges() {
		edges = append(edges, fmt.Sprint("t", edge.Top, " b", edge.Bottom))
	}
	for component := range uint64(30) {
		for _, edge := range fixture.Skewed(1+int(component), 5, 1+int(component), component).Edges() {
			edges = append(edges, fmt.Sprint("t", component, "/", edge.Top, " b", component, "/", edge.Bottom))
		}
	}
	g := fixture.Parse(strings.Join(edges, ";"))
	for _, method := range []embedding.Method{Method{Dim: 16}, Method{Dim: 16, Budget: 1e-3}, gebe.GEBEP{Dim: 16}} {
		fitted := fixture.Must(method.Fit(t.Context(), g))
		for side, scorer := range []embedding.Scorer{fitted, embedding.Transpose(fitted, g)} {
			view := g.From(bigraph.Side(side))
			allowed := make([]bool, view.NumBottom())
			for node := range allowed {
				allowed[node] = node%3 > 0
			}
			lists := fixture.Must(embedding.TopN(t.Context(), scorer, view, view.TopNodes(), embedding.TopNOptions{N: 7, Allowed: allowed}))
			scores := allScores(scorer, view)
			for node, list := range lists {
				want := ranking.Best(scores.Row(node), 7, view.Neighbors(node), allowed)
				if ranking.HooksOf(fitted).Local.Unembedded(bigraph.Side(side), node) && !slices.Equal(ranking.NodesOf(list), ranking.NodesOf(want)) {
					t.Fatalf("%+v, side %d, node %d: got %v, want %v", method, side, node, list, want)
				}
			}
		}
	}
}

func TestAwkwardGraphsGiveFiniteScores(t *testing.T) {
	graphs := fixture.Awkward()
	graphs["wild weights"] = ring(t).Reweighted(func(edge bigraph.Edge) float32 { return []float32{0, 1e-45, 1, 3e38}[(edge.Top+edge.Bottom)%4] })
	for name, g := range graphs {
		if norm := linalg.Norm(allScores(fit(t, Method{Dim: 16, Budget: 3}, g), g).Data); !(norm > 0 && norm < math.Inf(1)) {
			t.Errorf("%s: the scores have norm %v", name, norm)
		}
	}
}

func TestCancelling(t *testing.T) {
	for _, stage := range []string{"decomposing", "tuning", "learning to rank", "ranking"} {
		ctx, cancel := context.WithCancel(t.Context())
		m := Method{Dim: 16, Budget: 2, Progress: func(now string, _, _ int) {
			if now == stage {
				cancel()
			}
		}}
		if _, err := m.Fit(ctx, ring(t)); !errors.Is(err, context.Canceled) {
			t.Errorf("while %s: got %v", stage, err)
		}
		cancel()
	}
}

func TestTheSearchScoresAsTheFilterDoes(t *testing.T) {
	g := fixture.Skewed(70, 40, 600, 1)
	f := filterParameters{0.01, [walkOrders]float32{1, -0.3}, [len(stairs)]float32{0.5, 0.25}, 0.4}
	tuner := &tuner{plan: plan{rank: 12}, whole: g, held: g}
	space := fixture.Must(tuner.decompose(t.Context(), g, normalization{Top: 0.35, Bottom: 0.35}))
	p := fixture.Must(tuner.pools(t.Context(), newSieve(space, f, walks), []int32{3}))[0]
	searched := make([]float32, p.terms.Cols)
	p.score(searched, make([]float32, len(searched)), &f)

	served := ranking.Best(allScores(newScorer(space, Report{Filter: f, termSet: walks}, nil), g).Row(3), 5, g.Neighbors(3), nil)
	for place, entry := range ranking.Best(searched, 5, nil, nil) {
		if want := served[place].Score; math.Abs(float64(entry.Score/want-1)) > 0.01 {
			t.Errorf("place %d scores %v in the search, and %v when served", place, entry.Score, want)
		}
	}
}
