package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/encode"
	"github.com/twomode-go/twomode/pkg/graphio/internal/nodelink"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// The checks in this file need the whole of an edge list, and so follow its reading.

// fewApart is the share of edges that may stand apart from all others, in a file where that makes a first row suspect.
const fewApart = 0.25

// checkFirstRow questions a first row that was read as an edge, in a file of so many rows.
func (l *edgeLayout) checkFirstRow(c *collect.Collector, t *Sheet, rows int) error {
	first := l.body[0]
	if l.names != nil || t.Options.Header != scan.Detect || len(first.cells) < l.width {
		return nil
	}
	if t.Options.Format == "" && t.Options.Columns == nil && l.startsWithSize(rows) {
		return &scan.Error{Unit: t.Unit, Line: first.line, Err: fault.Errorf(
			"it may be the size of a MatrixMarket matrix that has no banner: pass %v, or %v if it is an edge",
			setting("Format", "mtx"), withoutHeader)}
	}
	for i, text := range first.cells {
		if i != l.Top && i != l.Bottom && (cell.IsNumber(text) || cell.LooksLikeDate(text)) {
			return nil // No header has a weight or a time.
		}
	}
	top, bottom := first.cells[l.Top], first.cells[l.Bottom]
	advice := fault.Errorf("pass %v if it is, or %v if it is an edge", withHeader, withoutHeader)
	if cell.IsNumber(top) && cell.IsNumber(bottom) || sharesNumbering(top, l.body[1:].column(l.Top)) {
		advice = fault.Errorf("pass %v if it is an edge, or else %v", withoutHeader, withHeader)
	}
	share := fewApart
	if l.lacksDigits(l.Top) || l.lacksDigits(l.Bottom) {
		share = math.Inf(1)
	}
	c.Checks = append(c.Checks, func(g *bigraph.Graph) error {
		if !isOddlyApart(g, top, bottom, share) {
			return nil
		}
		return &scan.Error{Unit: t.Unit, Line: first.line, Err: fmt.Errorf(
			"%s and %s occur in no other row, so this may be a header: %w",
			phrase.Quote(top), phrase.Quote(bottom), advice)}
	})
	return nil
}

// lacksDigits reports whether a column's first cell has no digit, above many that all have one.
func (l *edgeLayout) lacksDigits(place int) bool {
	hasDigit := func(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }
	return len(l.body) > minNumbered && !hasDigit(l.body[0].cells[place]) && all(l.body[1:].values(place), hasDigit)
}

// startsWithSize reports whether the first row gives the rows, columns and entries of the matrix below it.
func (l *edgeLayout) startsWithSize(rows int) bool {
	size := l.body[0].cells
	if len(size) != 3 || rows < 3 || size[2] != strconv.Itoa(rows-1) {
		return false
	}
	for i := range 2 {
		limit, err := strconv.Atoi(size[i])
		within := func(text string) bool {
			n, err := strconv.Atoi(text)
			return err == nil && n >= 1 && n <= limit
		}
		if err != nil || !all(l.body.column(i), within) {
			return false
		}
	}
	return true
}

// isOddlyApart reports whether two nodes have only each other, in a graph where under a share of the edges are so.
func isOddlyApart(g *bigraph.Graph, topName, bottomName string, share float64) bool {
	top, found := g.TopNames().Index(topName)
	if !found || g.Degree(top) != 1 || g.BottomNames().Name(int(g.Neighbors(top)[0])) != bottomName {
		return false
	}
	degrees := g.Degrees(bigraph.Bottom)
	isApart := func(node int) bool { return g.Degree(node) == 1 && degrees[g.Neighbors(node)[0]] == 1 }
	if !isApart(top) {
		return false
	}
	others := 0
	for node := range g.NumTop() {
		if node != top && isApart(node) {
			others++
		}
	}
	return float64(others) < share*float64(g.NumEdges()-1)
}

// undoEscapes takes off the apostrophe that twomode's CSV puts before a name that a spreadsheet would compute.
// A file in which such a name has none was written by someone else, and its names stay as they are.
func undoEscapes(c *collect.Collector) error {
	escaped, example := 0, ""
	for _, names := range []*collect.NameTable{&c.Top, &c.Bottom} {
		for node := range names.Len() {
			if name := names.Name(node); encode.IsFormula(name) {
				if name[0] != '\'' {
					return nil
				}
				escaped, example = escaped+1, cmp.Or(example, name)
			}
		}
	}
	if escaped == 0 {
		return nil
	}
	c.Note("the apostrophe that twomode adds in CSV taken off %s, such as %s",
		phrase.Count(escaped, "name"), phrase.Quote(example))
	unescaped := func(names *bigraph.Names) (*bigraph.Names, error) {
		texts := make([]string, names.Len())
		for node := range texts {
			if texts[node] = names.Name(node); encode.IsFormula(texts[node]) {
				texts[node] = texts[node][1:]
			}
		}
		plain, err := bigraph.NewNames(texts)
		if err != nil {
			return nil, err
		}
		return plain.WithNoun(names.Noun()), nil
	}
	return c.EditLast(func(g *bigraph.Graph) (*bigraph.Graph, error) {
		top, topErr := unescaped(g.TopNames())
		bottom, bottomErr := unescaped(g.BottomNames())
		if err := cmp.Or(topErr, bottomErr); err != nil {
			return nil, err
		}
		return g.Renamed(top, bottom)
	})
}

// settleSides deals with a list whose two columns hold nodes of both kinds, as network tools write them.
func (l *edgeLayout) settleSides(c *collect.Collector) error {
	if l.options.Sides == nodelink.ByColoring {
		return c.EditLast(func(g *bigraph.Graph) (*bigraph.Graph, error) { return nodelink.Recolor(c, g) })
	}
	// Where both sides are numbered, equal numbers mean nothing, unless the header speaks of one set of nodes.
	numbered := all(l.body.values(l.Top), cell.IsNumber) && all(l.body.values(l.Bottom), cell.IsNumber)
	oneSet := slices.Contains(slices.Collect(stems(l.name(l.Top))), "source")
	if l.options.Sides == "" && !l.isOwn() && (!numbered || oneSet) && shareNames(&c.Top, &c.Bottom) {
		c.Checks = append(c.Checks, func(g *bigraph.Graph) error { return nodelink.CheckListed(c, g) })
	}
	return nil
}

// The sides share names if sharedShare of some probedNames of the smaller one are on the other too.
// A few are so by chance: films are named for people.
const (
	probedNames = 200
	sharedShare = 0.1
)

func shareNames(small, large *collect.NameTable) bool {
	if small.Len() > large.Len() {
		small, large = large, small
	}
	probed, shared := 0, 0
	for node := 0; node < small.Len(); node += 1 + small.Len()/probedNames {
		probed++
		if large.Has(small.Name(node)) {
			shared++
		}
	}
	return shared > 1 && float64(shared) >= sharedShare*float64(probed)
}
