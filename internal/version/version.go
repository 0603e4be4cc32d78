// Package version tells one build of the code from another, so that a cache never
// passes off an older one's results.
package version

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
)

// Program digests the running program.
var Program = sync.OnceValues(func() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	return digest(path)
})

// Library digests Go's version and twomode's source with its go.mod, which pins the rest.
// It is the same in all of a notebook's cells, though each is a program of its own.
// Without the source at hand, it is the digest of the program.
var Library = sync.OnceValues(func() (string, error) {
	_, here, _, _ := runtime.Caller(0)
	root := filepath.Join(here, "../../..")
	paths, err := filepath.Glob(filepath.Join(root, "notebooks", "*", "*", "*.go"))
	paths = append(paths, filepath.Join(root, "go.mod"))
	addSource := func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(path, "_test.go") {
			paths = append(paths, path)
		}
		return err
	}
	for _, folder := range []string{"pkg", "gonbutil"} {
		err = cmp.Or(err, filepath.WalkDir(filepath.Join(root, folder), addSource))
	}
	if err != nil || hasLocalModule() {
		return Program()
	}
	return digest(paths...)
})

// hasLocalModule reports whether the program uses a module other than twomode
// from a folder, where it may be edited.
func hasLocalModule() bool {
	info, ok := debug.ReadBuildInfo()
	return !ok || slices.ContainsFunc(info.Deps, func(module *debug.Module) bool {
		return cmp.Or(module.Replace, module).Version == "(devel)" && module.Path != "github.com/twomode-go/twomode"
	})
}

func digest(paths ...string) (string, error) {
	hash := sha256.New()
	_, _ = fmt.Fprintln(hash, runtime.Version())
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return "", err
		}
		size, err := io.Copy(hash, file)
		if err = cmp.Or(err, file.Close()); err != nil {
			return "", err
		}
		_, _ = fmt.Fprintln(hash, size)
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}
