package recommend

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/gebe"
	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/recommend/classic"
	"github.com/twomode-go/twomode/pkg/recommend/tuned"
)

func TestUnknownNamesAreSkippedAndCounted(t *testing.T) {
	r := fixture.Must(Fit(t.Context(), fixture.Parse("a x; b x; b y; b z; c x; c z; d w; d z"), nil))
	var told []string
	options := Options{Candidates: []string{"y", "new", "z", "newer"}, Deny: []string{"z", "old"}, Fallback: true}
	options.Skipped = func(among string, names []string) { told = append(told, fmt.Sprint(among, names)) }
	entries := fixture.Must(r.ForSession(t.Context(), options, "stranger", Item{Name: "x"}, Item{Name: "gone"}))
	want := "candidates[new newer] denied nodes[old] names[stranger] items[gone]"
	if got := strings.Join(told, " "); bottoms(entries) != "y" || entries[0].Popular || got != want {
		t.Errorf("got %v, and was told %q", entries, got)
	}
	entries = fixture.Must(r.For(t.Context(), Options{N: 1, Fallback: true}, "a", "stranger"))
	if last := entries[1]; last.Top.Name != "stranger" || last.Bottom.Name != "x" || !last.Popular {
		t.Errorf("an unknown name got %+v", last)
	}
	if _, err := r.For(t.Context(), Options{Candidates: []string{"new"}}, "a"); err == nil {
		t.Error("candidates of which none is known were taken")
	}
	if _, err := r.ForNewcomer(t.Context(), Options{}, "new", "gone"); err == nil {
		t.Error("items of which none is known were taken")
	}
}

func TestASessionAddsToAKnownHistory(t *testing.T) {
	eachServer(t, groups(), func(t *testing.T, r *Recommender) {
		before := fixture.Must(r.For(t.Context(), Options{}, "t0"))
		if same := fixture.Must(r.ForSession(t.Context(), Options{}, "t0")); bottoms(same) != bottoms(before) {
			t.Errorf("with no item the list is %s, want %s", bottoms(same), bottoms(before))
		}
		items := []Item{{Name: before[0].Bottom.Name}}
		for bottom := 1; bottom < 100; bottom += 4 { // most of another group
			items = append(items, Item{fmt.Sprint("b", bottom), new(float32(1))})
		}
		after := strings.Fields(bottoms(fixture.Must(r.ForSession(t.Context(), Options{N: 30}, "t0", items...))))
		if slices.Contains(after, items[0].Name) || !slices.Contains(after, "b101") {
			t.Errorf("after taking %s and others, the list is %v", items[0].Name, after)
		}
		if _, err := r.ForSession(t.Context(), Options{}, "t0", Item{"b1", new(float32(-1))}); err == nil {
			t.Error("a negative weight was taken")
		}
	})
}

func TestFiltersByAttribute(t *testing.T) {
	g := fixture.Parse("a w; b x; b y; b z")
	names := fixture.Must(g.BottomNames().WithLabels([]string{"W", "X", "Y", "Z"},
		bigraph.Attribute{Name: "genres", Values: []string{"Drama", "Comedy|Drama", "Dark Comedy", "Horror, Comedy"}},
		bigraph.Attribute{Name: "year", Values: []string{"1990", "1990", "1990", "2000"}}))
	r := fixture.Must(Fit(t.Context(), fixture.Must(g.Renamed(g.TopNames(), names)), eval.Popularity))
	for want, options := range map[string]Options{
		"x z":   {Only: []Tag{{"genres", "comedy"}}},
		"x y z": {Only: []Tag{{"genres", "Comedy"}, {"genres", "Dark Comedy"}}},
		"x":     {Only: []Tag{{"genres", "Comedy"}, {"year", "1990"}}},
		"y z":   {Except: []Tag{{"genres", "Drama"}}},
	} {
		if got := bottoms(fixture.Must(r.For(t.Context(), options, "a"))); got != want {
			t.Errorf("%+v: got %s, want %s", options, got, want)
		}
	}
	for _, tag := range []Tag{{"genre", "Comedy"}, {"genres", "Comdey"}} {
		if _, err := r.For(t.Context(), Options{Only: []Tag{tag}}, "a"); err == nil {
			t.Errorf("%v was taken", tag)
		}
	}
}

func TestARefitKeepsTheSettingsAndTheAxes(t *testing.T) {
	today := fixture.Blocks(600, 200, 8, 12, 1)
	yesterday, _ := today.Split(0.005, 1)
	for _, method := range []embedding.Method{tuned.Method{Dim: 8, Budget: 3}, gebe.GEBEP{Dim: 8}} {
		path := filepath.Join(t.TempDir(), "model.npz")
		earlier := fixture.Must(Fit(t.Context(), yesterday, method))
		// Another order of the nodes gives the solver another start.
		reversed := today.Transpose().TopNodes()
		slices.Reverse(reversed)
		refitted := fixture.Must(earlier.Refit(t.Context(), today.Subgraph(today.TopNodes(), reversed), nil))
		if err := refitted.Save(path); err != nil {
			t.Fatal(err)
		}
		loaded := fixture.Must(Load(path))
		old, now := fixture.Must(earlier.Vectors()).Bottom, fixture.Must(loaded.Vectors()).Bottom
		for i, bottom := range reversed {
			a, b := old.Row(int(bottom)), now.Row(i)
			if cosine := float64(kernel.Dot(a, b)) / linalg.Norm(a) / linalg.Norm(b); cosine < 0.95 {
				t.Fatalf("%s: a node's old and new vectors have the cosine %.2f", method.Name(), cosine)
			}
		}
		if got, want := loaded.Scorer.Score(3, 7), refitted.Scorer.Score(3, 7); math.Abs(float64(got/want-1)) > 1e-3 {
			t.Errorf("%s: a score is %v after loading, and was %v", method.Name(), got, want)
		}
		s, isTuned := loaded.Scorer.(*tuned.Scorer)
		if isTuned && !s.Report.Reused || loaded.VectorsGiveScores() == isTuned {
			t.Errorf("%s: it was tuned again, or is wrong about its vectors", method.Name())
		}
	}
	walk := fixture.Must(Fit(t.Context(), yesterday, classic.Walk{}))
	if again := fixture.Must(walk.Refit(t.Context(), fixture.Parse("a x"), nil)); fmt.Sprint(again.Scorer) != fmt.Sprint(walk.Scorer) {
		t.Errorf("the walk had %v, and now has %v", walk.Scorer, again.Scorer)
	}
}

func TestEvaluationIsOfWhatIsServed(t *testing.T) {
	train := fixture.Parse("a x; a y; b y; b z; c y; c z")
	test := fixture.Parse("a z; stranger y; stranger unsold")
	split, _, err := eval.NewSplit(train, test)
	if err != nil {
		t.Fatal(err)
	}
	// a gets z, and the stranger gets y, the most popular: one of its two.
	methods := []embedding.Method{gebe.GEBEP{}, eval.Saved(fixture.Must(Fit(t.Context(), train, nil)).Model)}
	for _, result := range fixture.Must(eval.CompareOn(t.Context(), []eval.Split{split}, methods, eval.Options{N: 1}))[:2] {
		if result.Mean.Recall != 0.75 {
			t.Errorf("%s has recall %v, want 0.75", result.Method, result.Mean.Recall)
		}
	}
}
