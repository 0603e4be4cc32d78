// Package safefile writes a file whole or not at all.
//
// The new content goes to a draft in the same folder, which then takes the old file's
// place, with its mode, owner and group. A symbolic link is followed, even if its
// target does not exist yet. A device, a pipe, and a name for an open file such as
// /dev/stdout are written to directly.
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
func Write(path string, write func(io.Writer) error) error {
	to, err := locate(path)
	switch {
	case err != nil:
	case to.isStream():
		err = to.stream(write)
	default:
		err = to.replace(write)
	}
	// The name of the draft would only confuse.
	if failure, ok := errors.AsType[*fs.PathError](err); ok && strings.HasSuffix(failure.Path, draftSuffix) {
		return fmt.Errorf("cannot write %s: %w", path, failure.Err)
	}
	return err
}

// Check returns an error if [Write] could not start on path. It changes nothing, so
// a program can call it before it does the work whose result it means to write.
func Check(path string) error {
	to, err := locate(path)
	if err == nil && !to.isStream() { // opening a pipe would wait for its reader
		var draft *os.File
		if draft, err = to.newDraft(); err == nil {
			discard(draft)
		}
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// RemoveDrafts removes what a process left behind if it was stopped while writing path.
func RemoveDrafts(path string, pid int) {
	to, err := locate(path)
	if err != nil {
		return
	}
	entries, _ := os.ReadDir(to.folder() + ".")
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), draftPrefix(pid)) && strings.HasSuffix(entry.Name(), draftSuffix) {
			_ = os.Remove(to.folder() + entry.Name())
		}
	}
}

const draftSuffix = ".partial"

func draftPrefix(pid int) string { return fmt.Sprintf(".twomode-%d-", pid) }

// A target is where a path leads.
type target struct {
	path       string
	old        fs.FileInfo // nil if there is no file yet
	descriptor int         // of the open file that the path names, or -1
}

// locate follows symbolic links until it reaches a file, a free name or an open descriptor.
func locate(path string) (target, error) {
	const mostLinks = 40 // as in Linux
	for range mostLinks {
		to := target{path: path, descriptor: descriptorOf(path)}
		if to.descriptor >= 0 {
			return to, nil
		}
		info, err := os.Lstat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return to, nil
		case err != nil:
			return to, err
		case info.IsDir():
			return to, &fs.PathError{Op: "write", Path: path, Err: errFolder}
		case info.Mode()&fs.ModeSymlink == 0:
			to.old = info
			return to, nil
		}
		if path, err = os.Readlink(path); err != nil {
			return to, err
		}
		if !filepath.IsAbs(path) {
			path = to.folder() + path
		}
	}
	return target{}, &fs.PathError{Op: "write", Path: path, Err: errors.New("too many levels of symbolic links")}
}

var errFolder = errors.New("it is a folder: name a file inside it")

// folder is the path up to its last name. It is not cleaned, since link/.. need not be the current folder.
func (t target) folder() string {
	folder, _ := filepath.Split(t.path)
	return folder
}

func (t target) isStream() bool {
	return t.descriptor >= 0 || t.old != nil && !t.old.Mode().IsRegular()
}

func (t target) stream(write func(io.Writer) error) error {
	file, err := t.openStream()
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}

func (t target) openStream() (*os.File, error) {
	if t.descriptor >= 0 {
		// Opening the name again would give a second position in the file, and others would write over our bytes.
		return duplicate(t.descriptor, t.path)
	}
	return os.OpenFile(t.path, os.O_WRONLY, 0)
}

func (t target) newDraft() (*os.File, error) {
	if t.old != nil {
		old, err := os.OpenFile(t.path, os.O_WRONLY, 0) // a rename would not respect a read-only file
		if err != nil {
			return nil, err
		}
		_ = old.Close()
	}
	name := t.folder() + draftPrefix(os.Getpid()) + rand.Text() + draftSuffix
	return os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

func discard(draft *os.File) {
	_ = draft.Close()
	_ = os.Remove(draft.Name())
}

func (t target) replace(write func(io.Writer) error) error {
	draft, err := t.newDraft()
	if err != nil {
		return err
	}
	defer discard(draft)
	if t.old != nil {
		copyOwner(draft, t.old)
		_ = draft.Chmod(t.old.Mode().Perm()) // not every file system has modes
	}
	if err := write(draft); err != nil {
		return err
	}
	if t.old != nil { // so that not even a power cut trades the old file for an empty one
		if err := draft.Sync(); err != nil {
			return err
		}
	}
	if err := draft.Close(); err != nil {
		return err
	}
	return os.Rename(draft.Name(), t.path)
}
