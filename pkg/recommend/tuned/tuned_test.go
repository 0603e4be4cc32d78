package tuned

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/gebe"
	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
	"github.com/twomode-go/twomode/pkg/model"
	"github.com/twomode-go/twomode/pkg/recommend/classic"
)

// quick teaches the ranker on few top nodes.
var quick = Method{Dim: 16, Budget: 4}

func fit(t *testing.T, m Method, g *bigraph.Graph) *Scorer {
	t.Helper()
	return fixture.Must(m.Fit(t.Context(), g)).(*Scorer)
}

func someScores(s embedding.Scorer, g *bigraph.Graph) linalg.Matrix {
	tops := g.TopNodes()[:min(200, g.NumTop())]
	scores := linalg.NewMatrix(len(tops), g.NumBottom())
	s.ScoreRows(scores.Data, tops)
	return scores
}

// ring is large enough to teach a ranker.
var ring = sync.OnceValue(func() *bigraph.Graph {
	shape := model.Model{
		N: 3000, M: 1000, Top: model.ScaleFree(2.7, 10), Bottom: model.ScaleFree(2.7, 30), Beta: 3, MeanDegree: 10,
	}
	return fixture.Must(shape.Sample(context.Background(), model.Options{Seed: 1})).Graph
})

// An event is one row of a log.
type event struct {
	top, bottom int
	weight      float32
	time        float64
}

func logOf(tops, bottoms int, timed bool, events []event) *bigraph.Graph {
	names := func(count int) *bigraph.Names {
		texts := make([]string, count)
		for i := range texts {
			texts[i] = fmt.Sprint(i)
		}
		return fixture.Must(bigraph.NewNames(texts))
	}
	var list bigraph.EdgeList
	for _, e := range events {
		list.Top, list.Bottom = append(list.Top, int32(e.top)), append(list.Bottom, int32(e.bottom))
		list.Weights = append(list.Weights, e.weight)
		if timed {
			list.Times = append(list.Times, e.time)
		}
	}
	return fixture.Must(bigraph.FromEdges(names(tops), names(bottoms), list))
}

// shop is a log in which a product sells only for a while, to one of four groups of customers.
// A share of the purchases are of each customer's three staples.
func shop(staples float64) *bigraph.Graph {
	const customers, products, days, season = 1200, 800, 100, 60
	rng := rand.New(rand.NewPCG(1, 2))
	var events []event
	for range 15 * customers {
		customer, day := rng.IntN(customers), rng.Float64()*days
		product := (int(day/days*(products-season))+rng.IntN(season))/4*4 + customer%4
		if rng.Float64() < staples {
			product = (customer*7 + rng.IntN(3)*101) % products
		}
		events = append(events, event{customer, product, 1, day})
	}
	return logOf(customers, products, true, events)
}

func compare(t *testing.T, g *bigraph.Graph, options eval.Options, methods ...embedding.Method) []eval.Result {
	t.Helper()
	return fixture.Must(eval.Compare(t.Context(), g, methods, options))
}

func TestItBeatsPopularityAndGEBEp(t *testing.T) {
	results := compare(t, ring(), eval.Options{}, quick, gebe.GEBEP{})
	for _, rival := range results[1:] {
		if ours := results[0].Mean.NDCG; ours <= rival.Mean.NDCG {
			t.Errorf("NDCG is %.4f, and %s has %.4f", ours, rival.Method, rival.Mean.NDCG)
		}
	}
}

func TestItLearnsTrendAndTasteTogether(t *testing.T) {
	options := eval.Options{N: 10, Split: eval.SplitOptions{Holdout: eval.ByTime, Share: 0.03}}
	results := compare(t, shop(0), options, quick, classic.Trending{}, classic.Walk{Alpha: 1, Beta: 0.3})
	for _, rival := range results[1:] {
		if ours := results[0].Mean.Recall; ours < 1.5*rival.Mean.Recall {
			t.Errorf("recall is %.3f, and %s has %.3f", ours, rival.Method, rival.Mean.Recall)
		}
	}
}

func TestItLearnsRepeats(t *testing.T) {
	options := eval.Options{N: 3, ShowSeen: true, Split: eval.SplitOptions{Holdout: eval.ByTime, Share: 0.1}}
	// The three staples are 0.7 of the purchases, and a customer has some four other products.
	if got := compare(t, shop(0.7), options, quick)[0].Mean.Recall; got < 0.55 {
		t.Errorf("recall is %.3f", got)
	}
}

func TestALastBasketIsMostlyHeldOutWhole(t *testing.T) {
	const customers, baskets, size = 400, 3, 5
	var events []event
	for customer := range customers {
		for product := range baskets * size {
			events = append(events, event{customer, product, 1, float64(product / size)})
		}
	}
	g := logOf(customers, baskets*size, true, events)
	f := fold{train: g, held: g.FilterEvents(func(int) bool { return false })}
	f.holdOutNext(customers, 0)
	whole := 0
	for customer := range customers {
		if f.next.Degree(customer) == size {
			whole++
		}
	}
	if whole < customers*3/4 || whole == customers {
		t.Errorf("%d of %d last baskets are held out whole, want most but not all", whole, customers)
	}
}

func TestALowRatingIsNeitherALikeNorAReason(t *testing.T) {
	// Each viewer loves one of ten genres, and has tried another and hated it.
	const viewers, films, genres = 1500, 400, 10
	rng := rand.New(rand.NewPCG(1, 2))
	var events []event
	for viewer := range viewers {
		loved, hated := viewer%genres, (viewer+1+rng.IntN(genres-1))%genres
		for _, place := range rng.Perm(films / genres)[:8] {
			events = append(events, event{viewer, place*genres + loved, 10, 0}, event{viewer, place*genres + hated, 1, 0})
		}
	}
	g := logOf(viewers, films, false, events)
	s := fit(t, quick, g)
	loved, all := 0, 0
	for viewer, list := range fixture.Must(embedding.TopN(t.Context(), s, g, g.TopNodes()[:200], embedding.TopNOptions{})) {
		for _, entry := range list {
			all++
			if entry.Node%genres == viewer%genres {
				loved++
			}
		}
		history := ranking.HistoryOf(g, viewer)
		for i, share := range s.Reasons(history, ranking.NodesOf(list)).Data {
			if share > 0 && history.Weights[i%len(history.Weights)] == 1 {
				t.Fatalf("a film that viewer %d rated 1 is a reason", viewer)
			}
		}
	}
	if float64(loved) < 0.95*float64(all) {
		t.Errorf("%d of %d entries are of the loved genre", loved, all)
	}
}

func TestMostlyZerosAreEdgesWithoutARating(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	zeros := ring().Reweighted(func(bigraph.Edge) float32 { return []float32{0, 0, 0, 7, 9}[rng.IntN(5)] })
	with, without := fit(t, quick, zeros).Report.Validation, fit(t, quick, ring()).Report.Validation
	if with.Users != without.Users || with.NDCG < 0.95*without.NDCG {
		t.Errorf("with zeros it validates at %+v, and without weights at %+v", with, without)
	}
}

func TestItServesNothingWorseThanABaseline(t *testing.T) {
	// Edges fall by popularity alone, so nothing personal can be learned.
	served := map[string]bool{}
	for seed := range uint64(4) {
		g := fixture.Skewed(1000, 300, 5000, seed)
		s := fit(t, quick, g)
		r := s.Report
		served[r.Served] = true
		if r.Validation.Users == 0 || r.Validation.NDCG < max(r.Popularity.NDCG, r.Walk.NDCG) {
			t.Errorf("the report is %#v", r)
		}
		if r.Served != byPopularity {
			continue
		}
		got := ranking.Best(someScores(s, g).Row(5), 10, g.Neighbors(5), nil)
		want := ranking.Best(ranking.Popularity(g), 10, g.Neighbors(5), nil)
		if !slices.Equal(ranking.NodesOf(got), ranking.NodesOf(want)) || !strings.Contains(s.String(), "what it serves") {
			t.Errorf("%v; it lists %v, want %v", s, got, want)
		}
	}
	if !served[byPopularity] {
		t.Errorf("it served %v, and never popularity", served)
	}
}

func TestAModelIsTheSameOnAnyThreadsAndFromItsFile(t *testing.T) {
	for name, g := range map[string]*bigraph.Graph{"plain": ring(), "with times and repeats": shop(0.3)} {
		var fitted *embedding.Model
		file := func() []byte {
			var file bytes.Buffer
			fitted = fixture.Must(embedding.Fit(t.Context(), g, quick))
			if err := fitted.Encode(&file); err != nil {
				t.Fatal(err)
			}
			return file.Bytes()
		}
		one := fixture.WithThreads(1, file)
		if !bytes.Equal(one, fixture.WithThreads(8, file)) {
			t.Errorf("%s: 1 and 8 threads differ", name)
		}
		loaded := fixture.Must(embedding.Decode(bytes.NewReader(one), int64(len(one)))).Scorer.(*Scorer)
		if loaded.Report.Served != byRanker || !reflect.DeepEqual(someScores(fitted.Scorer, g), someScores(loaded, g)) {
			t.Errorf("%s: the loaded model serves by %s, or scores differently", name, loaded.Report.Served)
		}
		checkListsAreThoseOfWholeRows(t, loaded, g)
	}
}

func checkListsAreThoseOfWholeRows(t *testing.T, s *Scorer, g *bigraph.Graph) {
	t.Helper()
	scores, few := someScores(s, g), make([]bool, g.NumBottom())
	for bottom := range few {
		few[bottom] = bottom%37 == 0
	}
	for _, options := range []embedding.TopNOptions{{N: 10}, {N: 400, ShowSeen: true}, {N: 20, Allowed: few}} {
		for top, list := range fixture.Must(embedding.TopN(t.Context(), s, g, g.TopNodes()[:scores.Rows], options)) {
			hidden := g.Neighbors(top)
			if options.ShowSeen {
				hidden = nil
			}
			want := ranking.BestOf[embedding.Scored](scores.Row(top), options.N, hidden, options.Allowed)
			if !slices.Equal(list, want) || s.Score(top, list[0].Node) != list[0].Score {
				t.Fatalf("N = %d, top node %d: got %v, want %v", options.N, top, list, want)
			}
		}
	}
}

func TestASmallComponentComesFirstInAGraphTooSmallToTuneOn(t *testing.T) {
	g := fixture.Parse("a x; b x; c x; c y; p u; q u; q v; r v; r w")
	s := fit(t, Method{}, g)
	list := fixture.Must(embedding.TopN(t.Context(), s, g, []int32{3}, embedding.TopNOptions{N: 3}))[0]
	if got := ranking.NodesOf(list); !slices.Equal(got, []int32{3, 4, 0}) || !strings.Contains(s.String(), "untested") {
		t.Errorf("%v; p gets %v, want v, w and x", s, got)
	}
}

func TestAwkwardGraphsGiveFiniteScores(t *testing.T) {
	graphs := fixture.Awkward()
	graphs["wild weights"] = ring().Reweighted(func(edge bigraph.Edge) float32 {
		return []float32{0, 1e-45, 1, 3e38}[(edge.Top+edge.Bottom)%4]
	})
	var events []event
	for i, edge := range ring().Edges() {
		time := []float64{math.Inf(-1), -1e308, 0, 1e-300, float64(i), 1e308, math.Inf(1)}[i%7]
		events = append(events, event{edge.Top, edge.Bottom, 1, time})
	}
	graphs["wild times"] = logOf(ring().NumTop(), ring().NumBottom(), true, events)
	for name, g := range graphs {
		if norm := linalg.Norm(someScores(fit(t, quick, g), g).Data); !(norm > 0 && norm < math.Inf(1)) {
			t.Errorf("%s: the scores have norm %v", name, norm)
		}
	}
}

func TestCancelling(t *testing.T) {
	for _, stage := range []string{"tuning", "learning to rank", "ranking"} {
		ctx, cancel := context.WithCancel(t.Context())
		m := quick
		m.Progress = func(now string, _, _ int) {
			if now == stage {
				cancel()
			}
		}
		if _, err := m.Fit(ctx, ring()); !errors.Is(err, context.Canceled) {
			t.Errorf("while %s: got %v", stage, err)
		}
		cancel()
	}
}
