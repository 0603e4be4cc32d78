// Package safefile writes a file whole or not at all.
package safefile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Write gives path the bytes that write produces, whole or not at all: if
// write fails, the disk fills or the process dies, the old file stays as it was.
// A link is followed, and a device or a pipe is written to directly.
func Write(path string, write func(io.Writer) error) error {
	err := replace(path, write)
	// The name of the draft would only confuse.
	if failure, ok := errors.AsType[*fs.PathError](err); ok && strings.HasSuffix(failure.Path, draftSuffix) {
		return fmt.Errorf("cannot write %s: %w", path, failure.Err)
	}
	return err
}

const draftSuffix = ".partial"

func replace(path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	exists := err == nil
	if exists {
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0) // refuses a folder and a read-only file
		if err != nil {
			return err
		}
		// /dev/stdout may lead to a file that the shell has opened.
		if !old.Mode().IsRegular() || strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/") {
			return errors.Join(write(file), file.Close())
		}
		_ = file.Close()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	name := filepath.Join(filepath.Dir(path), ".twomode-"+rand.Text()+draftSuffix)
	draft, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer func() { _, _ = draft.Close(), os.Remove(name) }()
	if exists {
		_ = draft.Chmod(old.Mode().Perm()) // not every file system has modes
	}
	if err := write(draft); err != nil {
		return err
	}
	if exists { // so that not even a power cut trades the old file for an empty one
		if err := draft.Sync(); err != nil {
			return err
		}
	}
	if err := draft.Close(); err != nil {
		return err
	}
	return os.Rename(name, path)
}
