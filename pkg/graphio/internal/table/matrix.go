package table

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// A matrixReader reads an incidence matrix, in which 0 or an empty cell is no edge.
type matrixReader struct {
	cell.Notation
	first         int // the first column of numbers: 1 if the rows have names
	tops, bottoms []string
}

func matrixCell(text []byte, n cell.Notation) (float32, error) {
	switch {
	case len(text) == 0, len(text) == 5 && bytes.EqualFold(text, []byte("false")):
		return 0, nil
	case len(text) == 4 && bytes.EqualFold(text, []byte("true")):
		return 1, nil
	}
	return n.Weight(text)
}

func isMatrixCell(text string) bool {
	_, err := matrixCell([]byte(text), cell.Notation{})
	return err == nil || cell.IsNumber(text)
}

// ReadMatrix reads an incidence matrix.
func ReadMatrix(c *collect.Collector, t *Sheet) error {
	d, err := t.dialect(true)
	if err != nil {
		return err
	}
	sample := t.sample(d, minSample)
	settleMarks(&d, sample)
	sample = sample.unmarked()
	var above row
	titles := 0
	for ; len(sample) > 1 && sample[0].filled == 1 && !cell.IsNumber(sample[0].cells[0]) && !all(sample[1].cells[min(1, sample[1].filled):], isMatrixCell); titles++ {
		above, sample = sample[0], sample[1:]
	}
	if len(sample) == 0 {
		return collect.ErrNoEdges
	}
	m := &matrixReader{}
	header, err := matrixHeader(t.Options.Header, sample)
	if err != nil {
		return err
	}
	if header != nil {
		above, sample = sample[0], sample[1:]
	}
	if err := m.layOut(t.Options, d, header, sample); err != nil {
		return err
	}
	c.Note("%s matrix, %s, %s", t.describe(d), map[bool]string{true: "named columns", false: "numbered columns"}[header != nil],
		[]string{"numbered rows", "named rows"}[m.first])
	c.NoteCount(titles, "title row")
	t.Skip(above.last, above.end)
	err = c.ParseText(t.Text, d, m.parseRow, func(b *collect.Batch) error {
		for i := range b.Edges.Top {
			b.Edges.Top[i] += int32(len(m.tops))
		}
		for _, name := range b.RowNames {
			if name == "" {
				name = strconv.Itoa(len(m.tops) + 1)
			}
			m.tops = append(m.tops, name)
		}
		return c.AddList(b.Edges, b.Read)
	})
	if err == nil {
		err = c.DeclareListed(m.tops, m.bottoms)
	}
	if err == nil {
		c.EditLast(func(g *bigraph.Graph) *bigraph.Graph {
			g = dropTotal(c, g, bigraph.Top, "a row of totals left out")
			return dropTotal(c, g, bigraph.Bottom, "a column of totals left out")
		})
	}
	return err
}

// dropTotal removes the last node of a side of the latest graph if it is named as a total is, and weighs as much as all the others.
func dropTotal(c *collect.Collector, g *bigraph.Graph, side bigraph.Side, note string) *bigraph.Graph {
	last := g.Names(side).Len() - 1
	if last < 2 || !slices.Contains([]string{"total", "totals", "grand total", "sum", "all"}, strings.ToLower(g.Names(side).Name(last))) {
		return g
	}
	nodes := [2][]int32{g.TopNodes(), g.Transpose().TopNodes()}
	nodes[side] = nodes[side][:last]
	others := g.Subgraph(nodes[bigraph.Top], nodes[bigraph.Bottom])
	if sum := others.TotalWeight(); math.Abs(g.TotalWeight()-2*sum) <= 1e-4*sum {
		c.Note("%s", note)
		return others
	}
	return g
}

// matrixHeader returns the first row if it names the columns, with a cell for each.
func matrixHeader(choice scan.Choice, sample rows) ([]string, error) {
	cells, below := sample[0].cells, sample[1:]
	if choice == scan.No || len(below) == 0 && choice == scan.Detect {
		return nil, nil
	}
	if width, _ := below.width(); width == len(cells)+1 && below[0].filled > len(cells) { // as R writes it
		return append([]string{""}, cells...), nil
	}
	rest := cells[1:max(1, sample[0].filled)]
	switch isText := !isMatrixCell(cells[0]); {
	case choice == scan.Yes, len(rest) > 0 && !all(rest, isMatrixCell):
		return cells, nil
	case !distinct(rest) || slices.Contains(rest, ""):
		return nil, nil
	case cells[0] == "", usualRole(cells[0]) != unknownRole, isText && all(below.column(0), cell.IsNumber):
		return cells, nil
	case len(rest) > 2 && all(rest, cell.IsInteger) && (isText && !slices.Contains(rest, "0") || countsUp(cells)):
		return nil, fault.Errorf("the first row may hold the names of the columns or weights: pass %v or %v",
			setting("Header", true), setting("Header", false))
	}
	return nil, nil
}

// layOut decides whether the rows have names, and names the columns.
func (m *matrixReader) layOut(options Options, d scan.Dialect, header []string, body rows) error {
	firsts := body.column(0)
	isBit := func(text string) bool { return text == "0" || text == "1" }
	switch {
	case slices.Equal(options.Columns, []string{"0"}):
	case slices.Equal(options.Columns, []string{"1"}), len(firsts) > 0 && !all(firsts, isMatrixCell):
		m.first = 1
	case options.Columns != nil:
		return fault.Errorf("for a matrix, %v is 1 if the first column names the rows, and 0 if not",
			setting("Columns", nil))
	case header != nil && (header[0] == "" || usualRole(header[0]) != unknownRole || slices.Contains(words(header[0]), "id")):
		m.first = 1
	case distinct(firsts) && len(firsts) == len(body) && all(firsts, cell.IsInteger) && !all(firsts, isBit) && (header != nil || len(firsts) > 3):
		return fault.Errorf("the first column may hold the names of the rows or weights: pass %v if names, and %v if weights",
			setting("Columns", []string{"1"}), setting("Columns", []string{"0"}))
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
	m.Notation = cell.NotationOf(options.Decimal, d.Delimiter, cells)
	return nil
}

// parseRow is the rowParser of a matrix. It counts the rows from the start of the batch.
func (m *matrixReader) parseRow(b *collect.Batch) error {
	s := &b.Scanner
	width := m.first + len(m.bottoms)
	fits := len(s.Fields) >= width && s.Filled <= width
	switch {
	case s.Marked && fits:
		return errMarked
	case s.Marked:
		b.Ignored++
		return nil
	case s.Err != nil:
		return s.Err
	case !fits:
		return s.WidthError(width)
	case m.first == 1 && len(s.Field(0)) == 0:
		return errEmptyName
	}
	before := len(b.Edges.Top)
	for bottom, field := range s.Fields[m.first:width] {
		text := s.Text[field.Lo:field.Hi]
		if len(text) == 1 && text[0] == '0' { // as most are
			continue
		}
		weight, err := matrixCell(text, m.Notation)
		if err != nil {
			b.Edges.Top, b.Edges.Bottom, b.Edges.Weights = b.Edges.Top[:before], b.Edges.Bottom[:before], b.Edges.Weights[:before]
			return fmt.Errorf("column %d: %w", m.first+bottom+1, err)
		}
		if weight > 0 {
			collect.AddEdge(&b.Edges, len(b.RowNames), bottom, weight)
		}
	}
	name := ""
	if m.first == 1 {
		name = string(s.Field(0))
	}
	b.RowNames = append(b.RowNames, name)
	return nil
}

// looksLikeMatrix reports whether the rows are more likely an incidence matrix than
// edges: all is numbers past a column of distinct names, and many are zero.
func (h heading) looksLikeMatrix(width int) bool {
	body := h.body
	if h.names == nil && len(body) > 2 && !cell.IsNumber(body[0].cells[0]) { // it may be a header of numbers
		body = body[1:]
	}
	if width < 3 || len(body) == 0 || namesBothSides(h.names) {
		return false
	}
	zeros := make([]int, width)
	for _, row := range body {
		for i, text := range row.cells[:min(width, len(row.cells))] {
			if weight, err := matrixCell([]byte(text), cell.Notation{Usual: '.'}); i > 0 && err != nil && !cell.IsNumber(text) || i > 1 && cell.LooksLikeTime(text) {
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
