package study

import (
	"errors"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/twomode-go/twomode/pkg/dataset"
	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/method"
)

// cheap skips every method that estimates its work.
func cheap(t *testing.T) Study {
	t.Setenv("TWOMODE_OFFLINE", "1")
	t.Setenv("TWOMODE_CACHE", t.TempDir())
	return Study{MaxWork: 1e-12}
}

func TestRowsAreThePapersMethods(t *testing.T) {
	var labels []string
	for _, row := range rows {
		if !slices.Contains(method.Names(), row.name) {
			t.Errorf("there is no method %q", row.name)
		}
		if row.kind == GEBE || row.kind == Rival {
			labels = append(labels, row.label)
		}
	}
	for _, task := range []Task{LinkPrediction, Recommendation} {
		if !slices.EqualFunc(task.table[1:], labels, func(cells []string, label string) bool { return cells[0] == label }) {
			t.Errorf("the paper's rows are %q, and ours %q", task.table, labels)
		}
	}
}

func TestTableKeepsThePapersFiguresApart(t *testing.T) {
	r := Report{Dataset: "lastfm-2k", task: Recommendation, results: []eval.Result{
		{Method: "gebep", Protocol: eval.Heaviest, Runs: make([]eval.Metrics, 3), Mean: eval.Metrics{F1: 0.1, NDCG: 0.2, MRR: 0.3}, Spread: eval.Metrics{F1: 0.01}, CPUSeconds: 2},
		{Method: "bine", Protocol: eval.Heaviest, Runs: make([]eval.Metrics, 1), Mean: eval.Metrics{F1: 0.4}, CPUSeconds: 8},
		{Method: "line", Protocol: eval.Heaviest, Runs: make([]eval.Metrics, 1), Mean: eval.Metrics{F1: 0.2}, CPUSeconds: 18},
		{Method: "cse", Protocol: eval.Heaviest},
	}}
	table := r.Table()
	for i, want := range map[int][]string{
		0:  {"method", "F1", "NDCG", "MRR", "paper’s F1 on Last.fm", "paper’s NDCG on Last.fm", "paper’s MRR on Last.fm"},
		1:  {"GEBEᵖ", "0.100 ± 0.010", "0.200", "0.300", "0.534", "0.554", "0.778"},
		5:  {"BiNE", "0.400", "0.000", "0.000", "–", "–", "–"},
		16: {"CSE", "–", "–", "–", "0.540", "0.555", "0.753"},
	} {
		if !slices.Equal(table[i], want) {
			t.Errorf("row %d is %q, want %q", i, table[i], want)
		}
	}
	if wins := (Reports{r}).Wins("gebep"); wins != 2./3 {
		t.Errorf("it wins %v of the cells, want NDCG and MRR", wins)
	}
	if lead, speedup := r.Lead(eval.Heaviest, eval.F1, "gebep"), r.Speedup(Rival); !(math.Abs(lead+0.3)+math.Abs(speedup-6) < 1e-9) {
		t.Errorf("the lead is %v and the speed-up %v, want -0.3 and 6", lead, speedup)
	}
}

func TestMissingDatasetsGiveWayToAGeneratedNetwork(t *testing.T) {
	s := cheap(t)
	t.Setenv("TWOMODE_DATA", "")
	if _, err := s.Run(t.Context(), LinkPrediction, "wikipedia"); !errors.Is(err, dataset.ErrUnavailable) {
		t.Fatalf("got %v, want ErrUnavailable", err)
	}
	s.Quick, s.Missing = true, func(string, error) bool { return true }
	reports, err := s.Run(t.Context(), LinkPrediction, "wikipedia")
	if err != nil || len(reports) != 1 || reports[0].Dataset != "generated" || len(reports[0].Table()[0]) != 3 {
		t.Fatalf("got %v (%v)", reports, err)
	}
	if f := reports.Of("wikipedia").Figure(eval.Links, eval.AUCROC, "gebep"); !math.IsNaN(f.Ours) {
		t.Errorf("a missing dataset has the figure %v", f)
	}
	if _, err := s.Run(t.Context(), LinkPrediction, "wikipedya"); err == nil {
		t.Error("a misspelled dataset was taken for a missing one")
	}
}

func TestGrowth(t *testing.T) {
	curves, err := cheap(t).Growth(t.Context(), []int{50, 100}, func(n int) Size { return Size{n, 5 * n} }, "degree", "bpr")
	if err != nil || curves[0].Len() != 2 || curves[1].Len() != 0 || curves[1].Method != "BPR" {
		t.Errorf("got %v (%v)", curves, err)
	}
	if got := (Curve{Sizes: []float64{1, 2, 4}, Seconds: []float64{3, 12, 48}}).Exponent(); math.Abs(got-2) > 1e-12 {
		t.Errorf("a square law has the exponent %v", got)
	}
}

func TestGEBEPIsNearThePaperOnWikipedia(t *testing.T) {
	if os.Getenv("TWOMODE_DATA") == "" {
		t.Skip("set TWOMODE_DATA to a folder of real networks to run this test")
	}
	reports, err := cheap(t).Run(t.Context(), LinkPrediction, "wikipedia")
	if err != nil {
		t.Fatal(err)
	}
	for metric, paper := range map[eval.Metric]float64{eval.AUCROC: 0.964, eval.AUCPR: 0.965} {
		if f := reports[0].Figure(eval.Links, metric, "gebep"); f.Paper != paper || !(math.Abs(f.Ours-paper) < 0.01) {
			t.Errorf("%s is %v, against the paper's %v", metric, f, f.Paper)
		}
	}
}

func TestLargeRunsAreWhole(t *testing.T) {
	runs, err := LargeRuns()
	if err != nil || len(runs) < 3 {
		t.Fatal(runs, err)
	}
	for _, run := range runs {
		if run.Edges == 0 || run.Steps == 0 || run.ConvertSeconds == 0 || run.Seconds < run.SolverSeconds {
			t.Errorf("%+v lacks a step of the benchmark", run)
		}
	}
}
