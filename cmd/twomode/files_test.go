package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestAWrongExtensionIsRefusedBeforeAnyWork(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, line := range []string{
		"map missing -o map.png", "map missing --twin twin.pdf", "stats missing -o stats.html",
		"stats missing --json -o stats.csv", "project missing -o p.bigraph", "convert missing -o graph.h5",
		"embed missing -o vectors.mtx", "recommend missing --save model.pkl", "similar missing --to a -o near.svg",
		"evaluate missing -o scores.rds", "generate --truth truth.graphml", "datasets -o list.docx",
	} {
		refuse(t, "end the file's name in .", strings.Fields(line)...)
	}
	if left, _ := os.ReadDir("."); len(left) > 0 {
		t.Errorf("the commands left %v", left)
	}
	succeed(t, "stats", "dataset:languages", "-o", "stats.v2") // an extension that names no format
}

func TestAnUnwritableOutputIsRefusedBeforeAnyWork(t *testing.T) {
	refuse(t, "cannot write", "recommend", "missing", "--save", filepath.Join(tempFile(t, "file", ""), "model.npz"))
	refuse(t, "it is a folder", "stats", "missing", "-o", t.TempDir())
}

func TestAnInputBehindAStreamIsNotOverwritten(t *testing.T) {
	path := tempFile(t, "in.tsv", "a\tx\n")
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var stdout, stderr strings.Builder
	run(t.Context(), []string{"stats", "-", "-o", path}, file, &stdout, &stderr)
	run(t.Context(), []string{"stats", path}, nil, file, &stderr)
	if text, _ := os.ReadFile(path); string(text) != "a\tx\n" || strings.Count(stderr.String(), "overwrite") != 2 {
		t.Errorf("the input holds %q after %q", text, &stderr)
	}
}

func TestNoForecastOutlastsItsPromise(t *testing.T) {
	s := stage{name: "solving", began: time.Now(), total: 100}
	at := func(seconds, done, total int) string {
		s.done, s.total = done, total
		return s.describe(s.began.Add(time.Duration(seconds) * time.Second))
	}
	for _, step := range [][2]string{
		{at(10, 50, 100), "solving: 10s so far, about 10s left"},
		{at(20, 99, 100), "solving: 20s so far"},
		{at(200, 99, 100), "solving: 3m20s so far"},
		{at(200, 100, 300), "solving: 3m20s so far, about 6m40s left"},
	} {
		if step[0] != step[1] {
			t.Errorf("got %q, want %q", step[0], step[1])
		}
	}
}
