package graphio

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode"
	"unicode/utf8"
)

// A dialect says how lines divide into fields.
type dialect struct {
	delimiter        string // " " stands for any run of spaces and tabs
	quotes, comments Choice
	countsRows       bool // as a binary table's errors do, so that a line end within a field is no new line
}

// A span is a field's place in a scanner's text.
type span struct{ lo, hi int32 }

// padding follows every field, so that one can be loaded eight bytes at a time.
const padding = "................"

// A scanner splits a chunk into rows of trimmed and unquoted fields. It passes
// over empty rows and plain comments. It stands in for encoding/csv, which is
// several times slower, and knows neither lone carriage returns nor longer delimiters.
type scanner struct {
	dialect
	text    []byte // the chunk, and after it the fields that had to be unescaped
	at, end int
	last    bool         // no chunk follows
	line    int          // lines passed
	ignored int          // comments passed
	comment func([]byte) // if set, is given each of them

	// The current row.
	fields  []span
	filled  int // fields up to the last that is not empty
	rowLine int
	marked  bool  // it starts with a comment mark, and may or may not be a comment
	fault   error // its quotes are amiss
}

// reset starts on a chunk, which must end in a line end.
func (s *scanner) reset(chunk []byte, last bool) {
	s.text, s.at, s.end, s.last, s.line, s.ignored = append(chunk, padding...), 0, len(chunk), last, 0, 0
}

// rest is the last row, if one of its quotes is still open at the end of the chunk.
func (s *scanner) rest() []byte { return s.text[s.at:s.end] }

func (s *scanner) field(i int) []byte { return s.text[s.fields[i].lo:s.fields[i].hi] }

// integer is the whole number in a field, or -1 if there is none.
func (s *scanner) integer(i int) (n int) {
	if i >= len(s.fields) || len(s.field(i)) == 0 || len(s.field(i)) > 18 {
		return -1
	}
	for _, c := range s.field(i) {
		if c-'0' > 9 {
			return -1
		}
		n = n*10 + int(c-'0')
	}
	return n
}

func (s *scanner) strings() []string {
	cells := make([]string, len(s.fields))
	for i := range cells {
		cells[i] = string(s.field(i))
	}
	return cells
}

// next moves to the next row, and reports whether there is one.
func (s *scanner) next() bool {
	for s.at < s.end {
		s.rowLine, s.fault = s.line+1, nil
		first := s.text[s.at]
		if s.marked = isCommentMark(first) && s.comments != No; s.marked {
			if second := s.text[s.at+1]; s.comments == Yes || second == ' ' || second == '\n' || second == '\r' || isCommentMark(second) {
				end := s.lineEnd(s.at)
				if s.ignored++; s.comment != nil {
					s.comment(s.text[s.at:end])
				}
				s.endLine(end)
				continue
			}
		}
		if !s.split() {
			return false
		}
		if s.filled > 0 {
			return true
		}
	}
	return false
}

func (s *scanner) lineEnd(i int) int { return i + bytes.IndexAny(s.text[i:], "\r\n") }

func (s *scanner) endLine(i int) {
	if s.text[i] == '\r' && s.text[i+1] == '\n' {
		i++
	}
	s.at = i + 1
	s.line++
}

const ones = 0x0101010101010101

// stop finds, eight bytes at a time, the first byte from i on that is the one
// repeated in pattern, or a control character up to the carriage return.
func stop(text []byte, i int, pattern uint64) int {
	for ; ; i += 8 {
		word := binary.LittleEndian.Uint64(text[i:])
		if found := (((word ^ pattern) - ones) | (word - ones*('\r'+1))) &^ word & (ones << 7); found != 0 {
			return i + bits.TrailingZeros64(found)>>3
		}
	}
}

// split reads the row at s.at, and reports whether the chunk holds all of it.
func (s *scanner) split() bool {
	text, i, fields, filled := s.text, s.at, s.fields[:0], 0
	delimiter, step := s.delimiter[0], len(s.delimiter)
	pattern, blanks, spans := uint64(delimiter)*ones, delimiter == ' ', false
	for {
		for text[i] == ' ' || blanks && text[i] == '\t' {
			i++
		}
		lo, hi, quoted := i, i, false
		if text[i] == '"' && s.quotes != No {
			// Most quoted fields hold nothing special, and the delimiter follows at once.
			hi = stop(text, i+1, '"'*ones)
			if quoted = text[hi] == '"' && s.endsField(hi+1); quoted {
				lo, i = i+1, hi+1
			} else {
				q := s.unquote(i)
				if q.open {
					return false
				}
				if quoted = q.next > 0; quoted {
					text, lo, hi, i, spans = s.text, q.lo, q.hi, q.next, spans || q.spans
				}
			}
		}
		if !quoted {
			for i = stop(text, i, pattern); (text[i] != delimiter || step > 1) && !s.endsField(i); {
				i = stop(text, i+1, pattern)
			}
			hi = i
		}
		if lo < hi && (text[lo]-'!' > '~'-'!' || text[hi-1]-'!' > '~'-'!') {
			lo, hi = trim(text, lo, hi)
		}
		if fields = append(fields, span{int32(lo), int32(hi)}); lo < hi {
			filled = len(fields)
		}
		if text[i] == '\n' || text[i] == '\r' {
			break
		}
		if i += step; len(fields) == maxFields {
			s.fault, fields, filled, spans, i = errManyFields, fields[:2], 2, false, s.lineEnd(i)
			break
		}
	}
	if blanks {
		fields = fields[:filled]
	}
	if s.filled = filled; cap(fields) == cap(s.fields) {
		s.fields = s.fields[:len(fields)] // spares the garbage collector's barrier
	} else {
		s.fields = fields
	}
	if spans {
		s.passLines(text[s.at:i])
	}
	s.endLine(i)
	return true
}

func (s *scanner) endsField(i int) bool {
	c := s.text[i]
	if c == s.delimiter[0] {
		return len(s.delimiter) == 1 || string(s.text[i:min(i+len(s.delimiter), s.end)]) == s.delimiter
	}
	return c == '\n' || c == '\r' || c == '\t' && s.delimiter[0] == ' '
}

func trim(text []byte, lo, hi int) (int, int) {
	for lo < hi && text[hi-1] == ' ' {
		hi--
	}
	if lo == hi || text[lo]-'!' <= '~'-'!' && text[hi-1]-'!' <= '~'-'!' {
		return lo, hi
	}
	for lo < hi {
		c, size := utf8.DecodeRune(text[lo:hi])
		if !unicode.IsSpace(c) && c != '\ufeff' { // files that were joined keep their byte-order marks
			break
		}
		lo += size
	}
	return lo, lo + len(bytes.TrimRightFunc(text[lo:hi], unicode.IsSpace))
}
