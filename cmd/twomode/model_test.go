package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const readers = "ann\tdune\nann\temma\nbob\tdune\nbob\temma\nbob\tulysses, annotated\ncy\tulysses, annotated\ncy\twalden\n"

func TestAModelFileAnswersAsItsNetworkDoes(t *testing.T) {
	edges, model := tempFile(t, "edges.tsv", readers), filepath.Join(t.TempDir(), "model.bin")
	succeed(t, "embed", edges, "-o", model)
	for want, args := range map[string][]string{
		"top\tbottom\tscore\nann\tulysses, annotated\t":      {"recommend", "--for", "ann", "-n", "1"},
		"top\tbottom\tscore\nann\twalden\t":                  {"recommend", "--for", "ann", "--deny", "ulysses, annotated"},
		"top\tbottom\tscore\tbecause\nnewcomer\temma\t":      {"recommend", "--has", "dune", "--reasons", "1"},
		"top\tbottom\tscore\tbecause\nzed\tdune\t2\tpopular": {"recommend", "--newcomer", "zed"},
		"top\tbottom\tscore\nbob\twalden\t":                  {"recommend", "--for", "walden", "--side", "bottom"},
		"name\tscore\nbob\t":                                 {"similar", "--to", "ann", "--measure", "cosine"},
		"name\tscore\nemma\t":                                {"similar", "--to", "dune", "--side", "bottom", "--measure", "cosine"},
	} {
		fitted, loaded := succeed(t, append(args, edges, "--method", "gebep")...), succeed(t, append(args, model)...)
		if fitted != loaded || !strings.HasPrefix(loaded, want) {
			t.Errorf("%v: got %q from the network and %q from the model, want %q first", args, fitted, loaded, want)
		}
	}
	if lines := strings.Count(succeed(t, "recommend", model), "\n"); lines != 1+5 {
		t.Errorf("the lists of all take %d lines, want a header and the 5 absent pairs", lines)
	}
	if vectors := succeed(t, "embed", model, "--side", "bottom"); !strings.Contains(vectors, "\nwalden\t") {
		t.Errorf("the bottom vectors are %q", vectors)
	}
}

func TestListsOfNamesAsWindowsSavesThem(t *testing.T) {
	got := succeed(t, "recommend", tempFile(t, "edges.tsv", readers), "--for", "cy", "--candidates-from", tempFile(t, "list.txt", "\ufeffemma \r\n\r\nwalden"))
	if !strings.HasPrefix(got, "top\tbottom\tscore\ncy\temma\t") || strings.Count(got, "\n") != 2 {
		t.Errorf("got %q, want emma alone", got)
	}
}

func TestModelCommandsRefuse(t *testing.T) {
	edges, model := tempFile(t, "edges.tsv", readers), filepath.Join(t.TempDir(), "model.npz")
	succeed(t, "recommend", edges, "--save", model)
	refuse(t, `the nearest names are "ann"`, "recommend", model, "--for", "anne")
	refuse(t, "--min-weight does not apply to a model file", "recommend", model, "--min-weight", "3")
	refuse(t, "--tau does not apply to --method gebep", "embed", edges, "--tau", "3")
	refuse(t, "--alpha does not apply to --method gebe-poisson", "embed", edges, "--method", "gebe-poisson", "--lambda", "2", "--alpha", "0.2")
	refuse(t, "--lambda does not apply to --method gebe-uniform", "embed", edges, "--method", "gebe-uniform", "--lambda", "2")
	refuse(t, "use one of gebep", "embed", edges, "--method", "svd")
	refuse(t, "would overwrite the input", "embed", edges, "-o", filepath.Join(filepath.Dir(edges), ".", "edges.tsv"))
	refuse(t, "the same place", "recommend", edges, "--save", model, "-o", model)
	refuse(t, "cannot write", "recommend", edges, "--save", filepath.Join(model+".d", "m.npz"))
	refuse(t, "cannot be written as npz", "embed", "no such file", "-o", model+".gz")
	refuse(t, "at least 1", "similar", edges, "--to", "ann", "-n", "0")
	refuse(t, "it is a model file", "stats", model)
	refuse(t, "cut.bigraph: the file is damaged or cut off", "recommend", tempFile(t, "cut.bigraph", "PK\x03\x04"))
	if err := os.Truncate(model, 300); err != nil {
		t.Fatal(err)
	}
	refuse(t, "damaged", "recommend", model)
}

func TestABadOutputIsRefusedBeforeTheInputIsRead(t *testing.T) {
	dir := t.TempDir()
	absent, out := filepath.Join(dir, "absent.tsv"), filepath.Join(dir, "out")
	refuse(t, "cannot be written as png", "recommend", absent, "-o", out+".png")
	refuse(t, "cannot be written as mtx", "similar", absent, "--to", "ann", "-o", out+".mtx")
	refuse(t, "cannot be written as npz", "stats", absent, "-o", out+".npz")
	refuse(t, "cannot be written as parquet", "stats", absent, "--json", "-o", out+".parquet")
	refuse(t, "cannot be written as gexf", "project", absent, "-o", out+".gexf")
	refuse(t, "name in .npz", "recommend", absent, "--save", out+".csv")
	refuse(t, "is a folder", "embed", absent, "-o", dir)
}

func TestAMistypedNameIsRefusedBeforeTheFit(t *testing.T) {
	edges := tempFile(t, "edges.tsv", readers)
	for _, args := range [][]string{{"recommend", "--for"}, {"recommend", "--has"}, {"recommend", "--deny"}, {"similar", "--to"}} {
		refuse(t, `no node is named "dun"`, append(args, "dun", edges, "--dim", "9999")...) // which the fit would refuse
	}
}
