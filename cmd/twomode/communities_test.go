package main

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCommunitiesFindsPlantedBlocksByEachMethod(t *testing.T) {
	edges := filepath.Join(t.TempDir(), "edges.tsv")
	succeed(t, append(strings.Fields("generate --top 400 --bottom 400 --blocks 4 --mixing 0.1 -o"), edges)...)
	for _, flags := range []string{"--samples 19", "--method blocks", "--method blocks --k 4", "--method spectral --k 4"} {
		var got struct {
			Communities int
			Modularity  float64
			Null        *struct{ Mean, P float64 }
			Nodes       []struct{ Side, Name string }
		}
		text := succeed(t, append(strings.Fields("communities --json "+flags), edges)...)
		if err := json.Unmarshal([]byte(text), &got); err != nil {
			t.Fatal(err)
		}
		// The planted blocks have Q = 1 − mixing − 1/blocks.
		if got.Communities != 4 || math.Abs(got.Modularity-0.65) > 0.04 || len(got.Nodes) < 750 {
			t.Errorf("%s: %d communities of %d nodes, with Q = %v", flags, got.Communities, len(got.Nodes), got.Modularity)
		}
		if flags == "--samples 19" && (got.Null == nil || got.Null.P != 0.05 || got.Null.Mean > 0.4) {
			t.Errorf("the randomized networks gave %+v", got.Null)
		}
	}
}

func TestCommunitiesWritesATableOrTheGraph(t *testing.T) {
	dir := t.TempDir()
	edges, graph := filepath.Join(dir, "edges.csv"), filepath.Join(dir, "out.graphml")
	if err := os.WriteFile(edges, []byte("top,bottom\nc,z\na,x\na,y\nb,x\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	want := "side name community top c 1 top a 0 top b 0 bottom z 1 bottom x 0 bottom y 0"
	if got := strings.Fields(succeed(t, "communities", edges, "--resolution", "0.5")); strings.Join(got, " ") != want {
		t.Errorf("got %q", got)
	}
	succeed(t, "communities", edges, "-o", graph)
	if text, err := os.ReadFile(graph); !strings.Contains(string(text), `attr.name="community"`) {
		t.Errorf("got %s (%v)", text, err)
	}
}

func TestCommunitiesRefusesFlagsThatDoNotApply(t *testing.T) {
	for flags, want := range map[string]string{
		"--k 3":                          "chooses its own number",
		"--method spectral":              "needs --k",
		"--method blocks --resolution 2": "--resolution is for --method modularity",
		"--resolution 0":                 "above 0",
		"--method spectral --k 300":      "-k is 300, and only 254 top nodes",
		"--json -o out.graphml":          "--json cannot be written",
		"-o out.mtx":                     "cannot be written as mtx",
	} {
		refuse(t, want, strings.Fields("communities dataset:languages "+flags)...)
	}
}
