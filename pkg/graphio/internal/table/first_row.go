package table

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// rareIsolatedShare is the share of edges under which isolated edges are rare,
// so that a first row which is one may be a header.
const rareIsolatedShare = 0.25

// checkFirstRow checks that a first row which was read as an edge is not a header or the size of a matrix.
// It needs the number of rows, and so follows the reading.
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
	share := rareIsolatedShare
	if l.lacksDigits(l.Top) || l.lacksDigits(l.Bottom) {
		share = math.Inf(1)
	}
	c.Checks = append(c.Checks, func(g *bigraph.Graph) error {
		if !isRareIsolatedEdge(g, top, bottom, share) {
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

// isRareIsolatedEdge reports whether two nodes are each other's only neighbor,
// and less than a share of the other edges are isolated in that way.
func isRareIsolatedEdge(g *bigraph.Graph, topName, bottomName string, share float64) bool {
	top, found := g.TopNames().Index(topName)
	if !found || g.Degree(top) != 1 || g.BottomNames().Name(int(g.Neighbors(top)[0])) != bottomName {
		return false
	}
	degrees := g.Degrees(bigraph.Bottom)
	isIsolated := func(node int) bool { return g.Degree(node) == 1 && degrees[g.Neighbors(node)[0]] == 1 }
	if !isIsolated(top) {
		return false
	}
	others := 0
	for node := range g.NumTop() {
		if node != top && isIsolated(node) {
			others++
		}
	}
	return float64(others) < share*float64(g.NumEdges()-1)
}
