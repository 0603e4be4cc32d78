package baseline

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

var lockFree = []string{"deepwalk", "node2vec", "line", "bine", "cse"}

func forEach(t *testing.T, o Options, test func(t *testing.T, m Method)) {
	t.Helper()
	for _, m := range All(o) {
		t.Run(m.Name(), func(t *testing.T) { test(t, m) })
	}
	t.Run("gcmc with levels", func(t *testing.T) { test(t, GCMC{Options: o, Levels: 3}) })
}

func fit(t *testing.T, m embedding.Method, g *bigraph.Graph) embedding.Scorer {
	t.Helper()
	scorer, err := m.Fit(t.Context(), g)
	if err != nil {
		t.Fatal(err)
	}
	return scorer
}

func allScores(scorer embedding.Scorer, g *bigraph.Graph) []float32 {
	tops := make([]int32, g.NumTop())
	for top := range tops {
		tops[top] = int32(top)
	}
	scores := slices.Repeat([]float32{float32(math.NaN())}, g.NumTop()*g.NumBottom())
	scorer.ScoreRows(scores, tops)
	return scores
}

// rated gives the edges of g weights from 1 to 5.
func rated(g *bigraph.Graph) *bigraph.Graph {
	return g.Reweighted(func(e bigraph.Edge) float32 { return float32(1 + (e.Top+e.Bottom)%5) })
}

func TestNames(t *testing.T) {
	var names []string
	for _, m := range All(Options{Progress: func(string, int, int) {}}) {
		names = append(names, m.Name())
		if _, err := json.Marshal(m); err != nil {
			t.Error(err)
		}
	}
	const want = "bigi bine bpr cse deepwalk gcmc lcfn lightgcn line lr-gccf ncf ngcf node2vec nrp scf"
	if slices.Sort(names); strings.Join(names, " ") != want {
		t.Errorf("got %v, want %v", names, want)
	}
}

// In the planted graph all degrees are alike, so only the groups can be learned.
func TestFindsPlantedGroups(t *testing.T) {
	const groups = 4
	g := rated(fixture.Blocks(200, 160, groups, 12, 1))
	forEach(t, Options{Dim: 32}, func(t *testing.T, m Method) {
		scorer := fit(t, m, g)
		lists, err := embedding.TopN(t.Context(), scorer, g, []int32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}, embedding.TopNOptions{})
		if err != nil {
			t.Fatal(err)
		}
		within := 0.0
		for top, list := range lists {
			for _, item := range list {
				if item.Node%groups == top%groups {
					within += 1 / float64(len(lists)*len(list))
				}
			}
		}
		if within < 0.75 {
			t.Errorf("%.2f of the new bottom nodes listed are in the top node's group; chance is 0.2", within)
		}
		if dim := scorer.(embedding.Vectorizer).Vectors().Dim(); dim != 32 {
			t.Errorf("vectors have %d dimensions, want 32", dim)
		}
	})
}

func TestSeedFixesTheResult(t *testing.T) {
	g := rated(fixture.Blocks(60, 40, 2, 6, 1))
	for i, m := range All(Options{Dim: 12, Seed: 1}) {
		scores := func(m Method, threads int) []float32 {
			return fixture.WithThreads(threads, func() []float32 { return allScores(fit(t, m, g), g) })
		}
		threads, want := 3, scores(m, 1)
		if slices.Contains(lockFree, m.Name()) {
			threads = 1
		}
		if !slices.Equal(scores(m, threads), want) {
			t.Errorf("%s: one seed gave two results", m.Name())
		}
		// NRP converges to the same scores from any start.
		if m.Name() != "nrp" && slices.Equal(scores(All(Options{Dim: 12, Seed: 2})[i], 1), want) {
			t.Errorf("%s: two seeds gave one result", m.Name())
		}
	}
}

func TestAwkwardGraphs(t *testing.T) {
	forEach(t, Options{Dim: 5}, func(t *testing.T, m Method) {
		for name, g := range fixture.Awkward() {
			scorer := fit(t, m, g)
			for i, inRow := range allScores(scorer, g) {
				alone := float64(scorer.Score(i/g.NumBottom(), i%g.NumBottom()))
				if !(math.Abs(alone-float64(inRow)) <= 1e-3*(1+math.Abs(alone))) {
					t.Fatalf("%s: pair %d scores %v alone and %v in its row", name, i, alone, inRow)
				}
			}
		}
		if _, err := m.Fit(t.Context(), fixture.Parse("a; - x")); err == nil {
			t.Error("fitted a graph without edges")
		}
	})
}

func TestSurvivesTheModelFile(t *testing.T) {
	g, path := rated(fixture.Blocks(30, 150, 2, 6, 1)), filepath.Join(t.TempDir(), "model.npz")
	forEach(t, Options{Dim: 8}, func(t *testing.T, m Method) {
		saved := &embedding.Model{Graph: g, Scorer: fit(t, m, g), Method: m.Name()}
		if err := saved.Save(path); err != nil {
			t.Fatal(err)
		}
		loaded, err := embedding.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(allScores(loaded.Scorer, g), allScores(saved.Scorer, g)) {
			t.Error("the loaded model scores differently")
		}
	})
}

func TestStopsWhenCancelled(t *testing.T) {
	g := fixture.Blocks(200, 160, 4, 12, 1)
	for i := range All(Options{}) {
		ctx, cancel := context.WithCancel(t.Context())
		reports := 0
		m := All(Options{Dim: 8, Progress: func(string, int, int) { reports++; cancel() }})[i]
		err := fixture.WithThreads(1, func() error { _, err := m.Fit(ctx, g); return err })
		if !errors.Is(err, context.Canceled) || reports > 2 {
			t.Errorf("%s: got error %v after %d reports of progress", m.Name(), err, reports)
		}
	}
}

// A countdown is a context that is cancelled when it has been asked some number of times.
type countdown struct {
	context.Context
	left atomic.Int64
}

func (f *countdown) Err() error {
	if f.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

// The passes before training leave their work half done, which nothing may trip over or return.
func TestCanBeCancelledAtAnyMoment(t *testing.T) {
	g := rated(fixture.Blocks(60, 40, 2, 8, 1))
	forEach(t, Options{Dim: 4}, func(t *testing.T, m Method) {
		for asked := int64(0); ; asked += 1 + asked/8 {
			ctx := &countdown{Context: t.Context()}
			ctx.left.Store(asked)
			_, err := m.Fit(ctx, g)
			if ctx.left.Load() >= 0 {
				return
			}
			if !errors.Is(err, context.Canceled) {
				t.Fatalf("got error %v, when cancelled after %d looks at the context", err, asked)
			}
		}
	})
}

func TestWorkGrowsWithTheGraph(t *testing.T) {
	small, large := fixture.Blocks(100, 100, 2, 5, 1), fixture.Blocks(1000, 1000, 2, 5, 1)
	forEach(t, Options{}, func(t *testing.T, m Method) {
		if ratio := m.Work(large) / m.Work(small); !(ratio > 5 && ratio < 20) {
			t.Errorf("ten times the graph is %v times the work", ratio)
		}
	})
}

func TestBadSettings(t *testing.T) {
	g := fixture.Blocks(60, 40, 2, 6, 1)
	for want, m := range map[string]Method{
		"bpr: Dim is -1":            BPR{Options: Options{Dim: -1}},
		"line: Dim is 1000000":      LINE{Options: Options{Dim: 1e6}},
		"ngcf: Dropout is 1":        NGCF{Dropout: 1},
		"scf: Rate is NaN":          SCF{Training: Training{Rate: math.NaN()}},
		"deepwalk: Window is -2":    DeepWalk{Walking: Walking{Window: -2}},
		"node2vec: Q/P is 1000":     Node2vec{P: 1, Q: 1000},
		"training diverged: lower ": CSE{Rate: 1e6},
	} {
		if _, err := m.Fit(t.Context(), g); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got error %v, want %q", err, want)
		}
	}
}
