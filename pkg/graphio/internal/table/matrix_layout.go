package table

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// A matrixLayout is what is known about an incidence matrix, which has a row a top node and a column a bottom node.
type matrixLayout struct {
	heading
	dialect    scan.Dialect
	width      int
	nameColumn int   // of the rows' names, or -1
	values     []int // the columns that are bottom nodes
	texts      []int // the columns that are attributes of the top nodes
	rowNames   nameColumn
	weights    weightColumn
}

// otuCorner starts the header of the tables that QIIME and biom write.
const otuCorner = "#OTU ID"

// matrixLayout reads the sample as a matrix.
func (t *Sheet) matrixLayout() (*matrixLayout, error) {
	d, sample, err := t.layoutSample(t.Options.Format == "matrix", scan.HeadRows)
	if err != nil {
		return nil, err
	}
	m := &matrixLayout{dialect: d}
	if m.heading, err = t.matrixHeading(d, sample); err != nil {
		return nil, err
	}
	m.width = len(m.names)
	if m.width == 0 {
		m.width, _ = m.body.width()
	}
	for m.width > 1 && m.name(m.width-1) == "" && len(m.body.column(m.width-1)) == 0 { // A delimiter ends each row.
		m.width--
	}
	if m.nameColumn, err = m.findNames(t.Options); err != nil {
		return nil, err
	}
	var cells []string
	for i := range m.width {
		switch {
		case i == m.nameColumn, i < m.nameColumn && m.isIndex(i):
		case m.holdsText(i, t.Options.Weigh), len(m.values) == 0 && m.describesRow(i):
			m.texts = append(m.texts, i)
		case m.names != nil && m.name(i) == "":
			return nil, fmt.Errorf("column %d of the matrix has no name", i+1)
		default:
			m.values = append(m.values, i)
			if len(cells) < maxNotationCells {
				cells = append(cells, m.body.column(i)...)
			}
		}
	}
	if len(m.values) == 0 {
		return nil, m.noNumbersError()
	}
	m.weights = t.weightColumn(d, cells)
	if m.nameColumn >= 0 {
		m.rowNames = t.nameColumn(m.body.values(m.nameColumn))
	}
	return m, nil
}

// maxNotationCells is how many cells of a wide matrix are searched for its decimal mark.
const maxNotationCells = 1 << 16

func (m *matrixLayout) noNumbersError() error {
	var cells []string
	for _, i := range m.texts {
		cells = append(cells, m.body.values(i)...)
	}
	if example, ofKinds := weighExample(cells); ofKinds {
		return fault.Errorf("the cells of the matrix are words: give each a weight, and 0 for no edge, as in %v",
			example)
	}
	return errors.New("the matrix has no column of numbers")
}

// isCell reports whether text can be a cell of a matrix.
func isCell(text string) bool {
	_, isTruth := truthValue([]byte(text))
	return isTruth || cell.IsMissing(text) || cell.IsNumber(text)
}

// matrixHeading finds the titles and the header of a matrix.
func (t *Sheet) matrixHeading(d scan.Dialect, sample rows) (h heading, err error) {
	if t.Names != nil {
		return heading{names: t.Names, body: sample}, nil
	}
	for at, current := range sample {
		if !current.marked {
			break
		}
		below := sample[at+1:].unmarked()
		if t.Options.Header != scan.No && (current.cells[0] == otuCorner || isMarkedHeader(d, current, below)) {
			return heading{names: current.cells, above: current, body: below}, nil
		}
	}
	h.body = sample.unmarked()
	for len(h.body) > 1 && isMatrixTitle(h.body[0], h.body[1]) {
		h = heading{titles: h.titles + 1, above: h.body[0], body: h.body[1:]}
	}
	if len(h.body) == 0 {
		return h, collect.ErrNoEdges
	}
	h.names, err = matrixHeader(t.Options.Header, h.body[0], h.body[1:])
	if h.names != nil {
		h.above, h.body = h.body[0], h.body[1:]
	}
	return h, err
}

// isMatrixTitle reports whether a row is one cell of text, above a row that is not of numbers.
func isMatrixTitle(current, next row) bool {
	return current.filled == 1 && !cell.IsNumber(current.cells[0]) && !all(next.cells[min(1, next.filled):], isCell)
}

// matrixHeader returns the first row if it names the columns, with a cell for each.
func matrixHeader(choice scan.Choice, first row, below rows) ([]string, error) {
	cells := first.cells
	if choice == scan.No || len(below) == 0 && choice == scan.Detect {
		return nil, nil
	}
	if width, _ := below.width(); width == len(cells)+1 && below[0].filled > len(cells) { // as R writes it
		return append([]string{""}, cells...), nil
	}
	rest := cells[1:max(1, first.filled)]
	isRepeatedBelow := len(rest) > 0 && slices.Contains(below.column(1), rest[0]) // as words such as yes and no are
	isLabel := func(i int) bool { return !isCell(cells[i]) && most(below.column(i), isCell) }
	switch isText := !isCell(cells[0]); {
	case choice == scan.Yes, len(rest) > 0 && !slices.ContainsFunc(rest, isCell) && !isRepeatedBelow:
		return cells, nil
	case slices.ContainsFunc(sequence(1, first.filled), isLabel):
		return cells, nil
	case !distinct(rest) || slices.Contains(rest, ""):
		return nil, nil
	case cells[0] == "", usualRole(cells[0]) != unknownRole, isKeyName(cells[0]):
		return cells, nil
	case isText && (all(below.column(0), cell.IsNumber) || len(rest) > 2 && most(rest, cell.LooksLikeYear)):
		return cells, nil
	case len(rest) > 2 && all(rest, cell.IsInteger) && (isText && !slices.Contains(rest, "0") || countsUp(cells)):
		return nil, fault.Errorf("the first row may hold the names of the columns or weights: pass %v or %v",
			withHeader, withoutHeader)
	}
	return nil, nil
}

// sequence lists the integers from lo up to hi.
func sequence(lo, hi int) (places []int) {
	for i := lo; i < hi; i++ {
		places = append(places, i)
	}
	return places
}

// holdsText reports whether most cells of a column are neither numbers nor kinds that have a weight.
func (m *matrixLayout) holdsText(i int, kinds map[string]float64) bool {
	return most(m.body.values(i), func(text string) bool {
		_, weighed := kinds[text]
		return !weighed && !isCell(text) && !cell.LooksLikeAmount(text) && !cell.LooksMissing(text)
	})
}

// describesRow reports whether a column before the first bottom node is named as a fact about its row, such as Year.
func (m *matrixLayout) describesRow(i int) bool {
	role := usualRole(m.name(i))
	return role == timeRole || role == attributeRole || strings.EqualFold(m.name(i), "id")
}

// findNames returns the column of the rows' names, or -1 if they have none.
func (m *matrixLayout) findNames(options Options) (int, error) {
	switch given := options.Columns; {
	case slices.Equal(given, []string{"0"}):
		return -1, nil
	case len(given) == 1:
		return findColumn("Columns", given[0], m.names, m.width)
	case given != nil:
		return 0, fault.Errorf("for a matrix, %v is the one column that names the rows, or 0 if none does",
			setting("Columns", nil))
	}
	firsts, corner := m.body.column(0), m.name(0)
	hasHeader := m.names != nil
	namesRows := corner == "" || usualRole(corner) != unknownRole || slices.ContainsFunc(words(corner), isKeyName)
	switch {
	case m.isIndex(0) && m.holdsText(1, options.Weigh) && distinct(m.body.column(1)):
		return 1, nil
	case m.holdsText(0, options.Weigh):
		return m.firstDistinctText(options.Weigh), nil
	case hasHeader && namesRows:
		return 0, nil
	case !all(firsts, isCell) && len(firsts) > 0 && options.Weigh == nil:
		return 0, nil
	}
	isBit := func(text string) bool { return text == "0" || text == "1" }
	const minRows = 4 // Without a header, fewer distinct numbers may well be weights.
	if len(firsts) == len(m.body) && distinct(firsts) && all(firsts, cell.IsInteger) && !all(firsts, isBit) &&
		(hasHeader || len(firsts) >= minRows) {
		return 0, fault.Errorf("the first column may hold the names of the rows or weights: pass %v if names, or %v",
			setting("Columns", []string{"1"}), setting("Columns", []string{"0"}))
	}
	return -1, nil
}

// firstDistinctText is the first of the leading columns of text that repeats no value. Failing that
// it is the very first, unless that mostly repeats itself and so is a fact about nameless rows.
func (m *matrixLayout) firstDistinctText(kinds map[string]float64) int {
	for i := 0; i < m.width && m.holdsText(i, kinds); i++ {
		if distinct(m.body.column(i)) {
			return i
		}
	}
	if mostlyRepeats(m.body.column(0)) {
		return -1
	}
	return 0
}

// evidentColumns is how many named columns of numbers make a matrix. An edge list seldom has over four.
const evidentColumns = 5

// isEvident reports whether the table can be nothing but a matrix.
func (m *matrixLayout) isEvident() bool {
	if m.name(0) == otuCorner {
		return true
	}
	if m.names == nil || m.nameColumn < 0 || len(m.values) < evidentColumns || len(m.body) == 0 {
		return false
	}
	// A log, or a table of facts about nodes, has columns named as weights, times, keys
	// or sides, and text among its numbers. Beside that text, its numbers are seldom 0.
	described := countIf(m.values, func(i int) bool { return isDescriptive(m.name(i)) })
	unbroken := m.values[len(m.values)-1]-m.values[0] == len(m.values)-1
	if evidentColumns*described >= len(m.values) || !unbroken || namesBothSides(m.names) {
		return false
	}
	if len(m.texts) > 0 {
		isSide := func(i int) bool { return usualRole(m.name(i)) == topRole || usualRole(m.name(i)) == bottomRole }
		hasZero := func(i int) bool {
			return len(m.body.column(i)) < len(m.body) || slices.ContainsFunc(m.body.column(i), isZero)
		}
		if m.isIndex(m.nameColumn) || m.texts[0] < m.nameColumn || slices.ContainsFunc(m.texts, isSide) ||
			len(m.values) < 2*evidentColumns && !slices.ContainsFunc(m.values, hasZero) {
			return false
		}
	}
	return distinct(m.body.column(m.nameColumn))
}

// isDescriptive reports whether a column is named for what it holds, and so not as a node would be.
func isDescriptive(name string) bool { return roleOf(name) != unknownRole || isKeyName(name) }

// isZero reports whether a cell of a matrix would be no edge.
func isZero(text string) bool {
	x, err := strconv.ParseFloat(text, 64)
	return err == nil && x == 0 || cell.IsMissing(text) || strings.EqualFold(text, "false")
}

// looksLikeMatrix reports whether the rows are more likely an incidence matrix than edges: past the
// first column nearly all is numbers, and either many are zero or no column is named for what it holds.
func (h heading) looksLikeMatrix(width int) bool {
	body := h.body
	if h.names == nil && len(body) > 2 && !cell.IsNumber(body[0].cells[0]) { // It may be a header of numbers.
		body = body[1:]
	}
	if width < 3 || namesBothSides(h.names) {
		return false
	}
	zeros, texts, total := make([]int, width), 0, 0
	for i := range width {
		values := body.column(i)
		zeros[i] = len(body) - len(values) + countIf(values, isZero)
		if i > 0 && len(values) > 0 && (!all(values, isCell) || i > 1 && most(values, cell.LooksLikeTime)) {
			texts++
		} else if i > 0 {
			total += zeros[i]
		}
	}
	if texts*evidentColumns >= width {
		return false
	}
	// A third of the cells are zero, and not in one column alone.
	spread := total > slices.Max(zeros[1:]) && (zeros[1] > 0 || width > 4)
	sparse := len(body) > 1 && 3*total >= len(body)*(width-1) && spread
	switch {
	case !distinct(body.column(0)):
		return sparse && (3*zeros[0] >= len(body) || width > 2*evidentColumns)
	case h.names == nil:
		return sparse || h.body[0].cells[0] == "" && len(body) > 1
	}
	described := slices.ContainsFunc(h.names[1:], isDescriptive)
	return sparse && (!described || width > 4) || !described && !h.isIndex(0) && (width > 3 || h.names[0] == "")
}
