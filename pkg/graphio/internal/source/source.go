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

	file   *os.File // if it is a regular one
	opened os.FileInfo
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
			s.file, s.opened, s.stored.Size = file, info, info.Size()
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

// OnClose adds to what Close does.
func (s *Source) OnClose(closer func()) { s.closers = append(s.closers, closer) }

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
	s.OnClose(func() {
		stop()
		_ = r.Close()
	})
	return r
}

// All returns the whole input for reading in any order. A stream is taken into memory.
func (s *Source) All() (*io.SectionReader, error) {
	if s.whole == nil {
		held, err := ReadAll(s, 0)
		if err != nil {
			return nil, err
		}
		s.whole = io.NewSectionReader(bytes.NewReader(held), 0, int64(len(held)))
	}
	s.stored.Position = Position{}
	return s.whole, nil
}

// ReadAll is io.ReadAll that refuses a stream which memory cannot hold. The likely size may be 0.
func ReadAll(r io.Reader, size int64) ([]byte, error) {
	var held bytes.Buffer
	for more := size + bufferSize; ; more = int64(held.Len()) {
		// The old buffer lives until the new one is filled.
		if err := memory.Check("holding the stream", float64(int64(held.Len())+more)); err != nil {
			return nil, err
		}
		held.Grow(int(more) + bytes.MinRead)
		if _, err := io.CopyN(&held, r, more); errors.Is(err, io.EOF) {
			return held.Bytes(), nil
		} else if err != nil {
			return nil, err
		}
	}
}

// CheckUnchanged fails if the source is a file that has been written to since it was opened.
// Whatever was read from it may then be a part, or a mixture, that looks whole.
func (s *Source) CheckUnchanged() error {
	if s.file == nil {
		return nil
	}
	now, err := s.file.Stat()
	switch {
	case err != nil:
		return err
	case now.Size() < s.opened.Size():
		return fmt.Errorf("the file was cut short while it was being read, from %d bytes to %d",
			s.opened.Size(), now.Size())
	case now.Size() > s.opened.Size(), !now.ModTime().Equal(s.opened.ModTime()):
		return errors.New("the file changed while it was being read: wait until it is written, or read a copy")
	}
	return nil
}

// Damaged says that a file is not as its format requires.
func Damaged(cause error) error { return fmt.Errorf("the file is damaged or cut off: %w", cause) }

// RefusePanic turns a library's panic at a malformed file into an error. It must be deferred.
func RefusePanic(err *error) {
	if cause := recover(); cause != nil {
		*err = Damaged(fmt.Errorf("%v", cause))
	}
}
