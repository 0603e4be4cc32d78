package eval_test

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

// planted knows the groups of fixture.Blocks, and remembers what it was fitted to.
type planted struct {
	Groups int
	fitted []*bigraph.Graph
}

func (*planted) Name() string                  { return "planted" }
func (*planted) Work(g *bigraph.Graph) float64 { return float64(g.NumEdges()) }

func (p *planted) Fit(ctx context.Context, g *bigraph.Graph) (embedding.Scorer, error) {
	p.fitted = append(p.fitted, g)
	return blockVectors(g, p.Groups), ctx.Err()
}

var allProtocols = []eval.Protocol{eval.FullRanking, eval.Heaviest, eval.Links, eval.HardLinks}

func TestCompareFitsOnceASplitToTrainingEdgesOnly(t *testing.T) {
	splits := fixture.Must(eval.Splits(fixture.Blocks(200, 100, 5, 8, 1), eval.SplitOptions{Repeats: 2}))
	method := &planted{Groups: 5}
	results := fixture.Must(eval.CompareOn(t.Context(), splits, []embedding.Method{method}, eval.Options{Protocols: allProtocols}))
	if len(method.fitted) != 2 {
		t.Fatalf("%d fits for 2 splits", len(method.fitted))
	}
	for i, split := range splits {
		for _, e := range split.Test.Edges() {
			if method.fitted[i].HasEdge(e.Top, e.Bottom) {
				t.Fatalf("the method saw the test edge %v", e)
			}
		}
	}
	for i, r := range results {
		if r.Protocol != allProtocols[i/3] || r.Method != []string{"planted", "popularity", "degree"}[i%3] {
			t.Errorf("result %d is of %s under %s", i, r.Method, r.Protocol)
		}
	}
	r := results[0]
	a, b := r.Runs[0].NDCG, r.Runs[1].NDCG
	if a == b || math.Abs(r.Mean.NDCG-(a+b)/2)+math.Abs(r.Spread.NDCG-math.Abs(a-b)/math.Sqrt2) > 1e-12 {
		t.Errorf("the runs %v and %v gave %v ± %v", a, b, r.Mean.NDCG, r.Spread.NDCG)
	}
	if r.Mean.Recall < 3*results[1].Mean.Recall {
		t.Errorf("the planted groups have recall %v, and popularity %v", r.Mean.Recall, results[1].Mean.Recall)
	}
}

func TestCacheIsKeyedOnContentAndOptions(t *testing.T) {
	options := eval.Options{Cache: filepath.Join(t.TempDir(), "runs"), Protocols: allProtocols}
	compare := func(graphSeed uint64, groups int, options eval.Options) (fits int, results []eval.Result) {
		method := &planted{Groups: groups}
		results = fixture.Must(eval.Compare(t.Context(), fixture.Blocks(100, 50, 5, 8, graphSeed), []embedding.Method{method}, options))
		return len(method.fitted), results
	}
	_, first := compare(1, 5, options)
	if fits, again := compare(1, 5, options); fits != 0 || !reflect.DeepEqual(first, again) {
		t.Errorf("a second comparison made %d fits, and gave %+v for %+v", fits, again, first)
	}
	limited := options
	limited.MaxWork = 1
	if _, results := compare(1, 5, limited); results[0].Skipped() {
		t.Error("a finished run was skipped for its work")
	}
	limited.Split.Repeats = 2
	if fits, results := compare(1, 5, limited); fits != 0 || !results[0].Skipped() {
		t.Errorf("a half-finished method made %d fits, and gave %+v", fits, results[0])
	}
	otherSeed, otherN, otherCode := options, options, options
	otherCode.Version = "a later one"
	otherSeed.Split.Seed, otherN.N = 9, 3
	for change, run := range map[string]func() (int, []eval.Result){
		"graph":  func() (int, []eval.Result) { return compare(2, 5, options) },
		"method": func() (int, []eval.Result) { return compare(1, 4, options) },
		"split":  func() (int, []eval.Result) { return compare(1, 5, otherSeed) },
		"code":   func() (int, []eval.Result) { return compare(1, 5, otherCode) },
		"length": func() (int, []eval.Result) { return compare(1, 5, otherN) },
	} {
		if fits, _ := run(); fits != 1 {
			t.Errorf("another %s made %d fits", change, fits)
		}
	}
	for _, path := range fixture.Must(filepath.Glob(filepath.Join(options.Cache, "planted.*"))) {
		if err := os.Truncate(path, 20); err != nil {
			t.Fatal(err)
		}
	}
	if fits, again := compare(1, 5, options); fits != 1 || again[0].Mean != first[0].Mean {
		t.Errorf("a damaged cache made %d fits, and gave %+v", fits, again[0].Mean)
	}
}

func TestTooMuchWorkIsSkipped(t *testing.T) {
	method := &planted{Groups: 5}
	results := fixture.Must(eval.Compare(t.Context(), fixture.Blocks(100, 50, 5, 8, 1), []embedding.Method{method}, eval.Options{MaxWork: 10}))
	if len(method.fitted) > 0 || !results[0].Skipped() || results[0].Work <= 10 || results[1].Skipped() {
		t.Errorf("%d fits gave %+v", len(method.fitted), results)
	}
}

func TestAwkwardGraphsGiveFiguresOrErrors(t *testing.T) {
	for name, g := range fixture.Awkward() {
		for _, protocol := range allProtocols {
			results, err := eval.Compare(t.Context(), g, []embedding.Method{&planted{Groups: 3}}, eval.Options{Protocols: []eval.Protocol{protocol}})
			if err != nil && (protocol.Ranks() && g.NumEdges() > 1 || !strings.Contains(err.Error(), "edges")) {
				t.Errorf("%s, %s: %v", name, protocol, err)
			}
			for _, r := range results {
				for _, metric := range protocol.Metrics() {
					if figure := r.Mean.Get(metric); !(figure >= 0 && figure <= 1) {
						t.Errorf("%s: %s has %s %v", name, r.Method, metric, figure)
					}
				}
			}
		}
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	g := fixture.Blocks(20, 10, 2, 4, 1)
	for want, options := range map[string]eval.Options{
		"between 0 and 1":  {Split: eval.SplitOptions{Share: 40}},
		"number of splits": {Split: eval.SplitOptions{Repeats: -1}},
		"50-core":          {Split: eval.SplitOptions{Core: 50}},
		"have no time":     {Split: eval.SplitOptions{Holdout: eval.ByTime}},
		"same every time":  {Split: eval.SplitOptions{Holdout: eval.LeaveLastOut, Repeats: 3}},
		"no split":         {Split: eval.SplitOptions{Holdout: "tim"}},
		"no protocol":      {Protocols: []eval.Protocol{"link"}},
		"cannot hold":      {N: -1},
	} {
		if _, err := eval.Compare(t.Context(), g, nil, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", options, err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := eval.Compare(ctx, g, nil, eval.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled comparison gave %v", err)
	}
}

func TestNewSplitDropsLeakedEdges(t *testing.T) {
	split, dropped, err := eval.NewSplit(fixture.Parse("a x; b y"), fixture.Parse("b y; a y"))
	if err != nil || dropped != 1 || split.Test.NumEdges() != 1 || !split.Test.HasEdge(0, 1) {
		t.Errorf("dropped %d and left %v (%v)", dropped, split.Test, err)
	}
}

// The references were computed in Python, with ties in another order and another random split.
func TestBaselinesMatchTheReferences(t *testing.T) {
	store := dataset.Store{Data: fixture.DataDir(t), Offline: true}
	published := fixture.Must(store.LoadSplit(t.Context(), "dblp"))
	m := fixture.Must(eval.CompareOn(t.Context(), []eval.Split{{Train: published.Train, Test: published.Test}}, nil,
		eval.Options{Protocols: []eval.Protocol{eval.Heaviest}}))[0].Mean
	if math.Abs(m.F1-0.111) > 0.002 || math.Abs(m.NDCG-0.253) > 0.002 || math.Abs(m.MRR-0.313) > 0.002 {
		t.Errorf("popularity on DBLP: got %+v", m)
	}
	m = fixture.Must(eval.Compare(t.Context(), fixture.Must(store.Load(t.Context(), "wikipedia")), nil, eval.Options{Protocols: []eval.Protocol{eval.Links}}))[1].Mean
	if math.Abs(m.AUCROC-0.967) > 0.003 || math.Abs(m.AUCPR-0.971) > 0.003 {
		t.Errorf("degree on Wikipedia: got %+v", m)
	}
}
