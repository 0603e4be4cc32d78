package safefile

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

// oldFile makes a file that holds the word old.
func oldFile(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	fixture.Must(0, os.WriteFile(path, []byte("old"), 0o600))
	return path
}

func writing(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	path := oldFile(t, "out.tsv")
	full := errors.New("no space left")
	err := Write(path, func(w io.Writer) error { fixture.Must(io.WriteString(w, "new")); return full })
	if left := fixture.Must(os.ReadDir(filepath.Dir(path))); !errors.Is(err, full) || string(fixture.Must(os.ReadFile(path))) != "old" || len(left) != 1 {
		t.Errorf("got %v, and the folder holds %v", err, left)
	}
	err = Write(filepath.Join(path+"-missing", "out.tsv"), writing("new"))
	if !errors.Is(err, os.ErrNotExist) || strings.Contains(err.Error(), draftSuffix) {
		t.Errorf("got %v", err)
	}
}

func TestAKilledWriterLeavesTheOldFile(t *testing.T) {
	const variable = "TWOMODE_TEST_DIE_WRITING"
	if path := os.Getenv(variable); path != "" {
		_ = Write(path, func(w io.Writer) error {
			fixture.Must(io.WriteString(w, "new"))
			_ = fixture.Must(os.FindProcess(os.Getpid())).Kill()
			select {}
		})
	}
	path := oldFile(t, "out.tsv")
	child := exec.CommandContext(t.Context(), fixture.Must(os.Executable()), "-test.run", t.Name())
	child.Env = append(os.Environ(), variable+"="+path)
	if err := child.Run(); err == nil || string(fixture.Must(os.ReadFile(path))) != "old" {
		t.Errorf("the child ended with %v, and left %q", err, fixture.Must(os.ReadFile(path)))
	}
	if drafts := fixture.Must(filepath.Glob(filepath.Join(filepath.Dir(path), ".*"+draftSuffix))); len(drafts) != 1 {
		t.Errorf("the child did not die while writing: it left %v", drafts)
	}
}

func TestWriteKeepsLinksAndModes(t *testing.T) {
	target := oldFile(t, "target")
	link := target + "-link"
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	before := fixture.Must(os.Stat(target)).Mode()
	fixture.Must(0, Write(link, writing("new")))
	if after := fixture.Must(os.Stat(target)).Mode(); string(fixture.Must(os.ReadFile(target))) != "new" || after != before {
		t.Errorf("the target holds %q, and its mode went from %v to %v", fixture.Must(os.ReadFile(target)), before, after)
	}
}
