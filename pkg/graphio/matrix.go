package graphio

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// A matrixReader reads an incidence matrix, in which 0 or an empty cell is no edge.
type matrixReader struct {
	notation
	first         int // the first column of numbers: 1 if the rows have names
	tops, bottoms []string
}

func matrixCell(cell []byte, n notation) (float32, error) {
	switch {
	case len(cell) == 0, len(cell) == 5 && bytes.EqualFold(cell, []byte("false")):
		return 0, nil
	case len(cell) == 4 && bytes.EqualFold(cell, []byte("true")):
		return 1, nil
	}
	return n.parseWeight(cell)
}

func isMatrixCell(cell string) bool {
	_, err := matrixCell([]byte(cell), notation{})
	return err == nil || isNumber(cell)
}

func (c *collector) readMatrix(t *sheet) error {
	d, err := t.dialect(true)
	if err != nil {
		return err
	}
	sample := t.sample(d, minSample)
	d.settleMarks(sample)
	sample = sample.unmarked()
	var above row
	titles := 0
	for ; len(sample) > 1 && sample[0].filled == 1 && !isNumber(sample[0].cells[0]) && !all(sample[1].cells[min(1, sample[1].filled):], isMatrixCell); titles++ {
		above, sample = sample[0], sample[1:]
	}
	if len(sample) == 0 {
		return errNoEdges
	}
	m := &matrixReader{}
	header, err := matrixHeader(t.options.Header, sample)
	if err != nil {
		return err
	}
	if header != nil {
		above, sample = sample[0], sample[1:]
	}
	if err := m.layOut(t.options, d, header, sample); err != nil {
		return err
	}
	c.note("%s matrix, %s, %s", t.describe(d), map[bool]string{true: "named columns", false: "numbered columns"}[header != nil],
		[]string{"numbered rows", "named rows"}[m.first])
	c.noteCount(titles, "title row")
	t.skip(above.last, above.end)
	err = c.parseText(t.text, d, m.parseRow, func(b *batch) error {
		for i := range b.edges.Top {
			b.edges.Top[i] += int32(len(m.tops))
		}
		for _, name := range b.rowNames {
			if name == "" {
				name = strconv.Itoa(len(m.tops) + 1)
			}
			m.tops = append(m.tops, name)
		}
		return c.addList(b.edges, b.stored)
	})
	if err == nil {
		err = c.declareListed(m.tops, m.bottoms)
	}
	if err == nil {
		c.dropTotal(bigraph.Top, "a row of totals left out")
		c.dropTotal(bigraph.Bottom, "a column of totals left out")
	}
	return err
}

// dropTotal removes the last node of a side of the latest graph if it is named as a total is, and weighs as much as all the others.
func (c *collector) dropTotal(side bigraph.Side, note string) {
	g := c.whole[len(c.whole)-1]
	last := g.Names(side).Len() - 1
	if last < 2 || !slices.Contains([]string{"total", "totals", "grand total", "sum", "all"}, strings.ToLower(g.Names(side).Name(last))) {
		return
	}
	nodes := [2][]int32{g.TopNodes(), g.Transpose().TopNodes()}
	nodes[side] = nodes[side][:last]
	others := g.Subgraph(nodes[bigraph.Top], nodes[bigraph.Bottom])
	if sum := others.TotalWeight(); math.Abs(g.TotalWeight()-2*sum) <= 1e-4*sum {
		c.whole[len(c.whole)-1], c.listed = others, c.listed-g.NumEdges()+others.NumEdges()
		c.note("%s", note)
	}
}

// matrixHeader returns the first row if it names the columns, with a cell for each.
func matrixHeader(choice Choice, sample rows) ([]string, error) {
	cells, below := sample[0].cells, sample[1:]
	if choice == No || len(below) == 0 && choice == Detect {
		return nil, nil
	}
	if width, _ := below.width(); width == len(cells)+1 && below[0].filled > len(cells) { // as R writes it
		return append([]string{""}, cells...), nil
	}
	rest := cells[1:max(1, sample[0].filled)]
	switch isText := !isMatrixCell(cells[0]); {
	case choice == Yes, len(rest) > 0 && !all(rest, isMatrixCell):
		return cells, nil
	case !distinct(rest) || slices.Contains(rest, ""):
		return nil, nil
	case cells[0] == "", usualRole(cells[0]) != unknownRole, isText && all(below.column(0), isNumber):
		return cells, nil
	case len(rest) > 2 && all(rest, isInteger) && (isText && !slices.Contains(rest, "0") || countsUp(cells)):
		return nil, errors.New("the first row may hold the names of the columns or weights: pass --header or --no-header")
	}
	return nil, nil
}

// layOut decides whether the rows have names, and names the columns.
func (m *matrixReader) layOut(options Options, d dialect, header []string, body rows) error {
	firsts := body.column(0)
	isBit := func(cell string) bool { return cell == "0" || cell == "1" }
	switch {
	case slices.Equal(options.Columns, []string{"0"}):
	case slices.Equal(options.Columns, []string{"1"}), len(firsts) > 0 && !all(firsts, isMatrixCell):
		m.first = 1
	case options.Columns != nil:
		return errors.New("for a matrix, --columns is 1 if the first column names the rows, and 0 if not")
	case header != nil && (header[0] == "" || usualRole(header[0]) != unknownRole || slices.Contains(words(header[0]), "id")):
		m.first = 1
	case distinct(firsts) && len(firsts) == len(body) && all(firsts, isInteger) && !all(firsts, isBit) && (header != nil || len(firsts) > 3):
		return errors.New("the first column may hold the names of the rows or weights: pass --columns 1 if names, and --columns 0 if weights")
	}
	width := len(header)
	if header == nil {
		width, _ = body.width()
	}
	for width > m.first && (header == nil || header[width-1] == "") && len(body.column(width-1)) == 0 { // a delimiter ends each row
		width--
	}
	var cells []string
	for i := m.first; i < width; i++ {
		name := strconv.Itoa(i - m.first + 1)
		if header != nil {
			if name = header[i]; name == "" {
				return fmt.Errorf("column %d of the matrix has no name", i+1)
			}
		}
		if m.bottoms = append(m.bottoms, name); len(cells) < 1<<16 {
			cells = append(cells, body.column(i)...)
		}
	}
	m.notation = notationOf(options, d, cells)
	return nil
}

// parseRow is the rowParser of a matrix. It counts the rows from the start of the batch.
func (m *matrixReader) parseRow(b *batch) error {
	s := &b.scanner
	width := m.first + len(m.bottoms)
	fits := len(s.fields) >= width && s.filled <= width
	switch {
	case s.marked && fits:
		return errMarked
	case s.marked:
		b.ignored++
		return nil
	case s.fault != nil:
		return s.fault
	case !fits:
		return errWidth(s, width)
	case m.first == 1 && len(s.field(0)) == 0:
		return errEmptyName
	}
	before := len(b.edges.Top)
	for bottom, field := range s.fields[m.first:width] {
		cell := s.text[field.lo:field.hi]
		if len(cell) == 1 && cell[0] == '0' { // as most are
			continue
		}
		weight, err := matrixCell(cell, m.notation)
		if err != nil {
			b.edges.Top, b.edges.Bottom, b.edges.Weights = b.edges.Top[:before], b.edges.Bottom[:before], b.edges.Weights[:before]
			return fmt.Errorf("column %d: %w", m.first+bottom+1, err)
		}
		if weight > 0 {
			addEdge(&b.edges, len(b.rowNames), bottom, weight)
		}
	}
	name := ""
	if m.first == 1 {
		name = string(s.field(0))
	}
	b.rowNames = append(b.rowNames, name)
	return nil
}

// looksLikeMatrix reports whether the rows are more likely an incidence matrix than
// edges: all is numbers past a column of distinct names, and many are zero.
func (h heading) looksLikeMatrix(width int) bool {
	body := h.body
	if h.names == nil && len(body) > 2 && !isNumber(body[0].cells[0]) { // it may be a header of numbers
		body = body[1:]
	}
	if width < 3 || len(body) == 0 || namesBothSides(h.names) {
		return false
	}
	zeros := make([]int, width)
	for _, row := range body {
		for i, cell := range row.cells[:min(width, len(row.cells))] {
			if weight, err := matrixCell([]byte(cell), notation{usual: '.'}); i > 0 && err != nil && !isNumber(cell) || i > 1 && looksLikeTime(cell) {
				return false
			} else if err == nil && weight == 0 {
				zeros[i]++
			}
		}
	}
	firsts, total := body.column(0), 0
	for _, n := range zeros[1:] {
		total += n
	}
	sparse := 3*total >= len(body)*(width-1) && zeros[1] > 0 && total > zeros[1] && len(body) > 1
	if !distinct(firsts) {
		return sparse && 3*zeros[0] >= len(body)
	}
	if h.names == nil {
		return sparse || h.body[0].cells[0] == "" && len(body) > 1
	}
	described := slices.ContainsFunc(h.names[1:], func(name string) bool { return roleOf(name) != unknownRole })
	return sparse && (!described || width > 4) || !described && !h.hasIndex() && (width > 3 || h.names[0] == "")
}
