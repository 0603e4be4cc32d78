//go:build unix

package safefile

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

func TestADanglingLinkIsFollowed(t *testing.T) {
	folder := t.TempDir()
	link := filepath.Join(folder, "link")
	fixture.Must(0, os.Symlink("target", link))
	fixture.Must(0, Write(link, writing("new")))
	if got, err := os.ReadFile(filepath.Join(folder, "target")); string(got) != "new" {
		t.Errorf("the target holds %q (%v)", got, err)
	}
	if _, err := os.Readlink(link); err != nil {
		t.Errorf("the link is gone: %v", err)
	}
}

func TestTheOwnerStays(t *testing.T) {
	path := oldFile(t, "out.tsv")
	if err := os.Chown(path, 1234, 5678); err != nil {
		t.Skip("only root can give a file away")
	}
	fixture.Must(0, Write(path, writing("new")))
	if stat := fixture.Must(os.Stat(path)).Sys().(*syscall.Stat_t); stat.Uid != 1234 || stat.Gid != 5678 {
		t.Errorf("the file belongs to %d:%d", stat.Uid, stat.Gid)
	}
}

func TestAnOpenFileKeepsItsPosition(t *testing.T) {
	file := fixture.Must(os.Create(filepath.Join(t.TempDir(), "log")))
	defer file.Close()
	fixture.Must(io.WriteString(file, "before "))
	fixture.Must(0, Write(fmt.Sprint("/dev/fd/", file.Fd()), writing("ours")))
	fixture.Must(io.WriteString(file, " after"))
	if got := string(fixture.Must(os.ReadFile(file.Name()))); got != "before ours after" {
		t.Errorf("the file holds %q", got)
	}
}

func TestCheckChangesNothing(t *testing.T) {
	old := oldFile(t, "old")
	folder := filepath.Dir(old)
	pipe, loop := filepath.Join(folder, "pipe"), filepath.Join(folder, "loop")
	fixture.Must(0, syscall.Mkfifo(pipe, 0o600))
	fixture.Must(0, os.Symlink("loop", loop))
	for path, writable := range map[string]bool{
		old: true, old + "-new": true, pipe: true,
		folder: false, loop: false, old + "/inside": false, old + "-missing/inside": false,
	} {
		if err := Check(path); (err == nil) != writable {
			t.Errorf("%s: got %v", path, err)
		}
	}
	if left := fixture.Must(os.ReadDir(folder)); len(left) != 3 || string(fixture.Must(os.ReadFile(old))) != "old" {
		t.Errorf("the folder holds %v", left)
	}
}
