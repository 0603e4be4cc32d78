//go:build unix

package memory

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

// Under -race, this also holds the mapping and its release to the checks on pointers.
func TestAMappedFileIsReadAndThenReleased(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte("edges"), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()

	mapping := Map(file, 5)
	if string(mapping) != "edges" {
		t.Fatalf("the mapping holds %q", mapping)
	}
	start := address(mapping)
	for range 1000 {
		runtime.GC()
		if _, mapped := mappings.Load(start); !mapped {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Error("the mapping was never released")
}
