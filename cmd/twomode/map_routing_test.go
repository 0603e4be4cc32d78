package main

import (
	"encoding/json"
	"path/filepath"
	"testing"
)

func TestMapRoutesBetterThanShuffledDirections(t *testing.T) {
	edges := filepath.Join(t.TempDir(), "edges.tsv")
	succeed(t, "generate", "--top", "300", "--bottom", "300", "--beta", "4", "-o", edges)
	var got mapSummary
	if err := json.Unmarshal([]byte(succeed(t, "map", edges, "--routing", "--json")), &got); err != nil {
		t.Fatal(err)
	}
	if r := got.Routing; r == nil || r.Success < 0.7 || r.ShuffledSuccess > r.Success-0.2 || r.Stretch < 1 {
		t.Errorf("got %+v", r)
	}
}
