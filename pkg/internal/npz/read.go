package npz

import (
	"archive/zip"
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"codeberg.org/sbinet/npyio/npy"
	"github.com/klauspost/compress/flate"

	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// maxDeflation is the most that the deflate algorithm can shrink data by.
const maxDeflation = 1032

// ErrRange is wrapped by the error for an element that cannot be converted.
var ErrRange = errors.New("beyond the range")

var errHeader = errors.New("its header is damaged")

// An Archive is an open file of arrays. It is safe for concurrent use.
type Archive struct {
	members []*zip.File
	file    io.ReaderAt
	size    int64
	bytes   []byte // the whole file, if it is in memory
}

// Open reads the directory of an archive.
func Open(r io.ReaderAt, size int64) (*Archive, error) {
	directory, err := zip.NewReader(r, size)
	if err != nil {
		return nil, fmt.Errorf("the archive is damaged or cut off: %w", err)
	}
	directory.RegisterDecompressor(zip.Deflate, func(r io.Reader) io.ReadCloser {
		return flate.NewReader(bufio.NewReaderSize(r, 1<<16))
	})
	return &Archive{members: directory.File, file: r, size: size}, nil
}

// Names lists the arrays in the order of the file.
func (a *Archive) Names() []string {
	var names []string
	for _, member := range a.members {
		if name, found := strings.CutSuffix(member.Name, ".npy"); found {
			names = append(names, name)
		}
	}
	return names
}

// Has reports whether there is an array of this name.
func (a *Archive) Has(name string) bool { return a.member(name) != nil }

func (a *Archive) member(name string) *zip.File {
	for _, member := range a.members {
		if member.Name == name+".npy" {
			return member
		}
	}
	return nil
}

// Get reads an array and its shape, and verifies its checksum. Elements of another
// type are converted; one that T cannot hold, but for a float's rounding, is an error.
// Booleans and byte strings read as bytes, and Unicode strings as code points.
func Get[T Number](a *Archive, name string) (data []T, shape []int, err error) {
	if !a.Has(name) {
		return nil, nil, fmt.Errorf("the archive has no array %q", name)
	}
	if data, shape, err = get[T](a, a.member(name)); err != nil {
		return nil, nil, fmt.Errorf("array %q: %w", name, err)
	}
	return data, shape, nil
}

func get[T Number](a *Archive, member *zip.File) ([]T, []int, error) {
	most := min(member.CompressedSize64, uint64(a.size))
	if member.Method != zip.Store {
		most *= maxDeflation
	}
	if member.UncompressedSize64 > most {
		return nil, nil, errors.New("it claims more bytes than the file holds")
	}
	file, err := member.Open()
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = file.Close() }()
	s := arrayFile{r: bufio.NewReader(file), archive: a, member: member}
	if err := s.readHeader(); err != nil {
		return nil, nil, err
	}
	read, known := map[string]func(arrayFile) ([]T, error){
		"f4": convert[T, float32], "f8": convert[T, float64],
		"i1": convert[T, int8], "i2": convert[T, int16], "i4": convert[T, int32], "i8": convert[T, int64],
		"u1": convert[T, uint8], "u2": convert[T, uint16], "u4": convert[T, uint32], "u8": convert[T, uint64],
	}[s.code]
	if !known {
		return nil, nil, fmt.Errorf("its elements, of type %q, are not plain numbers", s.code)
	}
	data, err := read(s)
	return data, s.shape, err
}

// An arrayFile is the .npy file of one array.
type arrayFile struct {
	r       *bufio.Reader
	archive *Archive
	member  *zip.File

	// From the header.
	headerSize int
	code       string
	shape      []int
	swapped    bool // the byte order is not the machine's
}

func (s *arrayFile) readHeader() (err error) {
	// npyio allocates whatever length a version 2 header claims, and panics on a malformed one.
	start, _ := s.r.Peek(preludeSize)
	if len(start) < preludeSize || start[len(magic)] != 1 {
		return errHeader
	}
	s.headerSize = len(start) + int(binary.LittleEndian.Uint16(start[preludeSize-2:]))
	defer func() {
		if recover() != nil {
			err = errHeader
		}
	}()
	array, err := npy.NewReader(s.r)
	if err != nil {
		return errHeader
	}
	descr := array.Header.Descr
	if descr.Fortran && len(descr.Shape) > 1 {
		return errors.New("it is stored column by column")
	}
	dtype := strings.Trim(descr.Type, "'")
	s.code, s.shape = dtype[1:], descr.Shape
	s.swapped = dtype[0] != '|' && dtype[:1] != nativeOrder()
	if code, isText := map[byte]string{'S': "u1", 'U': "u4"}[s.code[0]]; isText {
		length, _ := strconv.Atoi(s.code[1:])
		s.code, s.shape = code, append(s.shape, length)
	} else if s.code == "b1" {
		s.code = "u1"
	}
	return nil
}

var errLength = errors.New("it is longer or shorter than its header says")

// piece is how many bytes one core reads at a time: a huge page.
const piece = 2 << 20

// readValues reads what follows the header, and verifies the checksum.
func (s *arrayFile) readValues(values []byte) error {
	if s.member.Method == zip.Store && len(values) > piece {
		return s.readInPieces(values)
	}
	if _, err := io.ReadFull(s.r, values); err != nil {
		return err
	}
	// Reading to the end is what makes zip verify the checksum.
	if _, err := s.r.ReadByte(); !errors.Is(err, io.EOF) {
		return cmp.Or(err, errLength)
	}
	return nil
}

// readInPieces reads on all cores. The checksum passes from piece to piece, while each is in cache.
func (s *arrayFile) readInPieces(values []byte) error {
	if uint64(s.headerSize+len(values)) != s.member.UncompressedSize64 {
		return errLength
	}
	header := make([]byte, s.headerSize)
	start, err := s.member.DataOffset()
	if err == nil {
		_, err = s.archive.file.ReadAt(header, start)
	}
	if err != nil {
		return err
	}
	pieces := parallel.Chunks(len(values), piece)
	sums, errs := make([]chan uint32, pieces+1), make([]error, pieces)
	for i := range sums {
		sums[i] = make(chan uint32, 1)
	}
	sums[0] <- crc32.ChecksumIEEE(header)
	parallel.Do(len(values), piece, func(_, lo, hi int) {
		i := lo / piece
		_, errs[i] = s.archive.file.ReadAt(values[lo:hi], start+int64(len(header)+lo))
		sums[i+1] <- crc32.Update(<-sums[i], crc32.IEEETable, values[lo:hi])
	})
	if err := cmp.Or(errs...); err != nil || <-sums[pieces] == s.member.CRC32 {
		return err
	}
	return zip.ErrChecksum
}

// convert reads elements that are stored as S.
func convert[T, S Number](s arrayFile) ([]T, error) {
	count, width := elements(s.shape), int(unsafe.Sizeof(S(0)))
	if !(count >= 0 && count*float64(width) <= float64(s.member.UncompressedSize64)) {
		return nil, fmt.Errorf("its header claims the shape %v, which is more than the file holds", s.shape)
	}
	need := count * float64(width)
	if code[T]() != s.code {
		need += count * float64(unsafe.Sizeof(T(0)))
	}
	if err := memory.Check("reading it", need); err != nil {
		return nil, err
	}
	stored := memory.Make[S](int(count))
	if err := s.readValues(Bytes(stored)); err != nil {
		return nil, fmt.Errorf("it is damaged or cut off: %w", err)
	}
	if s.swapped {
		for element := range slices.Chunk(Bytes(stored), width) {
			slices.Reverse(element)
		}
	}
	if same, ok := any(stored).([]T); ok {
		return same, nil
	}
	data, integer := memory.Make[T](len(stored)), code[T]()[0] != 'f'
	for i, value := range stored {
		data[i] = T(value)
		got, want := float64(data[i]), float64(value)
		if got != want && (integer || got == 0 || math.IsInf(got, 0)) {
			return nil, fmt.Errorf("the value %v is %w of %T", value, ErrRange, data[i])
		}
	}
	return data, nil
}
