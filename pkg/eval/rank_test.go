package eval_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

func parseSplit(t *testing.T, train, test string) eval.Split {
	t.Helper()
	split, _, err := eval.NewSplit(fixture.Parse(train), fixture.Parse(test))
	if err != nil {
		t.Fatal(err)
	}
	return split
}

// inNodeOrder scores every pair alike, so lists follow the order of the nodes.
func inNodeOrder(split eval.Split) embedding.Scorer {
	zeros := func(rows int) embedding.Matrix {
		return embedding.Matrix{Rows: rows, Cols: 1, Data: make([]float32, rows)}
	}
	return &embedding.Embedding{Top: zeros(split.Train.NumTop()), Bottom: zeros(split.Train.NumBottom())}
}

func TestRank(t *testing.T) {
	const items = "- p; - q; - r; - s; - t; - u; - v; - w; - x; - y; - z;"
	second, third := 1/math.Log2(3), 0.5
	for _, test := range []struct {
		name, train, test string
		options           eval.RankOptions
		want              eval.Metrics
	}{
		{"one hit, first of ten", items + "a z", "a p", eval.RankOptions{N: 10},
			eval.Metrics{Precision: 0.1, Recall: 1, F1: 0.2 / 1.1, NDCG: 1, MRR: 1, Coverage: 10. / 11, Users: 1}},
		{"only nodes with test edges count", "a x; b y", "a y", eval.RankOptions{},
			eval.Metrics{Precision: 0.05, Recall: 1, F1: 0.1 / 1.05, NDCG: 1, MRR: 1, Coverage: 0.5, Users: 1}},
		{"seen nodes are hidden", items + "a p", "a r; a s; a y; a z", eval.RankOptions{N: 3},
			eval.Metrics{Precision: 2. / 3, Recall: 0.5, F1: 4. / 7, NDCG: (second + third) / (1 + second + third),
				MRR: 0.5, Coverage: 3. / 11, Users: 1}},
		{"or shown", items + "a p", "a q", eval.RankOptions{N: 2, ShowSeen: true},
			eval.Metrics{Precision: 0.5, Recall: 1, F1: 2. / 3, NDCG: second, MRR: 0.5, Coverage: 2. / 11, Users: 1}},
		{"the truth is the heaviest edges", items + "a z", "a p 1; a q 3; a x 2", eval.RankOptions{N: 2, Truth: 2},
			eval.Metrics{Precision: 0.5, Recall: 0.5, F1: 0.5, NDCG: second / (1 + second), MRR: 0.5, Coverage: 2. / 11, Users: 1}},
		{"F1 is of the means; a new node gets the most popular", items + "a z", "a p; new p; new z; new x; new y", eval.RankOptions{N: 2},
			eval.Metrics{Precision: 0.75, Recall: 0.75, F1: 0.75, NDCG: 1, MRR: 1, Coverage: 3. / 11, Users: 2}},
		{"no hit", items + "a z", "a y", eval.RankOptions{N: 2}, eval.Metrics{Coverage: 2. / 11, Users: 1}},
	} {
		split := parseSplit(t, test.train, test.test)
		got := fixture.Must(eval.Rank(t.Context(), inNodeOrder(split), split, test.options))
		for _, metric := range eval.FullRanking.Metrics() {
			if !(math.Abs(got.Get(metric)-test.want.Get(metric)) < 1e-12) || got.Users != test.want.Users {
				t.Errorf("%s: got %+v, want %+v", test.name, got, test.want)
				break
			}
		}
	}
}

func TestOneOrderForAllGivesTheFiguresOfAListEach(t *testing.T) {
	split := fixture.Must(eval.Splits(fixture.Skewed(300, 80, 3000, 1), eval.SplitOptions{}))[0]
	scorer := fixture.Must(eval.Degree.Fit(t.Context(), split.Train))
	for _, options := range []eval.RankOptions{{}, {N: 3, Truth: 2}, {ShowSeen: true}, {N: math.MaxInt}} {
		got, want := fixture.Must(eval.Rank(t.Context(), scorer, split, options)), fixture.Must(eval.Rank(t.Context(), pairwise{scorer}, split, options))
		if got != want || got.NDCG == 0 {
			t.Errorf("%+v: got %+v, want %+v", options, got, want)
		}
	}
}

func TestAUCMatchesItsDefinitionWithTies(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		scores := rapid.SliceOfN(rapid.SampledFrom([]float32{-1, 0, 0.5, 2, 3}), 1, 30)
		positives, negatives := scores.Draw(t, "positives"), scores.Draw(t, "negatives")
		count := func(scores []float32, accept func(float32) bool) (n float64) {
			for _, score := range scores {
				if accept(score) {
					n++
				}
			}
			return n
		}
		var wantROC, wantPR float64
		for _, p := range positives {
			reaches := func(s float32) bool { return s >= p }
			wins := count(negatives, func(s float32) bool { return s < p }) + count(negatives, func(s float32) bool { return s == p })/2
			wantROC += wins / float64(len(positives)*len(negatives))
			wantPR += count(positives, reaches) / (count(positives, reaches) + count(negatives, reaches)) / float64(len(positives))
		}
		if roc, pr := eval.AUC(positives, negatives); !(math.Abs(roc-wantROC)+math.Abs(pr-wantPR) < 1e-12) {
			t.Fatalf("got %v and %v, want %v and %v", roc, pr, wantROC, wantPR)
		}
	})
}

func TestValidationHoldsOutAShareOfASample(t *testing.T) {
	g := fixture.Blocks(2000, 500, 5, 20, 1)
	v := eval.NewValidation(g, eval.ValidationOptions{Users: 300, Share: 0.25})
	edges := 0
	for _, top := range v.Tops {
		edges += g.Degree(int(top))
	}
	if share := float64(v.Test.NumEdges()) / float64(edges); len(v.Tops) != 300 || math.Abs(share-0.25) > 0.01 {
		t.Errorf("held out %.3f of the edges of %d nodes", share, len(v.Tops))
	}
	if v.Train.NumEdges()+v.Test.NumEdges() != g.NumEdges() {
		t.Errorf("%v became %v and %v", g, v.Train, v.Test)
	}
	if m := fixture.Must(eval.Rank(t.Context(), blockVectors(g, 5), v.Split, eval.RankOptions{})); m.Users != 300 || m.Recall < 0.15 {
		t.Errorf("the planted groups scored %+v", m)
	}
	if v := eval.NewValidation(fixture.Parse("a x; b y"), eval.ValidationOptions{Share: 0.9}); len(v.Tops) != 0 {
		t.Error("a node lost its only edge")
	}
}
