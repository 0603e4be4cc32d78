package graphio

import (
	"bytes"
	"errors"
)

var (
	errOpenQuote = errors.New("a quote opens and does not close: mend it, or pass --no-quotes if quotes are part of the names")
	errLongQuote = fatal{errors.New("a quote that opens here closes on a later line, yet each line is a whole row: pass --quotes or --no-quotes")}
)

// A quotation is the outcome of reading a field that starts with a quote.
type quotation struct {
	lo, hi int  // its unescaped text
	next   int  // where the field ends, or 0 if it is not properly quoted
	spans  bool // it holds a line end
	open   bool // the chunk ends before the quote does
}

// unquote reads a field whose quotes are doubled or, failing that, follow backslashes.
// If neither works, the quote is only the first character of a name.
func (s *scanner) unquote(start int) quotation {
	q := s.unescape(start, '"')
	if q.next > 0 && !q.spans {
		return q
	}
	if backslashed := s.unescape(start, '\\'); backslashed.next > 0 {
		return backslashed
	}
	q.open = q.open && !s.last
	// Much tab-separated text is written with no thought of quoting.
	if q.next == 0 && q.spans && (s.delimiter != "\t" || s.quotes == Yes) {
		s.fault = errOpenQuote
	}
	return q
}

// unescape appends to the scanner's text what lies between the quote at start and
// the one that closes it. Only a field with doubled quotes may span lines.
func (s *scanner) unescape(start int, escape byte) quotation {
	text := s.text
	q := quotation{lo: len(text)}
	i := start + 1
	for ; ; i++ {
		c := text[i]
		if c == escape && text[i+1] == '"' {
			c, i = '"', i+1
		} else if c == '"' {
			break
		}
		if c == '\n' || c == '\r' {
			if q.spans = true; escape != '"' || i-s.at > maxSpan {
				return q
			}
			if q.open = i == s.end-1; q.open {
				return q
			}
		}
		text = append(text, c)
	}
	for i++; !s.endsField(i); i++ {
		if text[i] != ' ' {
			return q
		}
	}
	q.hi, q.next, s.text = len(text), i, append(text, padding...)
	return q
}

// passLines counts the line ends within a row, and objects if they look like the
// work of two stray quotes.
func (s *scanner) passLines(row []byte) {
	if !s.countsRows {
		s.line += lineEnds(row)
	}
	if s.quotes == Yes {
		return
	}
	for line := range bytes.FieldsFuncSeq(row, func(c rune) bool { return c == '\n' || c == '\r' }) {
		if bytes.Count(line, []byte(s.delimiter)) < len(s.fields)-1 {
			return
		}
	}
	s.fault = errLongQuote
}
