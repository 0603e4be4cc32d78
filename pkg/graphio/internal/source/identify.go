package source

import (
	"archive/zip"
	"fmt"
	"slices"
	"strings"
)

// hasAt reports whether the unread bytes have magic at an offset.
func (s *Source) hasAt(offset int, magic string) bool {
	start, _ := s.Peek(offset + len(magic))
	return len(start) == offset+len(magic) && string(start[offset:]) == magic
}

// BinaryFormat returns the format that the first bytes show: "parquet", "xlsx", "npz", "bigraph",
// or "" for text. A zip archive of a single file becomes that file.
func (s *Source) BinaryFormat() (string, error) {
	for _, format := range foreignFormats {
		if s.hasAt(format.offset, format.magic) {
			return "", format.err()
		}
	}
	switch {
	case s.hasAt(0, "PAR1\x15"):
		return "parquet", nil
	case s.hasAt(0, "PK\x03\x04"):
		return s.zipFormat()
	}
	return "", nil
}

// zipFormat tells apart the formats that are zip archives.
func (s *Source) zipFormat() (string, error) {
	whole, err := s.All()
	if err != nil {
		return "", err
	}
	archive, err := zip.NewReader(whole, whole.Size())
	if err != nil {
		return "", Damaged(err)
	}
	has := func(test func(name string) bool) bool {
		return slices.ContainsFunc(archive.File, func(member *zip.File) bool { return test(member.Name) })
	}
	for _, format := range foreignMembers {
		if has(func(name string) bool { return strings.HasPrefix(name, format.magic) }) {
			return "", format.err()
		}
	}
	switch {
	case has(func(name string) bool { return name == "graph_metadata.npy" }):
		return "bigraph", nil
	case has(func(name string) bool { return strings.HasPrefix(name, "xl/") }):
		return "xlsx", nil
	case has(func(name string) bool { return strings.HasSuffix(name, ".npy") }):
		return "npz", nil
	}
	files := slices.DeleteFunc(archive.File, func(member *zip.File) bool {
		return strings.HasSuffix(member.Name, "/") || strings.HasPrefix(member.Name, "__MACOSX/")
	})
	if len(files) != 1 {
		return "", fmt.Errorf("it is a zip archive of %d files: unpack it, and name one", len(files))
	}
	only, err := files[0].Open()
	if err != nil {
		return "", Damaged(err)
	}
	s.readUnpacked(only, whole.Size)
	return "", nil
}
