package table

import (
	"bytes"
	"errors"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

var (
	errEmptyName = scan.Because("a missing name", errors.New("a name is empty"))
	errManyPairs = scan.Fatal(&fault.TooLargeError{What: "pairs of names in a row", Limit: maxRowPairs})
)

// maxRowPairs is the most edges that one row of lists may make: 2,000 authors by 2,000 references.
const maxRowPairs = 1 << 22

// isMissing reports whether a field is empty, or is NA or its like without quotes.
func isMissing(s *scan.Scanner, field scan.Span) bool {
	text := s.Text[field.Lo:field.Hi]
	return len(text) == 0 || cell.MayBeMissing(text) && cell.IsMissing(string(text)) && !s.Quoted(field)
}

// holdsCountryCodes reports whether all values are two capitals, among which NA is Namibia.
func holdsCountryCodes(values []string) bool {
	isCapital := func(c byte) bool { return 'A' <= c && c <= 'Z' }
	return all(values, func(text string) bool { return len(text) == 2 && isCapital(text[0]) && isCapital(text[1]) })
}

// A nameColumn says how the cells of a column become names.
type nameColumn struct {
	keepNA    bool   // no word stands for a missing name
	countries bool   // NA does not
	separator []byte // between the names in a cell, if it may hold several
}

func (t *Sheet) nameColumn(values []string) nameColumn {
	return nameColumn{keepNA: t.Options.KeepNA, countries: holdsCountryCodes(values)}
}

// check returns the error of a field that is no name.
func (n *nameColumn) check(s *scan.Scanner, name scan.Span) error {
	text := s.Text[name.Lo:name.Hi]
	switch {
	case len(text) == 0:
		return errEmptyName
	case len(text) > collect.MaxName:
		return collect.ErrLongName
	case n.keepNA || !isMissing(s, name) || n.countries && string(text) == "NA":
		return nil
	}
	return scan.Advised("a missing name", fault.Errorf("the name %s stands for a missing one: "+
		"pass %v to leave out such rows, or %v if it is a name",
		string(text), collect.SkipBadRows, setting("KeepNA", true)))
}

// cut appends the names in a field. A list may be written as Python or JSON prints one: ['a', 'b'].
func (n *nameColumn) cut(names []scan.Span, s *scan.Scanner, field scan.Span) ([]scan.Span, error) {
	if n.separator == nil || field.Len() == 0 || isMissing(s, field) {
		return append(names, field), n.check(s, field)
	}
	before, lo, hi := len(names), int(field.Lo), int(field.Hi)
	bracketed := string(n.separator) != ListMark && isBracketed(s.Text[lo:hi])
	if bracketed {
		lo, hi = lo+1, hi-1
	}
	for piece := range bytes.SplitSeq(s.Text[lo:hi], n.separator) {
		start, end := scan.Trim(s.Text, lo, lo+len(piece))
		lo += len(piece) + len(n.separator)
		if bracketed && isQuoted(s.Text[start:end]) {
			start, end = start+1, end-1
		}
		if end-start > collect.MaxName {
			return names, collect.ErrLongName
		}
		if start < end {
			names = append(names, scan.Span{Lo: int32(start), Hi: int32(end)})
		}
	}
	if len(names) == before {
		return names, errEmptyName
	}
	return names, nil
}

func isQuoted(text []byte) bool {
	return len(text) > 1 && (text[0] == '\'' || text[0] == '"') && text[len(text)-1] == text[0]
}

func isBracketed(text []byte) bool {
	return string(text) == "[]" || len(text) > 2 && text[0] == '[' && text[len(text)-1] == ']' &&
		(text[1] == '\'' || text[1] == '"' || cell.IsInteger(string(text[1:2])))
}
