package main

import (
	"strings"
	"testing"
)

// centralityOf ranks a square with one more top node, and returns the table on one line.
func centralityOf(t *testing.T, flags string) string {
	file := tempFile(t, "g.tsv", "a\tx\na\ty\nb\tx\nb\ty\nc\tx\n")
	table := succeed(t, append([]string{"centrality", file}, strings.Fields(flags)...)...)
	return strings.NewReplacer("\t", " ", "\n", "; ").Replace(table)
}

func TestCentrality(t *testing.T) {
	for flags, want := range map[string]string{
		"--measure degree":                        "top a 2; top b 2; top c 1; bottom x 3; bottom y 2; ",
		"--measure core --side top":               "top a 2; top b 2; top c 1; ",
		"--measure degree --core 2 -n 1":          "top a 2; bottom x 2; ",
		"--measure degree --core 1,3 --side top":  "top a 1; top b 1; top c 1; ",
		"--measure closeness --side bottom -n 1":  "bottom x 1; ",
		"--measure betweenness --side top":        "top a 0.25; top b 0.25; top c 0; ",
		"--measure fitness --rounds 1 --side top": "top a 1.2; top b 1.2; top c 0.6; ",
	} {
		if got, want := centralityOf(t, flags), "side name score; "+want; got != want {
			t.Errorf("centrality %s: got %q, want %q", flags, got, want)
		}
	}
	for flags, want := range map[string]string{
		"": "; top a ",
		"--measure pagerank --from-top c --damping 0.5": "score; top c ",
		"--measure complexity":                          "score; top a 0.577",
		"--measure closeness --sources 2":               "score std_error; ",
	} {
		if got := centralityOf(t, flags); !strings.Contains(got, want) {
			t.Errorf("centrality %s: got %q, want %q in it", flags, got, want)
		}
	}
}

func TestCentralityRefusals(t *testing.T) {
	file := tempFile(t, "g.tsv", "a\tx\t2\na\ty\t1\nb\tx\t5\n")
	refuse(t, "--from-top is for --measure birank or pagerank", "centrality", file, "--measure", "hits", "--from-top", "a")
	refuse(t, "--from-bottom: ", "centrality", file, "--from-bottom", "a")
	refuse(t, "--damping is 1", "centrality", file, "--damping", "1")
	refuse(t, "--rca 1", "centrality", file, "--measure", "complexity")
	refuse(t, "--rca is 0", "centrality", file, "--rca", "0")
	refuse(t, "--rca 1", "project", file, "--weight", "proximity")
}
