// Package source turns a file or a stream into bytes. It takes off compression, holds the
// unpacked size to a limit, reports progress, and tells a binary format by its first bytes.
package source

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/progress"
)

const bufferSize = 1 << 16

// A Source is the bytes of one input, with any compression taken off.
type Source struct {
	*bufio.Reader
	stored  *meter
	whole   *io.SectionReader // all the bytes, if they can be read in any order
	closers []func()
}

// A Position says how much of an input has been read.
type Position struct {
	Done, Size int64 // Size is 0 when unknown
}

// A meter counts the bytes that are read from the file itself, before any unpacking.
type meter struct {
	Position
	ctx      context.Context
	r        io.Reader
	progress progress.Func
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.r.Read(p)
	m.Done += int64(n)
	m.progress.Report("reading", int(m.Done>>10), int(m.Size>>10))
	return n, err
}

// Open starts to read r. The caller must close the source, which does not close r.
func Open(ctx context.Context, r io.Reader, report progress.Func) (*Source, error) {
	s := &Source{stored: &meter{ctx: ctx, r: r, progress: report}}
	if file, ok := r.(*os.File); ok {
		info, err := file.Stat()
		switch {
		case err != nil:
			return nil, err
		case info.IsDir():
			return nil, errors.New("it is a folder: name a file inside it")
		case info.Mode().IsRegular():
			s.stored.Size = info.Size()
			s.whole = io.NewSectionReader(file, 0, info.Size())
		default: // A pipe or a terminal can block for ever, and cancelling must still work.
			s.stored.r = s.Pipe(func(w io.Writer) error {
				_, err := io.Copy(w, file)
				return err
			})
		}
	}
	s.Reader = bufio.NewReaderSize(s.stored, bufferSize)
	if err := s.decompress(); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close ends the work that the source has in the background.
func (s *Source) Close() {
	for _, closer := range slices.Backward(s.closers) {
		closer()
	}
}

// Position says how far the source has been read as a stream. It is zero once All has been called.
func (s *Source) Position() Position { return s.stored.Position }

// Pipe returns what write produces in the background, until the source is closed or its context is done.
func (s *Source) Pipe(write func(io.Writer) error) io.Reader {
	ctx := s.stored.ctx
	r, w := io.Pipe()
	go func() { w.CloseWithError(write(w)) }()
	stop := context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	s.closers = append(s.closers, func() {
		stop()
		_ = r.Close()
	})
	return r
}

// All returns the whole input for reading in any order. A stream is taken into memory.
func (s *Source) All() (*io.SectionReader, error) {
	var held bytes.Buffer
	for s.whole == nil {
		// The buffer doubles, and the old one lives until the new one is filled.
		if err := memory.Check("holding the stream", 4*float64(held.Len())); err != nil {
			return nil, err
		}
		_, err := io.CopyN(&held, s, int64(held.Len())+1<<20)
		if errors.Is(err, io.EOF) {
			s.whole = io.NewSectionReader(bytes.NewReader(held.Bytes()), 0, int64(held.Len()))
		} else if err != nil {
			return nil, err
		}
	}
	s.stored.Position = Position{}
	return s.whole, nil
}

// Damaged says that a file is not as its format requires.
func Damaged(cause error) error { return fmt.Errorf("the file is damaged or cut off: %w", cause) }

// RefusePanic, when deferred, turns a library's panic at a malformed file into an error.
func RefusePanic(err *error) {
	if cause := recover(); cause != nil {
		*err = Damaged(fmt.Errorf("%v", cause))
	}
}
