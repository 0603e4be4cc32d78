package main

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestMapWritesEveryNode(t *testing.T) {
	lines := strings.Split(succeed(t, "map", tempFile(t, "edges.tsv", "a\tx\na\ty\nb\tx\nb\tz\nc\tw\n")), "\n")
	if len(lines) != 9 || lines[0] != "side\tname\tkappa\ttheta\tradius\tcomponent\tspread" ||
		!strings.HasPrefix(lines[1], "top\ta\t") || !strings.HasPrefix(lines[7], "bottom\tw\t") || strings.Split(lines[7], "\t")[5] != "1" {
		t.Errorf("got %q", lines)
	}
}

func TestMapReportsTheFitAndItsVerdict(t *testing.T) {
	dir := t.TempDir()
	edges, coordinates, twin := filepath.Join(dir, "edges.tsv"), filepath.Join(dir, "map.csv"), filepath.Join(dir, "twin.tsv")
	summary := func(flags ...string) (s mapSummary) {
		if err := json.Unmarshal([]byte(succeed(t, append([]string{"map", edges, "--json"}, flags...)...)), &s); err != nil {
			t.Fatal(err)
		}
		return s
	}
	succeed(t, "generate", "--top", "400", "--bottom", "400", "-o", edges)
	if s := summary("-o", coordinates, "--twin", twin, "--validate"); math.Abs(s.Beta-2) > 0.15 || !s.Clustering.Excess || s.LogLikelihood >= 0 || len(s.Validation.Measures) == 0 {
		t.Errorf("got %+v", s)
	}
	for _, path := range []string{coordinates, twin} {
		if text, err := os.ReadFile(path); err != nil || !strings.Contains(string(text), "b399") {
			t.Errorf("%s lacks a node: %v", path, err)
		}
	}
	succeed(t, "generate", "--top", "400", "--bottom", "400", "--non-metric", "-o", edges)
	if s := summary("--beta", "1.7"); s.Beta != 1.7 || s.Clustering.Excess || !strings.HasPrefix(s.Verdict, "No clear excess") {
		t.Errorf("got %+v", s)
	}
}

func TestMapRefusesBadFlagsBeforeReading(t *testing.T) {
	refuse(t, "beta is 21", "map", "absent", "--beta", "21")
	refuse(t, "beta is 0", "map", "absent", "--beta", "0")
	refuse(t, "same place", "map", "absent", "--twin", "-")
	refuse(t, "standard output", "map", "absent", "--json", "-o", "-")
	refuse(t, ".tsv", "map", "absent", "-o", "map.npz")
}
