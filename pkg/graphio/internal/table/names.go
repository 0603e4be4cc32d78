package table

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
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

// A column holds lists if listShare of its distinct cells have several pieces, and recurShare of all the
// pieces are repeats. In a short sample of a large file few names recur, and in a short file none may:
// there, lists divided by semicolons show by having listLengths different lengths.
const (
	listShare   = 0.2
	recurShare  = 0.01
	listLengths = 3
)

// separatorOf returns the text that divides the values of a column into several names, or "" if none seems to.
func separatorOf(values []string) string {
	occurs := func(separator string) bool {
		return slices.ContainsFunc(values, func(text string) bool { return strings.Contains(text, separator) })
	}
	for _, separator := range []string{";", "|", ","} {
		if occurs(separator) && !occurs(ListMark) && holdsLists(unique(values), separator) {
			return separator
		}
	}
	return ""
}

func holdsLists(values []string, separator string) bool {
	least := 2
	if separator == "," { // Names such as "Smith, J." and "Smith, J., Jr." hold commas.
		least = 4
	}
	var pieces []string
	lists, lengths := 0, map[int]bool{}
	for _, text := range values {
		parts := strings.Split(text, separator)
		if len(parts) >= least && !cell.IsNumber(text) || len(parts) > 1 && isBracketed([]byte(text)) {
			lists++
			lengths[len(parts)] = true
		}
		for _, part := range parts {
			if piece := strings.Trim(part, ` []'"`); piece != "" {
				pieces = append(pieces, piece)
			}
		}
	}
	if lists < 2 || float64(lists) < listShare*float64(len(values)) {
		return false
	}
	repeats := len(pieces) - len(unique(pieces))
	return float64(repeats) > recurShare*float64(len(pieces)) || separator == ";" && len(lengths) >= listLengths
}

// strayShare is how often a side's cells may hold the separator, beside the other side's, and still be
// single names: a few titles have a semicolon, where most lists of authors do.
const strayShare = 1.0 / 3

// setSeparators says which of the two sides are cut into several names, and fails if that should be and was not said.
func (t *Sheet) setSeparators(h heading, places [2]int, sides *[2]nameColumn) error {
	separator := t.Options.Separate
	if separator == "" && t.Names != nil && t.Columnar == nil {
		sides[0].separator, sides[1].separator = []byte(ListMark), []byte(ListMark)
	}
	if separator == "none" || separator == "" && h.isOwn() {
		return nil
	}
	var lists [2]int
	for side, place := range places {
		values := h.body.values(place)
		lists[side] = countIf(values, func(text string) bool { return strings.Contains(text, separator) })
		if separator != "" {
			continue
		}
		if found := separatorOf(values); found != "" {
			example := values[slices.IndexFunc(values, func(text string) bool { return strings.Contains(text, found) })]
			advice := fault.Errorf("%v", separating(found))
			if len(values) < len(h.body) && !t.Options.SkipBadRows {
				advice = fault.Errorf("%w %v (some are empty)", advice, collect.SkipBadRows)
			}
			return fault.Errorf("the cells of %s seem to hold several names, as in %s: "+
				"pass %w to cut them apart, or %v if each cell is one name",
				h.label(place), phrase.Quote(example), advice, setting("Separate", "none"))
		}
	}
	for side := range sides {
		if separator != "" && float64(lists[side]) >= strayShare*float64(lists[1-side]) {
			sides[side].separator = []byte(separator)
		}
	}
	return nil
}

// separating is the setting that cuts cells at a separator. A bare comma would be lost in a sentence.
func separating(separator string) fault.Setting {
	return setting("Separate", strings.Replace(separator, ",", "comma", 1))
}

// isOwn reports whether the header is one that twomode writes above a graph.
func (h heading) isOwn() bool { return h.name(0) == "top" && h.name(1) == "bottom" }
