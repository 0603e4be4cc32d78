package graphio

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/progress"
)

// A source is the bytes of one input, with any compression taken off.
type source struct {
	*bufio.Reader
	meter   *meter
	whole   *io.SectionReader // all the bytes, where they can be read in any order
	closers []func()
}

// A meter counts the bytes that are read as stored.
type meter struct {
	ctx        context.Context
	r          io.Reader
	done, size int64 // the size is 0 when unknown
	progress   progress.Func
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.r.Read(p)
	m.done += int64(n)
	m.progress.Report("reading", int(m.done>>10), int(m.size>>10))
	return n, err
}

// openSource does not close r. The caller must close the source.
func openSource(ctx context.Context, r io.Reader, report progress.Func) (*source, error) {
	s := &source{meter: &meter{ctx: ctx, r: r, progress: report}}
	if file, ok := r.(*os.File); ok {
		info, err := file.Stat()
		switch {
		case err != nil:
			return nil, err
		case info.IsDir():
			return nil, errors.New("it is a folder: name a file inside it")
		case info.Mode().IsRegular():
			s.meter.size, s.whole = info.Size(), io.NewSectionReader(file, 0, info.Size())
		default: // a pipe or a terminal can block for ever, and the context must still be heard
			s.meter.r = s.pipe(ctx, func(w io.Writer) error { _, err := io.Copy(w, file); return err })
		}
	}
	s.Reader = bufio.NewReaderSize(s.meter, 1<<16)
	if err := s.unpack(); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *source) close() {
	for _, closer := range slices.Backward(s.closers) {
		closer()
	}
}

// pipe returns what write produces in the background.
func (s *source) pipe(ctx context.Context, write func(io.Writer) error) io.Reader {
	r, w := io.Pipe()
	go func() { w.CloseWithError(write(w)) }()
	stop := context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	s.closers = append(s.closers, func() { _, _ = stop(), r.Close() })
	return r
}

// hasAt reports whether the unread bytes have magic at an offset.
func (s *source) hasAt(offset int, magic string) bool {
	start, _ := s.Peek(offset + len(magic))
	return len(start) == offset+len(magic) && string(start[offset:]) == magic
}

func (s *source) unpack() (err error) {
	if _, err := s.Peek(1 << 10); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	var unpacked io.Reader
	switch {
	case s.hasAt(0, "\x1f\x8b"):
		unpacked, err = gzip.NewReader(s.Reader)
	case s.hasAt(0, "BZh") && s.hasAt(4, "1AY&SY"):
		unpacked = bzip2.NewReader(s.Reader)
	case s.hasAt(0, "\x28\xb5\x2f\xfd"), s.hasAt(0, "\x50\x2a\x4d\x18"):
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(s.Reader, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20)); err == nil {
			unpacked, s.closers = decoder, append(s.closers, decoder.Close)
		}
	default:
		return nil
	}
	if err != nil {
		return damaged(err)
	}
	s.readUnpacked(unpacked, func() int64 { return s.meter.done })
	return nil
}

func (s *source) readUnpacked(r io.Reader, packed func() int64) {
	s.Reader, s.whole = bufio.NewReaderSize(&unpacker{r: r, packed: packed}, 1<<16), nil
}

// An unpacker holds a decompressor to the limit. Its errors last, so that a peek cannot lose one.
type unpacker struct {
	r      io.Reader
	packed func() int64
	done   int64
	err    error
}

func (u *unpacker) Read(p []byte) (n int, err error) {
	if u.err != nil {
		return 0, u.err
	}
	n, u.err = u.r.Read(p)
	if u.done += int64(n); u.done > unpackedLimit(u.packed()) {
		u.err = errUnpacked
	} else if u.err != nil && !errors.Is(u.err, io.EOF) {
		u.err = damaged(u.err)
	}
	return n, u.err
}

func damaged(err error) error { return fmt.Errorf("the file is damaged or cut off: %w", err) }

// refusePanic, when deferred, turns a library's panic at a malformed file into an error.
func refusePanic(err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(fmt.Errorf("%v", cause))
	}
}

// all returns the whole input for reading in any order. A stream is taken into memory.
func (s *source) all() (*io.SectionReader, error) {
	for held := new(bytes.Buffer); s.whole == nil; {
		if err := memory.Check("holding the stream", 4*float64(held.Len())); err != nil {
			return nil, err
		}
		if _, err := io.CopyN(held, s, int64(held.Len())+1<<20); errors.Is(err, io.EOF) {
			s.whole = io.NewSectionReader(bytes.NewReader(held.Bytes()), 0, int64(held.Len()))
		} else if err != nil {
			return nil, err
		}
	}
	return s.whole, nil
}

// binaryFormat is the format that the first bytes show, or "" for text. A zip
// archive of a single file becomes that file.
func (s *source) binaryFormat() (Format, error) {
	switch {
	case s.hasAt(0, parquetMagic+"\x15"):
		return Parquet, nil
	case s.hasAt(0, "\xd0\xcf\x11\xe0"):
		return "", errors.New("it is an old or encrypted Excel workbook: save it as .xlsx or .csv")
	case s.hasAt(0, "\x93NUMPY"):
		return "", errors.New("it is a dense NumPy array: save it with scipy.sparse.save_npz")
	case s.hasAt(257, "ustar\x00"), s.hasAt(257, "ustar  \x00"), s.hasAt(0, "\xfd7zXZ"), s.hasAt(0, "7z\xbc\xaf"):
		return "", errors.New("it is a tar, xz or 7z archive: unpack it first")
	case !s.hasAt(0, "PK\x03\x04"):
		return "", nil
	}
	whole, err := s.all()
	if err != nil {
		return "", err
	}
	archive, err := zip.NewReader(whole, whole.Size())
	if err != nil {
		return "", damaged(err)
	}
	if slices.ContainsFunc(archive.File, func(member *zip.File) bool { return member.Name == binaryMetadataArray+".npy" }) {
		return Binary, nil
	}
	var members []*zip.File
	for _, member := range archive.File {
		switch name := member.Name; {
		case strings.HasPrefix(name, "xl/"):
			return XLSX, nil
		case strings.HasSuffix(name, ".npy"):
			return NPZ, nil
		case !strings.HasSuffix(name, "/") && !strings.HasPrefix(name, "__MACOSX/"):
			members = append(members, member)
		}
	}
	if len(members) != 1 {
		return "", fmt.Errorf("it is a zip archive of %d files: unpack it, and name one", len(members))
	}
	member, err := members[0].Open()
	if err != nil {
		return "", damaged(err)
	}
	s.meter.size = 0
	s.readUnpacked(member, whole.Size)
	return "", nil
}
