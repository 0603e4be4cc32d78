package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/pkg/structure"
)

func TestStructureNamesThePlantedModel(t *testing.T) {
	edges := filepath.Join(t.TempDir(), "edges.tsv")
	succeed(t, "generate", "--top", "300", "--bottom", "300", "--blocks", "3", "--mixing", "0.1", "-o", edges)
	var result structure.Result
	if err := json.Unmarshal([]byte(succeed(t, "structure", edges, "--json")), &result); err != nil {
		t.Fatal(err)
	}
	if result.Structure != structure.Blocks || !strings.HasPrefix(result.Verdict, "Blocks") || len(result.Models) < 5 {
		t.Errorf("got %+v", result)
	}
	if table := succeed(t, "structure", tempFile(t, "few.tsv", "a\tx\na\ty\nb\tx\n")); table != "model\tsize\tgain\tstd_error\theld_out\n" {
		t.Errorf("got %q", table)
	}
}

func TestMapOnASphere(t *testing.T) {
	edges := filepath.Join(t.TempDir(), "edges.tsv")
	succeed(t, "generate", "--top", "150", "--bottom", "150", "--dim", "2", "--beta", "5", "-o", edges)
	header, _, _ := strings.Cut(succeed(t, "map", edges, "--dim", "2"), "\n")
	if header != "side\tname\tkappa\tx0\tx1\tx2\tradius\tcomponent\tspread" {
		t.Errorf("got %q", header)
	}
	var s mapSummary
	if err := json.Unmarshal([]byte(succeed(t, "map", edges, "--dim", "2", "--json", "--restarts", "1", "--align", edges)), &s); err != nil {
		t.Fatal(err)
	}
	if s.Dim != 2 || s.RestartGap == nil || *s.RestartGap > 0.4 || s.Alignment == nil || s.Alignment.Mean > 1e-6 {
		t.Errorf("got %+v", s)
	}
	refuse(t, "--dim", "map", "absent", "--dim", "two")
	refuse(t, "--dim is 17", "map", "absent", "--dim", "17")
}
