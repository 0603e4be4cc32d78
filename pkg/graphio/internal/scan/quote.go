package scan

import (
	"bytes"
	"errors"

	"github.com/twomode-go/twomode/pkg/fault"
)

var (
	quotes   = fault.Setting{Option: "Quotes", Value: true}
	noQuotes = fault.Setting{Option: "Quotes", Value: false}

	// ErrOpenQuote is the error of a row whose quote does not close.
	ErrOpenQuote = Because("an open quote", errors.New("a quote opens and does not close"))
	errOpenQuote = fault.Errorf("%w: mend it, or pass %v if quotes are part of the names", ErrOpenQuote, noQuotes)
	errLongQuote = Fatal(fault.Errorf(
		"a quote that opens here closes on a later line, yet each line is a whole row: pass %v or %v",
		quotes, noQuotes))
)

// A quotation is the outcome of reading a field that starts with a quote.
type quotation struct {
	lo, hi    int  // its unescaped text
	next      int  // where the field ends, or 0 if it is not properly quoted
	multiline bool // it holds a line end
	open      bool // the chunk ends before the quote does
}

// unquote reads a field whose quotes are doubled or, failing that, follow backslashes.
// If neither works, the quote is only the first character of a name.
func (s *Scanner) unquote(start int) quotation {
	q := s.unescape(start, '"')
	if q.next > 0 && !q.multiline {
		return q
	}
	if backslashed := s.unescape(start, '\\'); backslashed.next > 0 {
		return backslashed
	}
	q.open = q.open && !s.Last
	// Much tab-separated text is written with no thought of quoting.
	if q.next == 0 && q.multiline && s.Quotes == Yes {
		s.Err = ErrOpenQuote
	} else if q.next == 0 && q.multiline && s.Delimiter != "\t" {
		s.Err = errOpenQuote
	}
	return q
}

// unescape appends to the scanner's text what lies between the quote at start and
// the one that closes it. Only a field with doubled quotes may span lines.
func (s *Scanner) unescape(start int, escape byte) quotation {
	text := s.Text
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
			q.multiline = true
			if escape != '"' || i-s.At > MaxSpan {
				return q
			}
			if i == s.End-1 {
				q.open = true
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
	q.hi, q.next = len(text), i
	s.Text = append(text, Padding...)
	return q
}

// passLines counts the line ends within a row, and objects if they look like the
// work of two stray quotes.
func (s *Scanner) passLines(row []byte) {
	if !s.CountsRows {
		s.Line += LineEnds(row)
	}
	if s.Quotes == Yes {
		return
	}
	for line := range Lines(row) {
		if bytes.Count(line, []byte(s.Delimiter)) < len(s.Fields)-1 {
			return
		}
	}
	s.Err = errLongQuote
}
