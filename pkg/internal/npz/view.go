package npz

import (
	"archive/zip"
	"bufio"
	"bytes"
	"fmt"
	"hash/crc32"
	"unsafe"

	"github.com/twomode-go/twomode/pkg/internal/memory"
)

// OpenBytes is Open for an archive in memory, such as a mapped file. Views then point into it.
func OpenBytes(file []byte) (*Archive, error) {
	a, err := Open(bytes.NewReader(file), int64(len(file)))
	if err == nil {
		a.bytes = file
	}
	return a, err
}

// View is Get with no copy, where the archive is in memory and the array lies in it as in a slice.
func View[T Number](a *Archive, name string) ([]T, error) {
	if data, member := inPlace[T](a, name); data != nil {
		defer memory.Forget(member)
		if crc32.ChecksumIEEE(member) != a.member(name).CRC32 {
			return nil, fmt.Errorf("array %q: it is damaged: %w", name, zip.ErrChecksum)
		}
	}
	return ViewUnchecked[T](a, name)
}

// ViewUnchecked is View that does not read an array only to verify it.
func ViewUnchecked[T Number](a *Archive, name string) ([]T, error) {
	if data, _ := inPlace[T](a, name); data != nil {
		return data, nil
	}
	data, _, err := Get[T](a, name)
	return data, err
}

// inPlace returns an array and its member's bytes, or nil if it needs Get.
func inPlace[T Number](a *Archive, name string) (data []T, whole []byte) {
	member := a.member(name)
	if member == nil || member.Method != zip.Store {
		return nil, nil
	}
	start, err := member.DataOffset()
	size := int64(len(a.bytes))
	if err != nil || start < 0 || start >= size || member.CompressedSize64 > uint64(size-start) {
		return nil, nil
	}
	whole = a.bytes[start:][:member.CompressedSize64]
	s := arrayFile{r: bufio.NewReader(bytes.NewReader(whole))}
	if s.readHeader() != nil || s.code != code[T]() || s.swapped {
		return nil, nil
	}
	values, width := whole[s.headerSize:], unsafe.Sizeof(T(0))
	first := unsafe.Pointer(unsafe.SliceData(values))
	if len(values) == 0 || elements(s.shape)*float64(width) != float64(len(values)) || uintptr(first)%width != 0 {
		return nil, nil
	}
	return unsafe.Slice((*T)(first), len(values)/int(width)), whole
}
