package source

import (
	"bufio"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/twomode-go/twomode/pkg/fault"
)

// A compressed file may unpack to freeUnpacked bytes plus maxRatio times its own size.
// Real tables shrink about tenfold, and a decompression bomb a thousandfold.
const (
	freeUnpacked = 32 << 20
	maxRatio     = 200
)

// maxZstdWindow is the default limit of the zstd program.
const maxZstdWindow = 128 << 20

// CheckUnpacked refuses a file whose unpacked size is past the limit for its packed size.
func CheckUnpacked(packed int64, unpacked float64) error {
	limit := float64(freeUnpacked + maxRatio*packed)
	if unpacked <= limit {
		return nil
	}
	return fmt.Errorf("the file unpacks to more than %d times its size (%w): unpack it first",
		maxRatio, &fault.TooLargeError{What: "unpacked bytes", Limit: limit})
}

func (s *Source) decompress() error {
	if _, err := s.Peek(1 << 10); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	packed := func() int64 { return s.stored.Done }
	switch {
	case s.hasAt(0, "\x1f\x8b"):
		r, err := gzip.NewReader(s.Reader)
		if err != nil {
			return Damaged(err)
		}
		s.readUnpacked(r, packed)
	case s.hasAt(0, "BZh") && s.hasAt(4, "1AY&SY"):
		s.readUnpacked(bzip2.NewReader(s.Reader), packed)
	case s.hasAt(0, "\x28\xb5\x2f\xfd"), s.hasAt(0, "\x50\x2a\x4d\x18"):
		r, err := zstd.NewReader(s.Reader, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return Damaged(err)
		}
		s.OnClose(r.Close)
		s.readUnpacked(r, packed)
	}
	return nil
}

// readUnpacked makes r the source's bytes. Packed counts the compressed bytes read so far.
func (s *Source) readUnpacked(r io.Reader, packed func() int64) {
	s.Reader = bufio.NewReaderSize(&unpacker{r: r, packed: packed}, bufferSize)
	s.whole = nil
}

// An unpacker holds a decompressor to the limit. It repeats its first error, so that a peek cannot lose it.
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
	u.done += int64(n)
	if err := CheckUnpacked(u.packed(), float64(u.done)); err != nil {
		u.err = err
	} else if u.err != nil && !errors.Is(u.err, io.EOF) {
		u.err = Damaged(u.err)
	}
	return n, u.err
}
