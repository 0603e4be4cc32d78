package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPlotDrawsEachKindWithItsNames(t *testing.T) {
	figure := filepath.Join(t.TempDir(), "figure.svg")
	for kind, want := range map[string]string{
		"disk": ">India<", "sphere": "near half", "web": ">Zulu<", "matrix": "Rows: languages", "degrees": ">countries<",
	} {
		succeed(t, "plot", "dataset:languages", "--kind", kind, "--width", "8.6", "-o", figure)
		svg, err := os.ReadFile(figure)
		if err != nil || !strings.Contains(string(svg), want) || !strings.Contains(string(svg), `width="243.78pt"`) {
			t.Errorf("the %s lacks %q, or is not 8.6 cm wide: %v", kind, want, err)
		}
	}
}

func TestPlotColorsByCommunity(t *testing.T) {
	figure := filepath.Join(t.TempDir(), "figure.svg")
	succeed(t, "plot", tempFile(t, "edges.tsv", "a\tx\na\ty\nb\tx\nc\tz\nd\tz\n"), "--kind", "web", "--color", "community", "-o", figure)
	if svg, _ := os.ReadFile(figure); !strings.Contains(string(svg), ">1<") {
		t.Error("the legend lacks community 1")
	}
	refuse(t, "they have region", "plot", "dataset:languages", "--color", "continent", "-o", figure)
}

func TestPlotAndReportRefuseAnotherFormat(t *testing.T) {
	refuse(t, ".svg", "plot", "dataset:languages", "-o", filepath.Join(t.TempDir(), "figure.jpg"))
	refuse(t, ".html", "report", "dataset:languages", "-o", filepath.Join(t.TempDir(), "report.pdf"))
}
