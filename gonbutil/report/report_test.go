package report

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/gonbutil"
	"github.com/twomode-go/twomode/gonbutil/report/internal/explorer"
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/dataset"
)

// graphOf takes edges such as "a x".
func graphOf(edges ...string) *bigraph.Graph {
	var builder bigraph.Builder
	for _, edge := range edges {
		top, bottom, _ := strings.Cut(edge, " ")
		builder.AddEdge(top, bottom, 1)
	}
	return gonbutil.Must(builder.Graph())
}

func pageOf(r *Report) string {
	var page bytes.Buffer
	gonbutil.Check(r.WriteHTML(&page))
	return page.String()
}

func TestTheFirstScreenAnswersInTheSidesOwnWords(t *testing.T) {
	g := gonbutil.Must(dataset.Load(t.Context(), "languages"))
	r := gonbutil.Must(New(t.Context(), g, Options{Title: "languages", TopNodes: []string{"Peru"}}))
	for _, want := range []string{
		"254 countries and 754 languages", "What explains it. ", "communities", "randomized",
		"The languages with the most edges are English (153), French (64)", "most popular languages",
	} {
		if !strings.Contains(r.String(), want) {
			t.Errorf("the findings lack %q:\n%v", want, r)
		}
	}
	for _, s := range r.Sections {
		if s.Failure != "" {
			t.Errorf("%s: %s", s.Name, s.Failure)
		}
	}
	page := pageOf(r)
	words := regexp.MustCompile(`(?s)<script>.*?</script>`).ReplaceAllString(page, "")
	if !strings.Contains(words, ">Peru</td>") || strings.Contains(words, "bottom nodes") || len(page) > 1_500_000 {
		t.Errorf("the page, of %d bytes, lacks Peru or speaks of bottom nodes", len(page))
	}
}

func TestAwkwardNetworksGetEverySection(t *testing.T) {
	for _, g := range []*bigraph.Graph{
		graphOf("a x"), graphOf("a x", "b y", "c z"), graphOf("a x", "a y", "a z"), graphOf("a x", "a y", "b x", "b y"),
		graphOf("a x", "b x", "b y").Reweighted(func(e bigraph.Edge) float32 { return float32(e.Top) }),
		graphOf("a x", "b x", "c y").FilterEdges(func(_ int, e bigraph.Edge) bool { return e.Top < 2 }),
	} {
		r := gonbutil.Must(New(t.Context(), g, Options{}))
		for _, s := range r.Sections {
			text := strings.Join(gonbutil.Map(s.Blocks, func(o gonbutil.Output) string { return o.Text }), "\n")
			if s.Failure != "" || len(s.Blocks) == 0 || strings.Contains(text, "NaN") || strings.Contains(text, "%!") {
				t.Errorf("%v, %s: %s %s", g, s.Name, s.Failure, text)
			}
		}
	}
}

func TestAFailedSectionSaysWhyAndTheRestAppear(t *testing.T) {
	broken := slices.Clone(steps)
	broken[0].fill = func(*analysis, context.Context, *Section) error { return errors.New("no luck") }
	broken[1].fill = func(*analysis, context.Context, *Section) error { panic("<oops>") }
	page := pageOf(gonbutil.Must(run(t.Context(), graphOf("a x", "b x"), Options{}, broken, maxPageNodes)))
	for _, want := range []string{"This section is missing. No luck.", "&lt;oops&gt;", "BiRank", "twomode-explorer"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestALargeNetworkKeepsItsBestConnectedNodesAndSaysSo(t *testing.T) {
	g := graphOf("a x", "b x", "c x", "c y", "d y", "c z")
	for limits, want := range map[[2]int]string{{3, 9}: "c x y", {9, 3}: "c x y a"} {
		kept := gonbutil.Map(explorer.BestConnected(g, limits[0], limits[1]), func(n explorer.Node) string {
			return g.Names(n.Side).Name(int(n.Number))
		})
		if got := strings.Join(kept, " "); got != want {
			t.Errorf("within %v nodes and edges, it keeps %s", limits, got)
		}
	}
	if page := pageOf(gonbutil.Must(run(t.Context(), g, Options{}, steps, 3))); !strings.Contains(page, "the 3 best connected of the 7 nodes") {
		t.Error("the page does not say what it left out")
	}
}

func TestWhatCannotBeReportedIsAnError(t *testing.T) {
	g := graphOf("a x")
	_, err := New(t.Context(), g, Options{BottomNodes: []string{"a"}})
	if _, unknown := errors.AsType[*bigraph.UnknownNameError](err); !unknown {
		t.Errorf("an unknown node gives %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := New(ctx, g, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gives %v", err)
	}
}

func ExampleNew() {
	r, err := New(context.Background(), graphOf("a x", "a y", "b y", "c z"), Options{})
	gonbutil.Check(err)
	fmt.Println(r.Overview)
	// Output: 3 top nodes and 3 bottom nodes, joined by 4 edges. They form 2 separate parts, of which the largest has 75% of the edges.
}
