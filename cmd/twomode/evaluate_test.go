package main

import (
	"encoding/json"
	"strings"
	"testing"
)

type evaluation struct {
	Method                           string
	Recall, Precision, NDCG, MRR, F1 float64
	Users                            int
	Results                          []map[string]any
}

func evaluateJSON(t *testing.T, args ...string) (e evaluation) {
	t.Helper()
	if err := json.Unmarshal([]byte(succeed(t, append([]string{"evaluate", "--json"}, args...)...)), &e); err != nil {
		t.Fatal(err)
	}
	return e
}

func TestEvaluateGivenFiles(t *testing.T) {
	first, second, test := tempFile(t, "1.tsv", "a\tx\n"), tempFile(t, "2,b.tsv", "b\ty\n"), tempFile(t, "test.tsv", "a\ty\n")
	for _, train := range [][]string{{"--train", first, second}, {"--train", first, "--train", second}} {
		e := evaluateJSON(t, append(train, "--test", test, "--method", "gebep", "-n", "10")...)
		if e.Method != "gebep" || e.Users != 1 || e.Precision != 0.1 || e.Recall != 1 || e.NDCG != 1 || e.MRR != 1 || len(e.Results) != 3 {
			t.Errorf("got %+v", e)
		}
	}
	_, stderr, _ := twomode(t, "a\ty\na\tx\nc\tx\n", "evaluate", "--train", first, second, "--test", "-", "--method", "degree")
	if !strings.Contains(stderr, "left out 1 of the test edges") || !strings.Contains(stderr, "1 top and 0 bottom nodes are only") {
		t.Errorf("the notes were %q", stderr)
	}
	refuse(t, "every test edge", "evaluate", "--train", first, "--test", first, "--method", "degree")
}

func TestEvaluateSplitsByTime(t *testing.T) {
	file := tempFile(t, "log.csv", "user,item,timestamp\na,x,1\nb,y,2\nb,x,3\nc,x,4\nc,z,5\n")
	for args, users := range map[string]int{"last": 2, "time": 1} {
		if e := evaluateJSON(t, file, "--split", args, "--method", "popularity"); e.Users != users {
			t.Errorf("--split %s scored %d users, want %d", args, e.Users, users)
		}
	}
}

func TestEvaluateManyMethodsAndProtocols(t *testing.T) {
	args := strings.Fields("evaluate dataset:languages --method gebep,gebe-uniform --dim 8 --protocol links,heaviest --splits 2 --max-work 1e-9")
	out := succeed(t, args...)
	rows := strings.Split(strings.TrimSpace(out), "\n")
	if len(rows) != 1+2*4 || !strings.HasPrefix(rows[0], "method\tprotocol\tauc_roc\tauc_roc_sd\t") ||
		!strings.HasPrefix(rows[2], "gebe-uniform\tlinks\tNaN\t") || !strings.HasPrefix(rows[4], "degree\tlinks\t0.8") {
		t.Errorf("got:\n%s", out)
	}
	if succeed(t, args...) != out || succeed(t, append(args, "--seed", "1")...) == out {
		t.Error("the figures do not follow the seed")
	}
}

func TestEvaluateRefusesFlagsThatCannotApply(t *testing.T) {
	for args, want := range map[string]string{
		"":                                        "both --train and --test",
		"--train a":                               "both --train and --test",
		"--train a --test b --splits 3":           "--splits does not apply",
		"--train a --test b --split time":         "--split does not apply",
		"a.tsv --split published":                 "needs one dataset:NAME",
		"a.tsv -o out.graphml":                    "cannot be written",
		"a.tsv --split tim":                       "no split",
		"a.tsv --protocol links -n 5":             "apply only to",
		"dataset:languages --split published":     "no published split",
		"dataset:languages --split time":          "no time",
		"dataset:languages --test-share 40":       "between 0 and 1",
		"dataset:languages --method gebep,nosuch": "no method",
	} {
		refuse(t, want, strings.Fields("evaluate --method degree "+args)...)
	}
}
