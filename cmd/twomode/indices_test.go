package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestIndicesKeepTheWebsThatCanBeRead(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"1.tsv": "a\tx\na\ty\nb\tx\n", "2.tsv": "", "3.tsv": "a\tx\nb\ty\n", ".hidden": "",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(dir)
	stdout, stderr, status := twomode(t, "", "indices", ".", "--index", "nodf", "--samples", "19")
	want := "file\tindex\tvalue\tnull_mean\tnull_sd\tz\tp\n1.tsv\tnodf\t100\t100\t0\tNaN\t1\n3.tsv\tnodf\t0\t0\t0\tNaN\t1\n"
	if stdout != want || status != exitFailed || !strings.Contains(stderr, "lacks 1 of the 3 files: 2.tsv") {
		t.Errorf("got status %d, output %q and notes %q", status, stdout, stderr)
	}
	refuse(t, "would overwrite the input", "indices", ".", "-o", "3.tsv")
	refuse(t, `no index "h3"`, "indices", "1.tsv", "--index", "h3")
}

func TestSpeciesIndices(t *testing.T) {
	stdout, _, _ := twomode(t, "a\tx\t3\nb\ty\t5\n", "indices", "-", "--species")
	if want := "file\tside\tname\tdegree\tstrength\td_prime\n-\ttop\ta\t1\t1\t1\n"; !strings.HasPrefix(stdout, want) {
		t.Errorf("got %q, want it to start with %q", stdout, want)
	}
}
