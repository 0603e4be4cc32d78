package gonbutil

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/embedding/gebe"
	"github.com/twomode-go/twomode/pkg/graphio"
)

var computations int

// serial numbers the computation that answered for the inputs.
func serial(inputs ...any) int {
	return Cached(func() int { computations++; return computations }, inputs...)
}

func edge(top string, weight float32) *bigraph.Graph {
	var builder bigraph.Builder
	builder.AddEdge(top, "x", weight)
	return Must(builder.Graph())
}

func TestEachInputHasItsOwnResult(t *testing.T) {
	t.Setenv("TWOMODE_CELL_CACHE", t.TempDir())
	type hidden struct{ n int }
	inputs := func() []any {
		return []any{
			nil, 1, 1.0, "1", hidden{1}, &hidden{2}, []float64{1}, []float64{2}, []string{"a", "b"}, []string{"ab"},
			map[string]int{"a": 1, "b": 2, "c": 3}, edge("a", 1), edge("b", 1), edge("a", 2), graphio.Options{Progress: Progress},
		}
	}
	results := func() []int { return Map(inputs(), func(input any) int { return serial(input) }) }
	first, again := results(), results()
	if len(slices.Compact(slices.Sorted(slices.Values(first)))) != len(first) || !slices.Equal(first, again) {
		t.Errorf("first %v, then %v", first, again)
	}
}

func TestAChangedFileIsComputedAgain(t *testing.T) {
	t.Setenv("TWOMODE_CELL_CACHE", t.TempDir())
	path, stamp := filepath.Join(t.TempDir(), "labels.csv"), time.Now()
	results := Map([]string{"a", "b", "a"}, func(content string) int {
		Check(os.WriteFile(path, []byte(content), 0o600))
		Check(os.Chtimes(path, stamp, stamp))
		return serial(graphio.Options{TopLabels: path})
	})
	if results[0] == results[1] || results[0] != results[2] {
		t.Errorf("results %v", results)
	}
}

func TestDamagedResultsAreReplacedAndOldOnesRemoved(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TWOMODE_CELL_CACHE", folder)
	first := serial()
	Check(os.Truncate(Must(filepath.Glob(folder + "/*"))[0], 3))
	old, foreign := filepath.Join(folder, strings.Repeat("0", 64)), filepath.Join(folder, "notes.txt")
	for _, path := range []string{old, foreign} {
		Check(os.WriteFile(path, nil, 0o600))
		Check(os.Chtimes(path, time.Time{}, time.Now().AddDate(0, -1, 0)))
	}
	if serial() != first+1 {
		t.Error("the damaged result was not computed again")
	}
	if left := Must(filepath.Glob(folder + "/*")); slices.Contains(left, old) || !slices.Contains(left, foreign) {
		t.Errorf("left: %v", left)
	}
}

func TestAModelIsCachedAndOtherHiddenFieldsAreRefused(t *testing.T) {
	t.Setenv("TWOMODE_CELL_CACHE", t.TempDir())
	ctx := t.Context()
	model := Cached(func() *embedding.Model { return Must(embedding.Fit(ctx, edge("a", 1), gebe.GEBEP{})) })
	if model.Graph.TopNames().Name(0) != "a" || model.Scorer.Score(0, 0) <= 0 {
		t.Errorf("the model is %+v", model)
	}
	type partly struct{ Shown, hidden int }
	if got := failure(func() { Cached(func() []partly { return []partly{{1, 2}} }) }); !strings.Contains(got, "hidden is not exported") {
		t.Errorf("got %q", got)
	}
}
