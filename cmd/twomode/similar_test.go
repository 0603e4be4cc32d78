package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestSimilarMakesSeveralLists(t *testing.T) {
	edges := tempFile(t, "edges.tsv", "a\tx\nb\tx\nc\ty\nd\ty\ne\tz\n")
	for args, want := range map[string]string{
		"--to a":        "name\tscore\nb\t1\n",
		"--to c --to a": "to\tname\tscore\nc\td\t1\na\tb\t1\n",
		"--all":         "to\tname\tscore\na\tb\t1\nb\ta\t1\nc\td\t1\nd\tc\t1\n",
	} {
		if got := succeed(t, append([]string{"similar", edges}, strings.Fields(args)...)...); got != want {
			t.Errorf("%s: got %q, want %q", args, got, want)
		}
	}
	refuse(t, "--all", "similar", edges)
	refuse(t, "--dim does not apply", "similar", edges, "--all", "--measure", "overlap", "--dim", "2")
}

func TestSimilarGoesByVectorsOnlyIfAsked(t *testing.T) {
	model := filepath.Join(t.TempDir(), "model.npz")
	succeed(t, "embed", "dataset:languages", "--dim", "16", "-o", model)
	like := func(args ...string) string {
		return succeed(t, append([]string{"similar", "--to", "Austria"}, args...)...)
	}
	overlap, cosine := like("dataset:languages", "--seed", "1"), like("dataset:languages", "--dim", "16")
	if overlap == cosine || like(model) != overlap || like(model, "--measure", "cosine") != cosine {
		t.Errorf("the model file does not give the overlap %q and the cosine %q", overlap, cosine)
	}
}
