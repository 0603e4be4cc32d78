package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/twomode-go/twomode/internal/sysmem"
)

// mappedFiles are the inputs that the reader may map into memory, as they were at the start. If another
// process cuts one short, the next look at its lost pages is a SIGBUS, on whichever thread that happens.
type mappedFiles map[*os.File]os.FileInfo

// watchMappedFiles opens the arguments that are zip archives, as a binary graph file is, and large enough
// to be mapped. They stay open, so that a file which is replaced by renaming counts as unchanged.
func watchMappedFiles(args []string) (mapped mappedFiles) {
	for _, path := range args {
		if option, value, found := strings.Cut(path, "="); found && strings.HasPrefix(option, "--") {
			path = value
		}
		if path == "-" {
			path = "/dev/stdin"
		}
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() || info.Size() < sysmem.MappedSize {
			continue
		}
		file, err := os.Open(path)
		if err != nil {
			continue
		}
		var magic [2]byte
		_, _ = file.ReadAt(magic[:], 0) // a failed read leaves zeros
		if string(magic[:]) != "PK" {
			_ = file.Close()
			continue
		}
		if mapped == nil {
			mapped = mappedFiles{}
		}
		mapped[file] = info
	}
	return mapped
}

func (m mappedFiles) checkUnchanged() error {
	for file, before := range m {
		now, err := file.Stat()
		if err == nil && (now.Size() != before.Size() || !now.ModTime().Equal(before.ModTime())) {
			return fmt.Errorf("%s was cut short or written to while it was in use, so no result can be trusted: "+
				"replace such a file only by renaming another over it", file.Name())
		}
	}
	return nil
}
