package recommend

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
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
)

// eachServer runs a test on the default method and on GEBEᵖ.
func eachServer(t *testing.T, g *bigraph.Graph, test func(t *testing.T, r *Recommender)) {
	t.Helper()
	for _, method := range []embedding.Method{nil, gebe.GEBEP{Dim: 8, Tolerance: 1e-5}} {
		r := fixture.Must(Fit(t.Context(), g, method))
		t.Run(r.Method, func(t *testing.T) { test(t, r) })
	}
}

func bottoms(entries []Recommendation) string {
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Bottom.Name)
	}
	return strings.Join(names, " ")
}

func TestListsHoldOnlyWhatIsAllowed(t *testing.T) {
	eachServer(t, fixture.Parse("a x; b x; b y; b z; c x; c z; d w; d z"), func(t *testing.T, r *Recommender) {
		for want, options := range map[string]Options{
			"w y z":   {},
			"w z":     {Deny: []string{"y"}},
			"w":       {Candidates: []string{"x", "y", "w"}, Deny: []string{"y"}},
			"":        {Candidates: []string{}},
			"w x y z": {ShowSeen: true},
		} {
			got := strings.Fields(bottoms(fixture.Must(r.For(t.Context(), options, "a"))))
			if slices.Sort(got); strings.Join(got, " ") != want {
				t.Errorf("%+v: got %v, want %s", options, got, want)
			}
		}
	})
}

func TestNoHistoryGetsMarkedPopularity(t *testing.T) {
	eachServer(t, fixture.Parse("lone; - unused; a x; a y; b y; c y; c z; b z"), func(t *testing.T, r *Recommender) {
		for _, entries := range [][]Recommendation{fixture.Must(r.For(t.Context(), Options{}, "lone")), fixture.Must(r.ForNewcomer(t.Context(), Options{}, "new"))} {
			if bottoms(entries) != "y z x unused" || !entries[0].Popular || entries[0].Score != 3 {
				t.Errorf("got %+v", entries)
			}
		}
		if entries := fixture.Must(r.ForNewcomer(t.Context(), Options{}, "new", "unused")); bottoms(entries) != "y z x" || !entries[0].Popular {
			t.Errorf("a newcomer who has only a node with no edge got %+v", entries)
		}
		if entries := fixture.Must(r.For(t.Context(), Options{}, "a")); entries[0].Popular {
			t.Error("a node with edges got the fallback")
		}
	})
}

// groups has a large component in four groups, and a small one.
func groups() *bigraph.Graph {
	edges := []string{"p u", "q u", "q v", "r v", "r w"}
	for _, edge := range fixture.Blocks(400, 120, 4, 12, 1).Edges() {
		edges = append(edges, fmt.Sprint("t", edge.Top, " b", edge.Bottom))
	}
	return fixture.Parse(strings.Join(edges, ";"))
}

func TestANewcomerGetsTheListOfItsTwin(t *testing.T) {
	g := groups()
	eachServer(t, g, func(t *testing.T, r *Recommender) {
		for _, twin := range []string{"t5", "p"} {
			var has []string
			for _, bottom := range g.Neighbors(fixture.Must(g.TopNames().Find(twin))) {
				has = append(has, g.BottomNames().Name(int(bottom)))
			}
			options := Options{N: 2, Reasons: 2}
			got, want := fixture.Must(r.ForNewcomer(t.Context(), options, twin, has...)), fixture.Must(r.For(t.Context(), options, twin))
			if !slices.EqualFunc(got, want, func(a, b Recommendation) bool {
				return a.Bottom == b.Bottom && slices.Equal(a.Because, b.Because) && math.Abs(float64((a.Score-b.Score)/want[0].Score)) < 1e-3
			}) {
				t.Errorf("got %v, want %v", got, want)
			}
			if len(want[0].Because) == 0 || !slices.Contains(has, want[0].Because[0].Name) {
				t.Errorf("%s has %v, and the reasons are %v", twin, has, want[0].Because)
			}
		}
	})
}

func TestTopNodesForABottomNode(t *testing.T) {
	g := groups()
	eachServer(t, g, func(t *testing.T, r *Recommender) {
		for _, entry := range fixture.Must(r.For(t.Context(), Options{Side: bigraph.Bottom, Reasons: 1}, "b7")) {
			top, bottom := fixture.Must(g.TopNames().Find(entry.Top.Name)), fixture.Must(g.BottomNames().Find(entry.Bottom.Name))
			var number int
			if _, err := fmt.Sscanf(entry.Top.Name, "t%d", &number); err != nil || number%4 != 7%4 || g.HasEdge(top, bottom) || len(entry.Because) != 1 {
				t.Errorf("%+v is not a new top node of b7's group, with a reason", entry)
			}
		}
		if entries := fixture.Must(r.For(t.Context(), Options{Side: bigraph.Bottom, N: 1}, "v")); entries[0].Top.Name != "p" {
			t.Errorf("in the small component, got %v", entries)
		}
	})
}

func TestASavedModelServesTheSameToManyGoroutines(t *testing.T) {
	eachServer(t, groups(), func(t *testing.T, r *Recommender) {
		path := filepath.Join(t.TempDir(), "model.npz")
		if err := r.Save(path); err != nil {
			t.Fatal(err)
		}
		serve := func(r *Recommender) []any {
			return []any{fixture.Must(r.For(t.Context(), Options{Reasons: 1}, "p", "t0", "t1")), fixture.Must(r.Similar(t.Context(), bigraph.Bottom, "u", 3))}
		}
		loaded, want := fixture.Must(Load(path)), serve(r)
		var callers sync.WaitGroup
		for range 8 {
			callers.Go(func() {
				if got := serve(loaded); !reflect.DeepEqual(got, want) {
					t.Errorf("got %v, want %v", got, want)
				}
			})
		}
		callers.Wait()
	})
}

func TestErrorsNameTheRemedy(t *testing.T) {
	r := fixture.Must(Fit(t.Context(), fixture.Parse("alice Heat; bob Alien; carol Heat"), eval.Popularity))
	failure := func(_ any, err error) string { return fmt.Sprint(err) }
	for want, got := range map[string]string{
		`top nodes, no node is named "alise": the nearest names are "alice"`:  failure(r.For(t.Context(), Options{}, "alise")),
		`bottom nodes, no node is named "heat": the nearest names are "Heat"`: failure(r.For(t.Context(), Options{Deny: []string{"heat"}})),
		`"Heat" is a bottom node`: failure(r.For(t.Context(), Options{}, "Heat")),
		"cannot give reasons":     failure(r.For(t.Context(), Options{Reasons: 1})),
		"cannot score a newcomer": failure(r.ForNewcomer(t.Context(), Options{}, "new", "Heat")),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
}

func TestCancellingStopsTheReasonsOfALongList(t *testing.T) {
	r, options := fixture.Must(Fit(t.Context(), groups(), gebe.GEBEP{Dim: 8})), Options{N: 100, Reasons: 1}
	if last := fixture.Must(r.For(t.Context(), Options{N: 2000, Reasons: 1, ShowSeen: true}, "t0"))[80]; len(last.Because) != 1 {
		t.Errorf("far down a list, got %+v", last)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	hooked, explained := new(hookedScorer), 0
	hooked.Scorer = r.Scorer
	hooked.Reasons = func(history ranking.History, bottoms []int32) linalg.Matrix {
		cancel()
		explained += len(bottoms)
		return ranking.HooksOf(hooked.Scorer).Reasons(history, bottoms)
	}
	r.Scorer = hooked
	if _, err := r.For(ctx, options, "t0"); !errors.Is(err, context.Canceled) || explained >= options.N {
		t.Errorf("got %v after explaining %d entries", err, explained)
	}
}

type hookedScorer struct {
	embedding.Scorer
	ranking.Hooks
}

func TestNoNamesGiveNoLists(t *testing.T) {
	r := fixture.Must(Fit(t.Context(), groups(), eval.Popularity))
	for _, names := range [][]string{nil, {}} {
		if entries := fixture.Must(r.For(t.Context(), Options{}, names...)); len(entries) != 0 {
			t.Errorf("%#v got %d entries", names, len(entries))
		}
	}
	if _, err := r.For(t.Context(), Options{Side: 2}, "t0"); err == nil {
		t.Error("a third side was taken")
	}
}

// promotion is a business rule: bottom node 7 comes first.
type promotion struct {
	*gebe.Embedding
}

func (p promotion) Score(top, bottom int) float32 {
	if bottom == 7 {
		return 100
	}
	return p.Embedding.Score(top, bottom)
}

func (p promotion) ScoreRows(dst []float32, tops []int32) {
	p.Embedding.ScoreRows(dst, tops)
	for row := range tops {
		dst[row*p.Bottom.Rows+7] = 100
	}
}

func TestAnOverriddenScoreIsObeyed(t *testing.T) {
	g := groups()
	rule := promotion{fixture.Must(gebe.GEBEP{Dim: 8}.Embed(t.Context(), g))}
	for _, count := range []int{1, 127, 128, g.NumTop()} {
		options := embedding.TopNOptions{N: 1, ShowSeen: true}
		for _, list := range fixture.Must(embedding.TopN(t.Context(), rule, g, g.TopNodes()[:count], options)) {
			if list[0].Node != 7 {
				t.Fatalf("among %d lists, one starts with %v", count, list[0])
			}
		}
	}
	r := New(&embedding.Model{Graph: g, Scorer: rule})
	if entries := fixture.Must(r.For(t.Context(), Options{Side: bigraph.Bottom}, g.BottomNames().Name(7))); entries[0].Score != 100 {
		t.Errorf("from the bottom, got %v", entries[0])
	}
	if _, err := r.ForNewcomer(t.Context(), Options{}, "new", "b1"); err == nil {
		t.Error("a newcomer got a list without the rule")
	}
	if err := r.Encode(io.Discard); err == nil {
		t.Error("the model was saved without the rule")
	}
}
