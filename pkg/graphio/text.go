package graphio

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	vectorutf8 "github.com/segmentio/asm/utf8"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// chunkSize keeps a chunk and what is parsed from it within a core's own cache.
// Tests shrink it, to put a boundary everywhere.
var chunkSize = 128 << 10

// A text hands out a stream as chunks of whole lines.
type text struct {
	r     io.Reader
	ahead []byte // read but not handed out
	ended bool
	unit  string // what errors call a line
	line  int    // the number of the last line that has been dealt with

	comment func([]byte) // if set, is given the comments that each passes
}

func newText(r io.Reader, encoding string) (*text, error) {
	var decoder transform.Transformer = transform.Nop
	if encoding != "" {
		known, err := htmlindex.Get(encoding)
		if err != nil {
			return nil, fmt.Errorf("--encoding %q is not known: use a name such as latin1, windows-1250, shift_jis or utf-16le", encoding)
		}
		if known != unicode.UTF8 { // whose decoder would hide bad bytes
			decoder = known.NewDecoder()
		}
	}
	return &text{r: transform.NewReader(r, unicode.BOMOverride(decoder)), unit: "line"}, nil
}

// fill reads until buffer holds at least size bytes and a line end, or the stream
// ends. It returns the buffer and the length of the whole lines in it.
func (t *text) fill(buffer []byte, size int) ([]byte, int, error) {
	for ; ; size = min(2*len(buffer), maxLine+2) {
		buffer = slices.Grow(buffer, max(0, size-len(buffer))+len(padding))
		for len(buffer) < size && !t.ended {
			n, err := t.r.Read(buffer[len(buffer):size])
			buffer = buffer[:len(buffer)+n]
			if t.ended = errors.Is(err, io.EOF); err != nil && !t.ended {
				return nil, 0, err
			}
		}
		if t.ended {
			if buffer = bytes.TrimSuffix(buffer, []byte("\x1a")); !bytes.HasSuffix(buffer, []byte("\n")) { // DOS's end of file
				buffer = append(buffer, '\n')
			}
			return buffer, len(buffer), nil
		}
		// A carriage return at the very end may be half of a line end.
		if last := bytes.LastIndexAny(bytes.TrimSuffix(buffer, []byte("\r")), "\r\n"); last >= 0 {
			return buffer, last + 1, nil
		}
		if len(buffer) > maxLine {
			return nil, 0, errLongLine
		}
	}
}

// next appends the next chunk to buffer[:0]. After the last one, t.ended is true.
func (t *text) next(buffer []byte) ([]byte, error) {
	buffer, whole, err := t.fill(append(buffer[:0], t.ahead...), chunkSize)
	t.ahead = append(t.ahead[:0], buffer[whole:]...)
	return buffer[:whole], err
}

// head returns a copy of the first lines without using them up: enough to tell
// the layout by, unless the file starts with megabytes of nothing.
func (t *text) head() (lines []byte, err error) {
	for size := 32 << 10; ; size *= 4 {
		var whole int
		if t.ahead, whole, err = t.fill(t.ahead, size); err != nil {
			return nil, err
		}
		lines = t.ahead[:whole]
		filled := 0
		for line := range bytes.FieldsFuncSeq(lines, func(c rune) bool { return c == '\n' || c == '\r' }) {
			if !isCommentMark(line[0]) && len(bytes.TrimLeft(line, " \t,;")) > 0 {
				if filled++; filled == minSample {
					break
				}
			}
		}
		if filled == minSample || t.ended || size >= maxLine/2 || filled > 2 && size >= 1<<19 {
			return slices.Clone(lines), t.at(checkEncoding(lines))
		}
	}
}

// skip uses up the first lines, which are length bytes long.
func (t *text) skip(lines, length int) { t.line, t.ahead = t.line+lines, t.ahead[length:] }

// errEnough from a visit ends it, and leaves the rows that follow unread.
var errEnough = errors.New("enough")

// each calls visit on every row, in order.
func (t *text) each(ctx context.Context, d dialect, visit func(*scanner) error) error {
	s := &scanner{dialect: d, comment: t.comment}
	var chunk, open []byte
	for last := false; !last; {
		var err error
		if chunk, err = t.next(chunk); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		last = t.ended
		open = append(open, chunk...)
		if err := t.at(checkEncoding(open)); err != nil {
			return err
		}
		for s.reset(open, last); s.next(); {
			if err := visit(s); errors.Is(err, errEnough) {
				t.line, t.ahead = t.line+s.line, slices.Concat(s.rest(), t.ahead)
				return nil
			} else if err != nil {
				return t.at(&lineError{s.rowLine, err})
			}
		}
		t.line, open = t.line+s.line, append(open[:0], s.rest()...)
	}
	return nil
}

// A lineError is a fault at a line, counted from the start of a chunk.
type lineError struct {
	line int
	err  error
}

// at places a fault, if there is one, in the chunk that follows the lines dealt with.
func (t *text) at(fault *lineError) error {
	if fault == nil {
		return nil
	}
	return fmt.Errorf("%s %d: %w", t.unit, t.line+fault.line, fault.err)
}

var (
	errEncoding = errors.New("the text is not UTF-8: name its encoding, as in --encoding latin1")
	errBinary   = errors.New("it holds a zero byte, so the file is damaged, not text, or in need of --encoding utf-16le")
)

func checkEncoding(chunk []byte) *lineError {
	bad, err := bytes.IndexByte(chunk, 0), errBinary
	if bad < 0 {
		if vectorutf8.Valid(chunk) {
			return nil
		}
		for bad, err = 0, errEncoding; ; {
			c, size := utf8.DecodeRune(chunk[bad:])
			if c == utf8.RuneError && size == 1 {
				break
			}
			bad += size
		}
	}
	return &lineError{lineEnds(chunk[:bad]) + 1, err}
}

func lineEnds(text []byte) int {
	return bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
}
