package table

import (
	"cmp"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// A listLayout is what is known about rows that each list the neighbors of a top node.
type listLayout struct {
	named   bool // a row starts with the top node's name; if not, rows are numbered from 1
	first   int  // the field of the first neighbor
	numeric bool // the second field of each row in the sample is a number
	names   nameColumn
}

// listFormats are the formats of such rows. A gene set has a description after its name.
var listFormats = map[string]struct {
	about  string
	layout listLayout
}{
	"adjlist": {"adjacency list", listLayout{named: true, first: 1}},
	"baskets": {"baskets, top = rows", listLayout{}},
	"gmt":     {"gene sets, top = sets", listLayout{named: true, first: 2}},
}

// readLists reads adjacency lists, baskets or gene sets. A top node may have no neighbors,
// and a named one several rows.
func readLists(c *collect.Collector, t *Sheet) error {
	if t.Options.Format == "gmt" {
		t.Options.Delimiter = cmp.Or(t.Options.Delimiter, "\t")
	}
	d, sample, err := t.layoutSample(true, scan.HeadRows)
	if err != nil {
		return err
	}
	format, body := listFormats[t.Options.Format], sample.unmarked()
	c.Note("%s %s", t.describe(d), format.about)
	if len(body) > 0 && t.Names == nil && t.hasListHeader(body[0]) {
		c.Note("header")
		t.Skip(body[0].last, body[0].end)
		body = body[1:]
	}
	l := format.layout
	l.numeric = all(body.column(1), cell.IsNumber)
	l.names = t.nameColumn(body.values(l.first))
	if t.Options.Format == "gmt" {
		c.SetNouns("gene sets", "genes")
	} else if !l.named {
		c.SetNouns("baskets", "items")
	}
	if err := c.ExpectTimes(false); err != nil {
		return err
	}
	return c.ParseNamed(t.Text, d, l.parse)
}

// hasListHeader reports whether a first row is a header: it was said to be, names the
// two sides, or numbers its cells as in Item 1, Item 2.
func (t *Sheet) hasListHeader(first row) bool {
	if t.Options.Header != scan.Detect || first.filled < 2 {
		return t.Options.Header == scan.Yes
	}
	var numbers []string
	for _, text := range first.cells[:first.filled] {
		if prefix := strings.TrimRight(text, "0123456789"); prefix != text && usualRole(prefix) == bottomRole {
			numbers = append(numbers, text[len(prefix):])
		}
	}
	spelledOut := strings.ContainsAny(first.cells[1], " _") && len(numbers) >= first.filled-1 && countsUp(numbers)
	return spelledOut || namesBothSides(first.cells[:2])
}

// parse is the RowParser of a list. A missing neighbor is left out, as an empty cell is.
func (l *listLayout) parse(b *collect.Batch) error {
	switch {
	case b.Marked && (b.Filled < 2 || l.numeric && !cell.IsNumber(string(b.Field(1)))):
		b.Ignored++
		return nil
	case b.Marked:
		return errMarked
	case b.Err != nil:
		return b.Err
	}
	neighbors := b.Fields[min(l.first, len(b.Fields)):]
	if slices.ContainsFunc(neighbors, func(name scan.Span) bool { return name.Len() > collect.MaxName }) {
		return collect.ErrLongName
	}
	if !l.named {
		b.AddNumberedTop()
	} else if err := l.names.check(&b.Scanner, b.Fields[0]); err != nil {
		return err
	} else {
		b.AddTop(b.Fields[0])
	}
	for _, name := range neighbors {
		if l.names.isSimple(b.Text, name) || l.names.check(&b.Scanner, name) == nil {
			b.AddNeighbor(name)
		} else if name.Len() > 0 {
			b.Missing++
		}
	}
	return nil
}
