package main

import (
	"os"
	"testing"
)

func TestProject(t *testing.T) {
	for flags, want := range map[string]string{
		"":                                "a b 2; a c 1; b c 1; ",
		"--side bottom":                   "x y 2; ",
		"--min-common 2":                  "a b 2; ",
		"--weight jaccard --top-k 1":      "a b 1; c a 0.5; ",
		"--weight newman":                 "a b 1.5; a c 0.5; b c 0.5; ",
		"--weight proximity --unweighted": "a b 1; a c 0.5; b c 0.5; ",
		"--backbone bicm --fdr 0.1":       "",
		"--min-common 2147483647":         "",
	} {
		if got, want := onSquare(t, "project", flags), "source target weight; "+want; got != want {
			t.Errorf("project %s: got %q, want %q", flags, got, want)
		}
	}
}

func TestProjectRefusalsLeaveTheOutputAlone(t *testing.T) {
	file, output := tempFile(t, "g.tsv", squareWithTail), tempFile(t, "out.tsv", "precious")
	refuse(t, "about 3 links", "project", file, "--max-links", "2", "-o", output)
	refuse(t, "resource-allocation", "project", file, "--weight", "dice", "-o", output)
	refuse(t, "--fdr is 0", "project", file, "--backbone", "bicm", "--fdr", "0", "-o", output)
	if content, err := os.ReadFile(output); err != nil || string(content) != "precious" {
		t.Errorf("the output now holds %q (%v)", content, err)
	}
}
