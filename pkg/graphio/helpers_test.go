package graphio

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// spell writes out a graph as "a x 2; a y", and then its nodes that have no edge.
func spell(g *bigraph.Graph) string {
	var parts []string
	for _, edge := range g.Edges() {
		part := g.TopNames().Name(edge.Top) + " " + g.BottomNames().Name(edge.Bottom)
		if edge.Weight != 1 {
			part += fmt.Sprint(" ", edge.Weight)
		}
		parts = append(parts, part)
	}
	for _, side := range []bigraph.Side{bigraph.Top, bigraph.Bottom} {
		for view, node := g.From(side), 0; node < view.NumTop(); node++ {
			if view.Degree(node) == 0 {
				parts = append(parts, fmt.Sprintf("lone %v %s", side, view.TopNames().Name(node)))
			}
		}
	}
	return strings.Join(parts, "; ")
}

// outcome is the graph in a file spelled out, or "error: " and the message.
func outcome(t testing.TB, file string, options Options) string {
	t.Helper()
	g, _, err := Decode(t.Context(), strings.NewReader(file), options)
	if err != nil {
		return "error: " + err.Error()
	}
	return spell(g)
}

// A readCase wants a graph spelled out, or "error: " and parts of the message divided by "…".
type readCase struct {
	name, file string
	options    Options
	want       string
}

func (c readCase) matches(got string) bool {
	parts, isError := strings.CutPrefix(c.want, "error: ")
	if !isError {
		return got == c.want
	}
	for part := range strings.SplitSeq("error: …"+parts, "…") {
		if !strings.Contains(got, part) {
			return false
		}
	}
	return true
}

func check(t *testing.T, cases ...readCase) {
	t.Helper()
	for _, c := range cases {
		if got := outcome(t, c.file, c.options); !c.matches(got) {
			t.Errorf("%s:\n got %.300s\nwant %s", c.name, got, c.want)
		}
	}
}

func withChunkSize[T any](size int, f func() T) T {
	defer func(old int) { scan.ChunkSize = old }(scan.ChunkSize)
	scan.ChunkSize = size
	return f()
}

func tempFile(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
