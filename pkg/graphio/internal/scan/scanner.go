package scan

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode"
	"unicode/utf8"
)

// A Choice settles a question about a file, or leaves it to the reader.
type Choice uint8

// The choices.
const (
	Detect Choice = iota
	Yes
	No
)

// A Dialect says how lines divide into fields.
type Dialect struct {
	Delimiter        string // " " stands for any run of spaces and tabs
	Quotes, Comments Choice
	CountsRows       bool // a line end within a field starts no new line, as in a binary table

	// Split, if set, divides each line in place of the delimiter. It appends to Fields what it has given to Store.
	Split func(s *Scanner, line []byte) error
}

// A Span is a field's place in a scanner's text.
type Span struct{ Lo, Hi int32 }

// Len is the number of bytes in the field.
func (s Span) Len() int { return int(s.Hi - s.Lo) }

// Padding follows every field, so that one can be loaded eight bytes at a time.
const Padding = "................"

// A Scanner splits a chunk into rows of trimmed and unquoted fields. It passes
// over empty rows and plain comments. It stands in for encoding/csv, which is
// several times slower, and knows neither lone carriage returns nor longer delimiters.
type Scanner struct {
	Dialect
	Text      []byte       // the chunk, and after it the fields that had to be unescaped
	At, End   int          // the unread part of the chunk
	Last      bool         // no chunk follows
	Line      int          // lines passed
	Ignored   int          // comments passed
	OnComment func([]byte) // if set, is given each comment

	// The current row.
	Fields  []Span
	Filled  int // fields up to the last that is not empty
	RowLine int
	Marked  bool  // it starts with a comment mark, and may or may not be a comment
	Err     error // its quotes are wrong, or it has too many fields
}

// Reset starts on a chunk, which must end in a line end.
func (s *Scanner) Reset(chunk []byte, last bool) {
	s.Text, s.Last = append(chunk, Padding...), last
	s.At, s.End = 0, len(chunk)
	s.Line, s.Ignored = 0, 0
}

// Rest is what has not been read: after the last row, one whose quote is still open at the end of the chunk.
func (s *Scanner) Rest() []byte { return s.Text[s.At:s.End] }

// Field is the text of a field of the current row.
func (s *Scanner) Field(i int) []byte { return s.Text[s.Fields[i].Lo:s.Fields[i].Hi] }

// Integer is the whole number in a field, or -1 if there is none.
func (s *Scanner) Integer(i int) (n int) {
	const maxDigits = 18 // which an int64 always holds
	if i >= len(s.Fields) || s.Fields[i].Len() == 0 || s.Fields[i].Len() > maxDigits {
		return -1
	}
	for _, c := range s.Field(i) {
		if c-'0' > 9 {
			return -1
		}
		n = n*10 + int(c-'0')
	}
	return n
}

// Strings returns a copy of the current row.
func (s *Scanner) Strings() []string {
	cells := make([]string, len(s.Fields))
	for i := range cells {
		cells[i] = string(s.Field(i))
	}
	return cells
}

// IsCommentMark reports whether a line that starts with c may be a comment.
func IsCommentMark(c byte) bool { return c == '#' || c == '%' }

// Next moves to the next row, and reports whether there is one.
func (s *Scanner) Next() bool {
	for s.At < s.End {
		s.RowLine, s.Err = s.Line+1, nil
		if s.Split != nil {
			if s.splitLine() {
				return true
			}
			continue
		}
		s.Marked = IsCommentMark(s.Text[s.At]) && s.Comments != No && !bytes.HasPrefix(s.Text[s.At:], []byte("#N/A"))
		if s.Marked && s.skipComment() {
			continue
		}
		if !s.split() {
			return false
		}
		if s.Filled > 0 {
			return true
		}
	}
	return false
}

// splitLine hands the next line to Split, and reports whether it is a row and not blank.
func (s *Scanner) splitLine() bool {
	end := s.lineEnd(s.At)
	line := bytes.TrimSpace(s.Text[s.At:end])
	s.EndLine(end)
	if len(line) == 0 {
		return false
	}
	s.Fields = s.Fields[:0]
	s.Err = s.Split(s, line)
	if len(s.Fields) == 0 {
		s.Fields = append(s.Fields, Span{})
	}
	s.Filled = len(s.Fields)
	return true
}

// Store adds a field to the scanner's text, and returns its place without the white space around it.
func (s *Scanner) Store(field string) Span {
	start := len(s.Text)
	s.Text = append(append(s.Text, field...), Padding...)
	lo, hi := Trim(s.Text, start, start+len(field))
	return Span{int32(lo), int32(hi)}
}

// Quoted reports whether a field of the current row was in quotes, or is typed as text.
func (s *Scanner) Quoted(field Span) bool { return int(field.Lo) >= s.End || s.Text[field.Hi] == '"' }

// skipComment passes a line that starts with a comment mark if it is surely a comment, and reports whether it did.
func (s *Scanner) skipComment() bool {
	second := s.Text[s.At+1]
	if s.Comments != Yes && second != ' ' && second != '\n' && second != '\r' && !IsCommentMark(second) {
		return false
	}
	end := s.lineEnd(s.At)
	if s.OnComment != nil {
		s.OnComment(s.Text[s.At:end])
	}
	s.Ignored++
	s.EndLine(end)
	return true
}

func (s *Scanner) lineEnd(i int) int {
	for i = Find(s.Text, i, '\n'*Ones); s.Text[i] != '\n' && s.Text[i] != '\r'; {
		i = Find(s.Text, i+1, '\n'*Ones)
	}
	return i
}

// EndLine moves past the line end at i.
func (s *Scanner) EndLine(i int) {
	if s.Text[i] == '\r' && s.Text[i+1] == '\n' {
		i++
	}
	s.At = i + 1
	s.Line++
}

// Ones has a 1 in each byte, so that Ones times a byte repeats it eight times.
const Ones = 0x0101010101010101

// Find returns the place of the first byte from i on that is the one repeated in pattern,
// or a control character up to the carriage return. It tests eight bytes at a time.
func Find(text []byte, i int, pattern uint64) int {
	for ; ; i += 8 {
		word := binary.LittleEndian.Uint64(text[i:])
		// Subtracting sets the high bit of a byte that equals the pattern's, or is under '\r'+1.
		if found := (((word ^ pattern) - Ones) | (word - Ones*('\r'+1))) &^ word & (Ones << 7); found != 0 {
			return i + bits.TrailingZeros64(found)>>3
		}
	}
}

// split reads the row at s.At, and reports whether the chunk holds all of it.
func (s *Scanner) split() bool {
	text, i := s.Text, s.At
	fields, filled := s.Fields[:0], 0
	delimiter, step := s.Delimiter[0], len(s.Delimiter)
	pattern, blanks := uint64(delimiter)*Ones, delimiter == ' '
	multiline := false
	for {
		for text[i] == ' ' || blanks && text[i] == '\t' {
			i++
		}
		lo, hi, quoted := i, i, false
		if text[i] == '"' && s.Quotes != No {
			// Most quoted fields hold nothing special, and the delimiter follows at once.
			hi = Find(text, i+1, '"'*Ones)
			quoted = text[hi] == '"' && s.endsField(hi+1)
			if quoted {
				lo, i = i+1, hi+1
			} else if q := s.unquote(i); q.open {
				return false
			} else if q.next > 0 {
				text, quoted = s.Text, true
				lo, hi, i = q.lo, q.hi, q.next
				multiline = multiline || q.multiline
			}
		}
		if !quoted {
			i = Find(text, i, pattern)
			for (text[i] != delimiter || step > 1) && !s.endsField(i) {
				i = Find(text, i+1, pattern)
			}
			hi = i
		}
		if lo < hi && (!isGraphic(text[lo]) || !isGraphic(text[hi-1])) {
			lo, hi = Trim(text, lo, hi)
		}
		fields = append(fields, Span{int32(lo), int32(hi)})
		if lo < hi {
			filled = len(fields)
		}
		if text[i] == '\n' || text[i] == '\r' {
			break
		}
		i += step
		if len(fields) == MaxFields {
			s.Err = ErrManyFields
			fields, filled = fields[:2], 2
			i, multiline = s.lineEnd(i), false
			break
		}
	}
	if blanks {
		fields = fields[:filled]
	}
	s.Filled = filled
	if cap(fields) == cap(s.Fields) {
		s.Fields = s.Fields[:len(fields)] // which writes no pointer, and so needs no write barrier
	} else {
		s.Fields = fields
	}
	if multiline {
		s.passLines(text[s.At:i])
	}
	s.EndLine(i)
	return true
}

func (s *Scanner) endsField(i int) bool {
	c := s.Text[i]
	if c == s.Delimiter[0] {
		return len(s.Delimiter) == 1 || string(s.Text[i:min(i+len(s.Delimiter), s.End)]) == s.Delimiter
	}
	return c == '\n' || c == '\r' || c == '\t' && s.Delimiter[0] == ' '
}

// isGraphic reports whether c is ASCII, and neither a space nor a control character.
func isGraphic(c byte) bool { return c-'!' <= '~'-'!' }

// Trim narrows text[lo:hi] to leave out the white space around it.
func Trim(text []byte, lo, hi int) (int, int) {
	for lo < hi && text[hi-1] == ' ' {
		hi--
	}
	if lo == hi || isGraphic(text[lo]) && isGraphic(text[hi-1]) {
		return lo, hi
	}
	for lo < hi {
		c, size := utf8.DecodeRune(text[lo:hi])
		if !unicode.IsSpace(c) && c != '\ufeff' { // Files that were joined keep their byte-order marks.
			break
		}
		lo += size
	}
	return lo, lo + len(bytes.TrimRightFunc(text[lo:hi], unicode.IsSpace))
}
