// Package npz reads and writes NumPy's archives of arrays.
//
// Arrays move as raw memory, where npyio would convert them an element at a
// time. A header is held to the size of its file before anything is allocated.
package npz

import (
	"archive/zip"
	"encoding/binary"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/twomode-go/twomode/pkg/internal/memory"
)

// Number is the types of element.
type Number interface {
	float32 | float64 | int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64
}

// A Writer writes an archive that numpy.load opens. Its bytes depend only on the
// arrays and their order. It keeps its first error for Close.
type Writer struct {
	zip *zip.Writer
	err error
	// aligned counts the bytes of a file whose arrays are aligned, and is nil for others.
	aligned *counter
}

type counter struct {
	w     io.Writer
	count int
}

func (c *counter) Write(p []byte) (int, error) {
	c.count += len(p)
	return c.w.Write(p)
}

// NewWriter starts an archive.
func NewWriter(w io.Writer) *Writer { return &Writer{zip: zip.NewWriter(w)} }

// NewAlignedWriter starts an archive whose arrays begin at multiples of 64 bytes, for View.
func NewAlignedWriter(w io.Writer) *Writer {
	counted := &counter{w: w}
	return &Writer{zip: zip.NewWriter(counted), aligned: counted}
}

// Put adds an array, uncompressed and row by row. Without a shape it has one dimension.
func Put[T Number](w *Writer, name string, data []T, shape ...int) {
	if w.err != nil {
		return
	}
	if len(shape) == 0 {
		shape = []int{len(data)}
	}
	if elements(shape) != float64(len(data)) {
		w.err = fmt.Errorf("array %q has %d elements, which do not fill the shape %v", name, len(data), shape)
		return
	}
	const epoch = 1<<5 | 1 // 1 January 1980, the first date that a zip file can hold
	var member io.Writer
	member, w.err = w.zip.CreateHeader(&zip.FileHeader{Name: name + ".npy", ModifiedDate: epoch})
	if w.err != nil {
		return
	}
	start := 0
	if w.aligned != nil {
		_ = w.zip.Flush() // an error comes again with the next write
		start = w.aligned.count
	}
	_, w.err = member.Write(header(nativeOrder()+code[T](), shape, start))
	// In pieces, so that the writer can stop, and a mapped array is never all in memory.
	for part := range slices.Chunk(Bytes(data), piece) {
		if w.err != nil {
			return
		}
		_, w.err = member.Write(part)
		memory.Forget(part)
	}
}

// Close ends the archive, and returns the first error in writing it.
func (w *Writer) Close() error {
	if w.err != nil {
		return w.err
	}
	return w.zip.Close()
}

// An .npy file starts with the magic, two bytes of version and two for the length of the header.
const (
	magic       = "\x93NUMPY"
	preludeSize = len(magic) + 4
	alignment   = 64 // of the data, as NumPy has it
)

// header is that of format version 1.0, padded from start to a multiple of 64 bytes.
func header(dtype string, shape []int, start int) []byte {
	var sizes strings.Builder
	for _, size := range shape {
		fmt.Fprintf(&sizes, "%d,", size)
	}
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", dtype, &sizes)
	text += strings.Repeat(" ", alignment-1-(start+preludeSize+len(text))%alignment) + "\n"
	return append(binary.LittleEndian.AppendUint16([]byte(magic+"\x01\x00"), uint16(len(text))), text...)
}

// code is NumPy's name for a type, such as f4.
func code[T Number]() string {
	t := reflect.TypeFor[T]()
	return fmt.Sprint(t.Name()[:1], t.Size())
}

func nativeOrder() string {
	if binary.NativeEndian.Uint16([]byte{1, 0}) == 1 {
		return "<"
	}
	return ">"
}

// Bytes is the memory of an array.
func Bytes[T Number](data []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(data))), len(data)*int(unsafe.Sizeof(T(0))))
}

// elements is the product of a shape, or -1 if no array can have that shape.
func elements(shape []int) float64 {
	product := 1.0
	for _, size := range shape {
		if size < 0 {
			return -1
		}
		product *= float64(size)
	}
	return product
}
