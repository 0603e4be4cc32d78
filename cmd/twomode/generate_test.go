package main

import (
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/pkg/model"
)

func TestGenerateDeliversTheMeanDegree(t *testing.T) {
	for _, flags := range []string{
		"--gamma-top 2.1 --gamma-bottom 2.1 --beta 1.2",
		"--gamma-top 2.1 --gamma-bottom poisson",
		"--gamma-top 1.5 --cutoff-top 200 --non-metric",
	} {
		args := strings.Fields("generate --top 1000 --bottom 3000 --mean-degree 10 --seed 1 " + flags)
		out := succeed(t, args...)
		if edges := strings.Count(out, "\n") - 1; !strings.HasPrefix(out, "top\tbottom\n") || edges < 9600 || edges > 10400 {
			t.Errorf("%s: %d edges under %.12q, want about 10000", flags, edges, out)
		}
		if out != succeed(t, args...) || out == succeed(t, append(args, "--seed", "2")...) {
			t.Errorf("%s: the seed must decide the network", flags)
		}
	}
}

func TestGenerateWritesTheTrueCoordinates(t *testing.T) {
	path := filepath.Join(t.TempDir(), "coords.tsv")
	for flag, short := range map[string]bool{"--non-metric=false": true, "--non-metric": false} {
		edges := succeed(t, "generate", "--top", "300", "--bottom", "500", "--gamma-top", "4", "--gamma-bottom", "poisson", "--beta", "5", "--truth", path, flag)
		truth, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		rows := strings.Split(strings.TrimSpace(string(truth)), "\n")
		if rows[0] != "side\tname\tkappa\ttheta\tradius" || len(rows) != 801 || !strings.HasPrefix(rows[301], "bottom\tb0\t6\t") {
			t.Fatalf("got %d rows, with %q and %q", len(rows), rows[0], rows[301])
		}
		angles := map[string]float64{}
		for _, row := range rows[1:] {
			fields := strings.Fields(row)
			angles[fields[1]], _ = strconv.ParseFloat(fields[3], 64)
		}
		names, total := strings.Fields(edges)[2:], 0.0
		for i := 0; i < len(names); i += 2 {
			total += model.AngularDistance(angles[names[i]], angles[names[i+1]])
		}
		if mean := total / float64(len(names)/2); short && mean > 0.1 || !short && math.Abs(mean-math.Pi/2) > 0.1 {
			t.Errorf("%s: edges span %.3f radians on average", flag, mean)
		}
	}
}

func TestGenerateWritesTheTruthOfEachModel(t *testing.T) {
	path := filepath.Join(t.TempDir(), "truth.tsv")
	for flags, want := range map[string]string{
		"--dim 2 --beta 5":      "side name kappa x0 x1 x2 radius",
		"--beta 0":              "side name kappa theta radius",
		"--blocks 4 --mixing 0": "side name kappa block",
	} {
		args := append(strings.Fields("generate --top 200 --bottom 200 "+flags), "--truth", path)
		names := strings.Fields(succeed(t, args...))[2:]
		truth, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		rows := strings.Split(strings.TrimSpace(string(truth)), "\n")
		if rows[0] != strings.ReplaceAll(want, " ", "\t") || len(rows) != 401 || len(names) < 3000 {
			t.Fatalf("%s: %d edges, and %d rows under %q", flags, len(names)/2, len(rows), rows[0])
		}
		last := map[string]string{}
		for _, row := range rows {
			fields := strings.Fields(row)
			last[fields[1]] = fields[len(fields)-1]
		}
		for i := 0; strings.HasSuffix(want, "block") && i < len(names); i += 2 {
			if last[names[i]] != last[names[i+1]] {
				t.Fatalf("%s and %s are joined across blocks", names[i], names[i+1])
			}
		}
	}
}

func TestGenerateRefusesTheImpossible(t *testing.T) {
	for flags, want := range map[string]string{
		"--beta=-1":                          "beta is -1",
		"--dim 17":                           "from 1 to 16",
		"--dim 2 --non-metric":               "needs --dim 1",
		"--blocks 3 --beta 2":                "leave out --blocks or --beta",
		"--mixing 0.1":                       "give --blocks too",
		"--blocks 3 --mixing 2":              "the mixing is 2",
		"--blocks 500":                       "cannot hold",
		"--gamma-top 2":                      "or a cut-off",
		"--gamma-bottom steep":               `--gamma-bottom is "steep"`,
		"--gamma-top poisson --cutoff-top 5": "--cutoff-top needs a power law",
		"--bottom 5":                         "impossible with 5 bottom nodes",
		"--bottom 0":                         "each side needs",
		"--mean-degree 0":                    "must be above 0",
		"--truth -":                          "a file of its own",
		"--truth same.tsv -o ./same.tsv":     "a file of its own",
		"--top 2000000000 --bottom 2000000000 --mean-degree 10000": "not enough memory",
	} {
		refuse(t, want, strings.Fields("generate "+flags)...)
	}
}
