package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/alecthomas/kong"
)

// A namedFile is a path on the command line, and the flag that gave it.
type namedFile struct{ flag, path string }

// checkFiles finds, before any work is done, an output that cannot be written or that
// would overwrite an input or another output. It goes by the flags' `file` tags.
func checkFiles(command *kong.Node) error {
	files := map[string][]namedFile{}
	values := slices.Clone(command.Positional)
	for _, flag := range command.Flags {
		values = append(values, flag.Value)
	}
	for _, value := range values {
		paths, _ := value.Target.Interface().([]string)
		if path, _ := value.Target.Interface().(string); path != "" {
			paths = []string{path}
		} else if value.Name == "output" {
			paths = []string{"-"}
		}
		for _, path := range paths {
			files[value.Tag.Get("file")] = append(files[value.Tag.Get("file")], namedFile{value.ShortSummary(), path})
		}
	}
	for i, output := range files["write"] {
		if _, err := os.Stat(filepath.Dir(output.path)); err != nil {
			return fmt.Errorf("cannot write %s: %w", output.path, errors.Unwrap(err))
		}
		if info, err := os.Stat(output.path); err == nil && info.IsDir() && output.path != "-" {
			return fmt.Errorf("cannot write %s, which is a folder: name a file inside it", output.path)
		}
		for _, input := range files["read"] {
			if output.path != "-" && sameFile(input.path, output.path) {
				return fmt.Errorf("%s would overwrite the input %s: give it a file of its own", output.flag, input.path)
			}
		}
		for _, other := range files["write"][:i] {
			if sameFile(other.path, output.path) {
				return fmt.Errorf("%s and %s would go to the same place: give each a file of its own",
					other.flag, output.flag)
			}
		}
	}
	return nil
}

// sameFile is false for a device, such as /dev/null, which any number can share.
func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	if errFirst == nil && errSecond == nil {
		return first.Mode().IsRegular() && os.SameFile(first, second)
	}
	a, _ = filepath.Abs(a) // fails only if writing will
	b, _ = filepath.Abs(b)
	return a == b
}
