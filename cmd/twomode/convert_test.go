package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestConvertThroughEveryReadableFormat(t *testing.T) {
	const want = "top\tbottom\tweight\n007\t=x\t1.5\n\"NA\"\t7\t0\n"
	file := tempFile(t, "in.csv", "item;user;rating\r\n=x;007;1,5\r\n7;\"NA\";0\r\n")
	for _, name := range []string{"g.csv.gz", "g.mtx", "g.parquet", "g.xlsx", "g.graphml", "g.tsv.zst"} {
		next := filepath.Join(t.TempDir(), name)
		succeed(t, "convert", file, "-o", next)
		file = next
	}
	if got := succeed(t, "convert", file); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestInputFlagsReachTheReader(t *testing.T) {
	stdout, stderr, _ := twomode(t, "p|q|r\nx|caf\xe9|2\ny|b|1\nz\n", "convert", "-", "--header", "--columns", "2,1,3",
		"--encoding", "latin1", "--skip-bad-rows", "--min-weight", "2", "--unweighted")
	if stdout != "top\tbottom\ncafé\tx\n" || !strings.Contains(stderr, "1 bad row skipped") || strings.Count(stderr, "\n") != 1 {
		t.Errorf("got %q and %q", stdout, stderr)
	}
}

func TestConvertSaysWhatATableLeavesOut(t *testing.T) {
	if _, stderr, _ := twomode(t, "a x\nb\n", "convert", "-", "--format", "adjlist"); !strings.Contains(stderr, "leaves out the 1 top and 0 bottom") {
		t.Errorf("got %q", stderr)
	}
}

func TestConvertRefuses(t *testing.T) {
	refuse(t, "cannot read missing.tsv", "convert", "missing.tsv")
	refuse(t, "cannot write", "convert", "missing.tsv", "-o", filepath.Join(t.TempDir(), "missing", "g.tsv"))
	refuse(t, "is a folder", "convert", t.TempDir())
	refuse(t, ".graphml", "convert", "missing.tsv", "-o", filepath.Join(t.TempDir(), "g.json"))
}

func TestReorderKeepsEveryEdge(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "g.bigraph")
	succeed(t, "convert", "dataset:languages", "--reorder", "-o", binary)
	got, want := succeed(t, "convert", binary), succeed(t, "convert", "dataset:languages")
	if got == want || !slices.Equal(slices.Sorted(strings.Lines(got)), slices.Sorted(strings.Lines(want))) {
		t.Error("want the same lines in another order")
	}
}

func TestCSVSaysWhenItChangesAName(t *testing.T) {
	for name, want := range map[string]bool{"g.csv": true, "g.csv.gz": true, "g.tsv": false} {
		_, stderr, _ := twomode(t, "a,=x\n", "convert", "-", "-o", filepath.Join(t.TempDir(), name))
		if strings.Contains(stderr, `"=x" gain an apostrophe`) != want {
			t.Errorf("%s: got %q", name, stderr)
		}
	}
}

func TestEventFlagsReachTheReader(t *testing.T) {
	const log = "user,item,event,note\na,x;y,buy,\"p,q\"\na,y,refund,\"p,q\"\nNA,x,buy,\"p,q\"\nb,x,buy,r\n"
	stdout, stderr, _ := twomode(t, log, "convert", "-",
		"--where", "note=p,q", "--weigh", "buy=2,refund=-2", "--net", "--separate", ";", "--keep-na")
	if stdout != "top\tbottom\tweight\na\tx\t2\n\"NA\"\tx\t2\n" {
		t.Errorf("got %q and %q", stdout, stderr)
	}
}
