package table

import (
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// A heading divides the sample into what stands above the data, and the data.
type heading struct {
	names  []string // nil without a header
	titles int      // rows above the header or the data
	above  row      // the last row that is not data
	body   rows
}

// isOwn reports whether the header is one that twomode writes above a graph.
func (h heading) isOwn() bool { return h.name(0) == "top" && h.name(1) == "bottom" }

// maxTitles is the most rows that are looked through for a header.
const maxTitles = 20

// heading finds the titles and the header of an edge list.
func (t *Sheet) heading(d scan.Dialect, sample rows) heading {
	if t.Names != nil {
		return heading{names: t.Names, body: sample}
	}
	titles := 0
	for at, current := range sample[:min(len(sample), maxTitles)] {
		below := sample[at+1:].unmarked()
		if names := t.header(d, current, below); names != nil {
			return heading{names: names, titles: titles, above: current, body: below}
		}
		if !current.marked {
			if !mayBeTitle(current, below) {
				break
			}
			titles++
		}
	}
	h := heading{body: sample.unmarked()}
	// With no header below it, only a lone cell above an empty row is a title.
	if len(h.body) > 1 && h.body[0].filled == 1 && h.body[1].line > h.body[0].last+1 {
		h = heading{titles: 1, above: h.body[0], body: h.body[1:]}
	}
	if len(h.body) > 0 && t.Options.Header != scan.No {
		h.names = commentedHeader(d, h.body[0])
	}
	return h
}

// commentedHeader returns the names in the comment above a row if they are a header, as numpy.savetxt writes one.
func commentedHeader(d scan.Dialect, first row) []string {
	s := &scan.Scanner{Dialect: d}
	s.Reset([]byte(strings.TrimLeft(first.comment, "#%")+"\n"), true)
	if s.Next() && len(s.Fields) == len(first.cells) && namesBothSides(s.Strings()) {
		return s.Strings()
	}
	return nil
}

// mayBeTitle reports whether a row would be a title if a header followed: it is not
// as wide as the table, or a header of usual names comes next.
func mayBeTitle(current row, below rows) bool {
	if len(below) == 0 {
		return false
	}
	asWide := func(r row) bool { return r.filled == current.filled }
	fitsTable := current.filled > 1 && slices.ContainsFunc(below[len(below)/2:], asWide)
	return !fitsTable || namesBothSides(below[0].cells)
}

// unmarkedCells are a row's cells without the comment mark in front.
func (r row) unmarkedCells() []string {
	cells := slices.Clone(r.cells)
	if r.marked {
		cells[0] = cells[0][1:]
	}
	return cells
}

// header returns the names of the columns if a row gives them.
func (t *Sheet) header(d scan.Dialect, current row, below rows) []string {
	cells := current.unmarkedCells()
	usual := namesBothSides(cells)
	switch {
	case t.Options.Header == scan.No, current.filled < 2:
		return nil
	case current.marked && !usual && !t.namedInOptions(cells) && !isMarkedHeader(d, current, below):
		return nil
	case len(below) > 0 && namesBothSides(below[0].cells) && (!usual || below[0].filled != current.filled):
		return nil // It is a title.
	case len(below) == 0:
		if t.Options.Header == scan.Yes || t.namedInOptions(cells) || isHeader(cells, below) {
			return cells
		}
		return nil
	}
	if shifted := append([]string{""}, cells...); t.lacksRowNames(current, shifted, below) {
		return shifted
	}
	width, _ := below.width()
	noWider := func(r row) bool { return r.filled <= current.filled }
	fits := usual || current.filled <= width && slices.ContainsFunc(below[len(below)/2:], noWider)
	if fits && (t.Options.Header == scan.Yes || t.namedInOptions(cells) || isHeader(cells, below)) {
		return cells
	}
	if t.Options.Header == scan.Yes && below[0].line == current.last+1 && !isHeader(below[0].cells, below[1:]) {
		return cells // rather than take a row of data for the header
	}
	return nil
}

// isMarkedHeader reports whether a line such as #OTU ID is a header and not a comment: it comes right
// above the data, and is as wide. Between spaces, any comment may be so by chance.
func isMarkedHeader(d scan.Dialect, current row, below rows) bool {
	return d.Delimiter != " " && len(below) > 0 && below[0].line == current.last+1 &&
		len(below[0].cells) == len(current.cells) && isHeader(current.unmarkedCells(), below)
}

// lacksRowNames reports whether a row is a header as R writes it, with no cell for the column of row names.
func (t *Sheet) lacksRowNames(current row, shifted []string, below rows) bool {
	width, agreeing := below.width()
	if len(shifted) != width || agreeing != len(below) || below[0].filled != width {
		return false
	}
	firsts := below.column(0)
	numbered := all(firsts, cell.IsInteger) && t.head[current.end] == '"' || len(firsts) > 2 && countsUp(firsts)
	return distinct(firsts) && (numbered || !namesBothSides(shifted)) &&
		(isHeader(shifted, below) || t.namedInOptions(shifted)) && !isHeader(below[0].cells, below[1:])
}

// isHeader reports whether cells name the columns of the rows below: they are usual names, or text above numbers.
func isHeader(cells []string, below rows) bool {
	if sharesNumbering(cells[0], below.column(0)) {
		return false
	}
	if namesBothSides(cells) {
		return true
	}
	numbered := slices.DeleteFunc(slices.Clone(cells), func(text string) bool { return text == "" })
	if countsUp(numbered) { // pandas numbers the columns that have no names.
		hasNumbers := slices.ContainsFunc(append(below.column(0), below.column(1)...), cell.IsNumber)
		return numbered[0] == "0" && len(below) > 0 && (cells[0] == "" || !hasNumbers)
	}
	var aboveNumbers, likeData, usual int
	for i, name := range cells {
		column := below.values(i)
		// Names may be mostly numbers and yet hold letters, as ISBNs do. Later columns may have bad weights.
		numeric := all(column, cell.IsNumber) || i > 1 && most(column, cell.IsNumber) || all(column, cell.LooksLikeTime)
		switch {
		case name != "" && (cell.IsNumber(name) || cell.LooksLikeTime(name) || slices.Contains(column, name)):
			likeData++
		case numeric && !cell.LooksMissing(name) && !cell.LooksLikeAmount(name):
			aboveNumbers++
		}
		if role := usualRole(name); role != unknownRole && role <= nodeRole {
			usual++
		}
	}
	if likeData > 0 { // A wide header may have such a name by chance, as Web of Science has SI above SI.
		const minRatio = 4 // of names above numbers to names like data
		return aboveNumbers >= minRatio*likeData
	}
	return aboveNumbers > 0 || usual > 1 || len(below) > 0 && slices.ContainsFunc(cells, isReaderName)
}

// isReaderName reports whether a name is one that the reader picks columns by, or is such as site_id.
func isReaderName(name string) bool {
	parts := words(name)
	role := usualRole(name)
	return role != unknownRole && role <= timeRole || len(parts) > 1 && parts[len(parts)-1] == "id"
}

// sharesNumbering reports whether a cell is numbered as one in a column is, like node1 above node7.
func sharesNumbering(first string, column []string) bool {
	prefixOf := func(text string) string { return strings.TrimRight(text, "0123456789") }
	prefix := prefixOf(first)
	return prefix != "" && prefix != first &&
		slices.ContainsFunc(column, func(text string) bool { return prefixOf(text) == prefix })
}

// namedInOptions reports whether the options pick a column by one of these names.
func (t *Sheet) namedInOptions(cells []string) bool {
	return slices.ContainsFunc(t.Options.Columns, func(name string) bool {
		return !cell.IsInteger(name) && columnNamed(cells, name) >= 0
	})
}

// columnNamed finds a name in a header, exactly or else case aside.
func columnNamed(names []string, name string) int {
	name = strings.TrimSpace(name)
	if name == "" {
		return -1
	}
	if at := slices.Index(names, name); at >= 0 {
		return at
	}
	return slices.IndexFunc(names, func(text string) bool {
		untyped, _, _ := strings.Cut(text, ":")
		return strings.EqualFold(text, name) || strings.EqualFold(untyped, name)
	})
}
