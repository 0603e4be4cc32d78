package main

import (
	"strings"
	"testing"
)

func TestDatasets(t *testing.T) {
	t.Setenv("TWOMODE_OFFLINE", "1")
	t.Setenv("TWOMODE_DATA", t.TempDir())
	t.Setenv("TWOMODE_CACHE", t.TempDir())
	out := succeed(t, "datasets")
	for _, want := range []string{"languages\t254\t754\t1588\tbuilt in\t", "dblp\t6001\t1308\t29256\tto download\t", "get by hand"} {
		if !strings.Contains(out, want) {
			t.Errorf("the catalogue lacks %q:\n%s", want, out)
		}
	}
	if out := succeed(t, "datasets", "--download", "languages"); strings.Count(out, "\n") != 2 {
		t.Errorf("one name gave:\n%s", out)
	}
	refuse(t, "needs the names", "datasets", "--download")
	refuse(t, "not available offline", "datasets", "--download", "dblp")
	refuse(t, "no dataset", "datasets", "dlbp")
}
