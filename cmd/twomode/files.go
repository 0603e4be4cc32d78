package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/alecthomas/kong"

	"github.com/twomode-go/twomode/pkg/safefile"
)

// A namedFile is a path on the command line, and the flag that gave it. The path - is a standard stream.
type namedFile struct {
	path string
	flag *kong.Value
}

// namedFiles lists the paths of the flags and arguments that have the tag file:"read" or file:"write".
func namedFiles(command *kong.Node, use string) (files []namedFile) {
	values := slices.Clone(command.Positional)
	for _, flag := range command.Flags {
		values = append(values, flag.Value)
	}
	for _, value := range values {
		if value.Tag.Get("file") != use {
			continue
		}
		paths, _ := value.Target.Interface().([]string)
		if path, _ := value.Target.Interface().(string); path != "" || value.Name == "output" {
			paths = []string{cmp.Or(path, "-")}
		}
		for _, path := range paths {
			files = append(files, namedFile{path, value})
		}
	}
	return files
}

// checkFiles finds, before any work is done, an output that cannot be written, that has
// the wrong extension, or that would overwrite an input or another output.
func checkFiles(command *kong.Node, con *console) error {
	inputs, outputs := namedFiles(command, "read"), namedFiles(command, "write")
	for i, output := range outputs {
		flag := output.flag.ShortSummary()
		if output.path != "-" {
			if err := safefile.Check(output.path); err != nil {
				return err
			}
		}
		written := output.stat(con.stdout)
		for _, input := range inputs {
			if sameRegularFile(input.stat(con.stdin), written) {
				return fmt.Errorf("%s would overwrite the input %s: give it a file of its own", flag, input.path)
			}
		}
		for _, other := range outputs[:i] {
			samePath := absolute(other.path) == absolute(output.path) && output.path != os.DevNull
			if samePath || sameRegularFile(other.stat(con.stdout), written) {
				return fmt.Errorf("%s and %s would go to the same place: give each a file of its own",
					other.flag.ShortSummary(), flag)
			}
		}
		if err := checkExtension(command, output); err != nil {
			return err
		}
	}
	return nil
}

// stat describes the file, or for - the one behind the stream. It is nil if there is none.
func (f namedFile) stat(stream any) (info fs.FileInfo) {
	if f.path != "-" {
		info, _ = os.Stat(f.path)
	} else if file, ok := stream.(*os.File); ok {
		info, _ = file.Stat()
	}
	return info
}

// sameRegularFile is false for a device, such as a terminal, which can be read and written at once.
func sameRegularFile(a, b fs.FileInfo) bool {
	return a != nil && b != nil && a.Mode().IsRegular() && os.SameFile(a, b)
}

func absolute(path string) string {
	path, _ = filepath.Abs(path) // fails only if writing will
	return path
}
