package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// a and b share x and y, which makes one 4-cycle; c hangs on y; d and z stand apart.
const squareWithTail = "top\tbottom\tweight\na\tx\t2\na\ty\t1\nb\tx\t1\nb\ty\t1\nc\ty\t1\nd\tz\t0.5\n"

func TestStatsSummary(t *testing.T) {
	file, saved := tempFile(t, "g.tsv", squareWithTail), filepath.Join(t.TempDir(), "stats.json")
	printed := succeed(t, "stats", file, "--json")
	var got map[string]float64
	if err := json.Unmarshal([]byte(printed), &got); err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]float64{
		"top": 4, "bottom": 3, "edges": 6, "total_weight": 6.5, "components": 2, "largest_component": 5,
		"four_cycles": 1, "clustering_top": 0.25, "clustering_bottom": (1 + 1.0/3) / 3,
		"linked_pairs_top": 3, "linked_pairs_bottom": 1, "max_common_top": 2, "max_degree_bottom": 3, "mean_degree_top": 1.5,
	} {
		if got[key] != want {
			t.Errorf("%s is %v, want %v", key, got[key], want)
		}
	}
	succeed(t, "stats", file, "-o", saved)
	if content, err := os.ReadFile(saved); err != nil || string(content) != printed {
		t.Errorf("the file holds %q (%v), want %q", content, err, printed)
	}
}

// onSquare runs a command on squareWithTail, and returns its table on one line.
func onSquare(t *testing.T, command, flags string) string {
	t.Helper()
	args := append([]string{command, tempFile(t, "g.tsv", squareWithTail)}, strings.Fields(flags)...)
	return strings.NewReplacer("\t", " ", "\n", "; ").Replace(succeed(t, args...))
}

func TestStatsTables(t *testing.T) {
	for flags, want := range map[string]string{
		"":                                       "measure value std_error; top 4 0; bottom 3 0; edges 6 0; ",
		"--threshold 2":                          "measure value std_error; top 2 0; bottom 2 0; edges 4 0; ",
		"--threshold 1,3 --exact":                "measure value std_error; top 4 0; bottom 1 0; edges 3 0; ",
		"--table nodes":                          "name degree clustering component; a 2 0.5 0; b 2 0.5 0; c 1 0 0; d 1 0 1; ",
		"--table degrees":                        "degree share nodes std_error; 1 0.5 2 0; 2 0.5 2 0; ",
		"--table degrees --log-bins":             "degree share nodes; 1 0.5 2; 2 0.5 2; ",
		"--table neighbor-degree":                "degree neighbor_degree nodes; 1 2 2; 2 2.5 2; ",
		"--table common-neighbors":               "common share pairs std_error; 0 0.5 3 0; 1 0.3333333333333333 2 0; 2 0.16666666666666666 1 0; ",
		"--table pairs-by-degree --min-common 1": "smaller_degree larger_degree pairs; 1 2 2; 2 2 1; ",
		"--table clustering --side bottom":       "degree clustering nodes; 2 1 1; 3 0.3333333333333333 1; ",
		"--table geometry --samples 5":           "statistic observed randomized std_dev ratio p_value; clustering of top nodes 0.25 ",
		"--table clustering --json":              `[;   {;     "degree": 2,;     "clustering": 0.5,;     "nodes": 2;   }; ]; `,
	} {
		if got := onSquare(t, "stats", flags); !strings.HasPrefix(got, want) {
			t.Errorf("stats %s: got %q, want it to start %q", flags, got, want)
		}
	}
}

func TestStatsOfNothingLeft(t *testing.T) {
	if got := onSquare(t, "stats", "--threshold 9 --json"); strings.Contains(got, "null") {
		t.Errorf("a measure is not a number: %s", got)
	}
}

func TestStatsRefusals(t *testing.T) {
	file := tempFile(t, "g.tsv", squareWithTail)
	refuse(t, "TOP,BOTTOM", "stats", file, "--threshold", "1,2,3")
	refuse(t, "--log-bins needs", "stats", file, "--log-bins")
	refuse(t, "common-neighbors", "stats", file, "--table", "triangles")
	refuse(t, "from 1 to 1000000", "stats", file, "--table", "geometry", "--samples=-1")
	refuse(t, "from 1 to 1000000", "stats", file, "--table", "geometry", "--samples=9223372036854775807")
}
