//go:build unix

package safefile

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
)

// descriptorOf returns the number of the open file that a path such as /dev/fd/3 names, or -1.
// The names /dev/stdout and /dev/stderr are symbolic links to such paths.
func descriptorOf(path string) int {
	folders := []string{"/dev/fd", "/proc/self/fd", "/proc/" + strconv.Itoa(os.Getpid()) + "/fd"}
	number, err := strconv.Atoi(filepath.Base(path))
	if err != nil || !slices.Contains(folders, filepath.Dir(path)) {
		return -1
	}
	return number
}

func duplicate(descriptor int, name string) (*os.File, error) {
	copied, err := syscall.Dup(descriptor)
	if err != nil {
		return nil, &fs.PathError{Op: "write", Path: name, Err: err}
	}
	return os.NewFile(uintptr(copied), name), nil
}

// copyOwner gives a file the owner and group of another, as far as the system allows:
// only root can give a file away, and others can choose only among their own groups.
func copyOwner(file *os.File, from fs.FileInfo) {
	if old, ok := from.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(-1, int(old.Gid))
		_ = file.Chown(int(old.Uid), -1)
	}
}
