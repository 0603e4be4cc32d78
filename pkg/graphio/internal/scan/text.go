// Package scan cuts text into chunks of whole lines, and chunks into rows of fields.
//
// A [Text] hands out the chunks in order. A [Scanner] works on one chunk alone, so
// that several can be split at once.
package scan

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"slices"
	"unicode/utf8"

	vectorutf8 "github.com/segmentio/asm/utf8"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/twomode-go/twomode/pkg/fault"
)

// ChunkSize keeps a chunk and what is parsed from it within a core's own cache.
// Tests shrink it, to put a boundary everywhere.
var ChunkSize = 128 << 10

// A Text hands out a stream as chunks of whole lines.
type Text struct {
	Unit      string       // what errors call a line
	Line      int          // the number of the last line that has been dealt with
	Ended     bool         // the stream has been read to its end
	OnComment func([]byte) // if set, is given the comments that Each passes

	r     io.Reader
	ahead []byte // read but not handed out
}

// NewText reads text in an encoding, which is a WHATWG label or "" for UTF-8. A byte-order mark overrides it.
func NewText(r io.Reader, encoding string) (*Text, error) {
	var decoder transform.Transformer = transform.Nop
	if encoding != "" {
		known, err := htmlindex.Get(encoding)
		if err != nil {
			return nil, fault.Errorf("%v is not known: use a name such as latin1, windows-1250, shift_jis or utf-16le",
				fault.Setting{Option: "Encoding", Value: encoding})
		}
		if known != unicode.UTF8 { // whose decoder would hide bad bytes
			decoder = known.NewDecoder()
		}
	}
	return &Text{r: transform.NewReader(r, unicode.BOMOverride(decoder)), Unit: "line"}, nil
}

// NewRows reads the TSV that a binary table has been turned into. Its rows are numbered from before + 1.
func NewRows(r io.Reader, before int) *Text { return &Text{r: r, Unit: "row", Line: before} }

// fill reads until buffer holds at least size bytes and a line end, or the stream
// ends. It returns the buffer and the length of the whole lines in it.
func (t *Text) fill(buffer []byte, size int) ([]byte, int, error) {
	for ; ; size = min(2*len(buffer), MaxLine+2) {
		buffer = slices.Grow(buffer, max(0, size-len(buffer))+len(Padding))
		for len(buffer) < size && !t.Ended {
			n, err := t.r.Read(buffer[len(buffer):size])
			buffer = buffer[:len(buffer)+n]
			t.Ended = errors.Is(err, io.EOF)
			if err != nil && !t.Ended {
				return nil, 0, err
			}
		}
		if t.Ended {
			buffer = bytes.TrimSuffix(buffer, []byte("\x1a")) // DOS's end of file
			if !bytes.HasSuffix(buffer, []byte("\n")) {
				buffer = append(buffer, '\n')
			}
			return buffer, len(buffer), nil
		}
		// A carriage return at the very end may be half of a line end.
		if last := bytes.LastIndexAny(bytes.TrimSuffix(buffer, []byte("\r")), "\r\n"); last >= 0 {
			return buffer, last + 1, nil
		}
		if len(buffer) > MaxLine {
			return nil, 0, errLongLine
		}
	}
}

// Next appends the next chunk to buffer[:0]. After the last one, t.Ended is true.
func (t *Text) Next(buffer []byte) ([]byte, error) {
	buffer, whole, err := t.fill(append(buffer[:0], t.ahead...), ChunkSize)
	t.ahead = append(t.ahead[:0], buffer[whole:]...)
	return buffer[:whole], err
}

// The head of a text grows from firstHead bytes until it has HeadRows rows. Where rows are
// very long, fewRows of them in longHead bytes will do.
const (
	HeadRows  = 50
	firstHead = 32 << 10
	fewRows   = 3
	longHead  = 512 << 10
)

// Head returns a copy of the first lines without using them up: enough to tell
// the layout by, unless the file starts with megabytes of nothing.
func (t *Text) Head() (lines []byte, err error) {
	for size := firstHead; ; size *= 4 {
		var whole int
		if t.ahead, whole, err = t.fill(t.ahead, size); err != nil {
			return nil, err
		}
		lines = t.ahead[:whole]
		rows := countRows(lines, HeadRows)
		if rows == HeadRows || t.Ended || size >= MaxLine/2 || rows >= fewRows && size >= longHead {
			return slices.Clone(lines), t.Locate(CheckEncoding(lines))
		}
	}
}

// countRows counts, up to a limit, the lines that are neither comments nor empty rows.
func countRows(text []byte, limit int) (rows int) {
	for line := range Lines(text) {
		if !IsCommentMark(line[0]) && len(bytes.TrimLeft(line, " \t,;")) > 0 {
			rows++
		}
		if rows == limit {
			break
		}
	}
	return rows
}

// Peek returns up to size of the first bytes without using them up. They need not end in a whole line.
func (t *Text) Peek(size int) ([]byte, error) {
	if more := size - len(t.ahead); more > 0 && !t.Ended {
		start := bytes.NewBuffer(t.ahead)
		_, err := io.CopyN(start, t.r, int64(more))
		t.ahead, t.Ended = start.Bytes(), errors.Is(err, io.EOF)
		if err != nil && !t.Ended {
			return nil, err
		}
	}
	return t.ahead[:min(size, len(t.ahead))], nil
}

// Rest returns the unread text as a stream, for a format that is not made of lines.
func (t *Text) Rest() io.Reader { return io.MultiReader(bytes.NewReader(t.ahead), t.r) }

// Skip uses up the first lines, which are length bytes long.
func (t *Text) Skip(lines, length int) {
	t.Line += lines
	t.ahead = t.ahead[length:]
}

// ErrStop from the visitor of Each ends it, and leaves the rows that follow unread.
var ErrStop = errors.New("stop")

// Each calls visit on every row, in order.
func (t *Text) Each(ctx context.Context, d Dialect, visit func(*Scanner) error) error {
	s := &Scanner{Dialect: d, OnComment: t.OnComment}
	var chunk, unread []byte
	for last := false; !last; {
		var err error
		if chunk, err = t.Next(chunk); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		last = t.Ended
		unread = append(unread, chunk...)
		if err := t.Locate(CheckEncoding(unread)); err != nil {
			return err
		}
		for s.Reset(unread, last); s.Next(); {
			err := visit(s)
			if errors.Is(err, ErrStop) {
				t.Line += s.Line
				t.ahead = slices.Concat(s.Rest(), t.ahead)
				return nil
			}
			if err != nil {
				return t.ErrorAt(s.RowLine, err)
			}
		}
		t.Line += s.Line
		unread = append(unread[:0], s.Rest()...)
	}
	return nil
}

// ErrorAt places an error at a line of the chunk that follows the lines dealt with.
func (t *Text) ErrorAt(line int, err error) error { return &Error{t.Unit, t.Line + line, err} }

// Locate is ErrorAt for a fault that may be nil.
func (t *Text) Locate(failure *ChunkError) error {
	if failure == nil {
		return nil
	}
	return t.ErrorAt(failure.Line, failure.Err)
}

var (
	errEncoding = fault.Errorf("the text is not UTF-8: name its encoding, as in %v",
		fault.Setting{Option: "Encoding", Value: "latin1"})
	errZeroByte = fault.Errorf("it holds a zero byte, so the file is damaged, not text, or in need of %v",
		fault.Setting{Option: "Encoding", Value: "utf-16le"})
)

// CheckEncoding finds the first byte of a chunk that is zero or not UTF-8.
func CheckEncoding(chunk []byte) *ChunkError {
	if before, _, found := bytes.Cut(chunk, []byte{0}); found {
		return &ChunkError{LineEnds(before) + 1, errZeroByte}
	}
	if vectorutf8.Valid(chunk) {
		return nil
	}
	for at := 0; ; {
		c, size := utf8.DecodeRune(chunk[at:])
		if c == utf8.RuneError && size == 1 {
			return &ChunkError{LineEnds(chunk[:at]) + 1, errEncoding}
		}
		at += size
	}
}

// LineEnds counts the line ends in text, of which each is LF, CRLF or CR.
func LineEnds(text []byte) int {
	return bytes.Count(text, []byte("\n")) + bytes.Count(text, []byte("\r")) - bytes.Count(text, []byte("\r\n"))
}

// Lines yields the lines of text that are not empty.
func Lines(text []byte) iter.Seq[[]byte] {
	return bytes.FieldsFuncSeq(text, func(c rune) bool { return c == '\n' || c == '\r' })
}
