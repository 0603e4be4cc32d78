package dataset

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio"
	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

func TestMain(m *testing.M) {
	_ = os.Setenv("TWOMODE_OFFLINE", "1")
	m.Run()
}

// onDisk returns a store that has the network, or skips the test.
func onDisk(t *testing.T, name string) Store {
	t.Helper()
	store := Store{Cache: t.TempDir(), Offline: true}
	if name != "languages" {
		store.Data = fixture.DataDir(t)
		if _, err := os.Stat(filepath.Join(store.Data, name)); err != nil {
			t.Skip(err)
		}
	}
	return store
}

func TestNetworksHaveTheirCountsAndLabels(t *testing.T) {
	type sample struct{ name, label, attribute string }
	bottoms := map[string]sample{
		"languages":       {"gsw", "Swiss German", ""},
		"movielens-small": {"11", "American President, The (1995)", "Comedy|Drama|Romance"},
		"lastfm-2k":       {"227", "The Beatles", ""},
		"hep-th":          {"9711200", "The Large N Limit of Superconformal Field Theories and Supergravity", ""},
		"actor-film":      {"Casablanca (1942)", "Casablanca (1942)", "1942"},
		"openflights":     {"GRU", "Guarulhos - Governador André Franco Montoro International Airport", "South America"},
	}
	for _, info := range Catalog()[:12] {
		t.Run(info.Name, func(t *testing.T) {
			g, err := onDisk(t, info.Name).Load(t.Context(), info.Name)
			if err != nil {
				t.Fatal(err)
			}
			if g.NumTop() != info.Top || g.NumBottom() != info.Bottom || g.NumEdges() != info.Edges {
				t.Errorf("got %v, want %d, %d and %d", g, info.Top, info.Bottom, info.Edges)
			}
			if weighted := strings.Contains(info.About, ", by "); g.Weighted() != weighted {
				t.Errorf("weighted is %v for %s", g.Weighted(), info.About)
			}
			if want, labeled := bottoms[info.Name]; labeled {
				node, _ := g.BottomNames().Index(want.name)
				got := sample{g.BottomNames().Name(node), g.BottomNames().Label(node), ""}
				if attributes := g.BottomNames().Attributes(); len(attributes) > 0 {
					got.attribute = attributes[0].Values[node]
				}
				if got != want {
					t.Errorf("got %q, want %q", got, want)
				}
			}
			for _, a := range slices.Concat(g.TopNames().Attributes(), g.BottomNames().Attributes()) {
				if regions := slices.Compact(slices.Sorted(slices.Values(a.Values))); a.Name == "region" && (len(regions) != 6 || regions[0] == "") {
					t.Errorf("the regions are %q", regions)
				}
			}
		})
	}
}

func TestPublishedSplits(t *testing.T) {
	for name, want := range map[string][4]int{
		"dblp":      {17_699, 11_557},
		"wikipedia": {36_283, 27_812, 76_174, 52_016},
		"gowalla":   {810_128, 217_242},
	} {
		t.Run(name, func(t *testing.T) {
			split, err := onDisk(t, name).LoadSplit(t.Context(), name)
			if err != nil {
				t.Fatal(err)
			}
			for i, part := range []*bigraph.Graph{split.Train, split.Test, split.TrainPairs, split.TestPairs} {
				if (part == nil) != (want[i] == 0) || part != nil && part.NumEdges() != want[i] {
					t.Fatalf("part %d is %v, want %d edges", i, part, want[i])
				}
			}
			if split.TestPairs == nil {
				return
			}
			for _, pair := range split.TestPairs.Edges() {
				if split.Test.HasEdge(pair.Top, pair.Bottom) != (pair.Weight == 1) {
					t.Fatalf("the test pair %v is at odds with the test edges", pair)
				}
			}
		})
	}
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestAuthorNames(t *testing.T) {
	for list, want := range map[string]string{
		"C. Itzykson and J.-B. Zuber":                                      "C. Itzykson; J. Zuber",
		"Ann Lee (1), B.Ray, and Cy Fox Jr ((1) One Place, (2) The Other)": "A. Lee; B. Ray; C. Fox",
		`H. L\"u & M. Cveti\v{c} (cut off, here`:                           "H. Lu; M. Cvetic",
	} {
		if got := strings.Join(authorNames(list), "; "); got != want {
			t.Errorf("%s: got %q, want %q", list, got, want)
		}
	}
}

func TestOpenKeepsTimesOnlyIfAsked(t *testing.T) {
	onDisk(t, "movielens-small")
	for _, times := range []bool{false, true} {
		if g, _, err := Open(t.Context(), "dataset:movielens-small", graphio.Options{Times: times}); err != nil || (g.Rows().Times != nil) != times {
			t.Errorf("Times %v: the graph's times are not as asked (%v)", times, err)
		}
	}
}

func TestOpen(t *testing.T) {
	t.Setenv("TWOMODE_DATA", t.TempDir())
	t.Setenv("TWOMODE_CACHE", t.TempDir())
	path := filepath.Join(t.TempDir(), "edges.tsv")
	writeFile(t, path, "a\tx\nb\tx\n")
	if g, _, err := Open(t.Context(), path, graphio.Options{}); err != nil || g.NumEdges() != 2 {
		t.Errorf("a path gave %v (%v)", g, err)
	}
	g, summary, err := Open(t.Context(), "dataset:languages", graphio.Options{MinWeight: 50, Unweighted: true})
	if err != nil || g.Weighted() || summary.Light < 1000 || summary.Edges+summary.Light != 1588 || !g.TopNames().Labeled() {
		t.Errorf("majority languages gave %v (%v)", summary, err)
	}
	if _, _, err := Open(t.Context(), "dataset:languages", graphio.Options{Times: true}); !errors.Is(err, bigraph.ErrNoTimes) {
		t.Errorf("asking for times gave %v", err)
	}
	if _, _, err := Open(t.Context(), "dataset:languages", graphio.Options{Header: graphio.Yes}); err == nil {
		t.Error("an option that cannot apply was ignored")
	}
	for source, want := range map[string]string{
		"dataset:dlbp":           "use one of languages, dblp",
		"dataset:dblp":           "not available offline",
		"dataset:mag":            "get edges.dat from",
		"dataset:languages/test": "no published split",
	} {
		_, _, err := Open(t.Context(), source, graphio.Options{})
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, ErrUnavailable) != strings.Contains(err.Error(), "not available") {
			t.Errorf("%s: got %v, want an error that says %q", source, err, want)
		}
	}
}
