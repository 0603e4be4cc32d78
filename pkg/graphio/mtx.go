package graphio

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// MatrixMarket has no place for names, so they travel in comments that start so.
const (
	rowComment    = "% row "
	columnComment = "% column "
)

// A marketReader reads the MatrixMarket exchange format.
type marketReader struct {
	dense, pattern, symmetric bool
	weighted                  bool // the values of listed entries are wanted
	bannered, sized           bool
	rows, columns             int
	entries, seen             int
	row, column               int // of the next value of a dense matrix
	rowNames, columnNames     []string
	edges                     bigraph.EdgeList
}

func (c *collector) readMatrixMarket(t *text) error {
	m := &marketReader{weighted: c.options.needsWeights()}
	t.comment = m.readComment
	err := t.each(c.ctx, dialect{" ", No, Yes}, func(s *scanner) error {
		if !m.sized {
			return m.readSize(s)
		}
		if m.seen++; m.seen > m.entries {
			return fmt.Errorf("there are more entries than the %d that the header claims", m.entries)
		}
		return c.tolerate(m.readEntry(s))
	})
	if err != nil {
		return err
	}
	if m.seen < m.entries {
		return fmt.Errorf("the file is cut off: it has %d of the %d entries that its header claims", m.seen, m.entries)
	}
	c.note("MatrixMarket, top = rows, bottom = columns")
	side := func(names []string, n int) declared {
		if len(names) == n {
			return listed(names)
		}
		return numberedFrom(1, n)
	}
	return c.addDeclared(side(m.rowNames, m.rows), side(m.columnNames, m.columns), m.edges)
}

func (m *marketReader) readComment(comment []byte) {
	line := string(comment)
	if banner, found := strings.CutPrefix(strings.ToLower(line), "%%matrixmarket"); found && !m.sized {
		kind := append(strings.Fields(banner), "", "", "", "")
		m.dense, m.pattern, m.symmetric = kind[1] == "array", kind[2] == "pattern", kind[3] == "symmetric"
		m.bannered = kind[0] == "matrix" && (m.dense && !m.pattern || kind[1] == "coordinate") &&
			slices.Contains([]string{"real", "double", "integer", "unsigned-integer", "pattern"}, kind[2]) && (m.symmetric || kind[3] == "general")
	}
	addName := func(names []string, prefix string) []string {
		if quoted, found := strings.CutPrefix(line, prefix); found {
			if name, err := strconv.Unquote(quoted); err == nil {
				return append(names, name)
			}
		}
		return names
	}
	m.rowNames, m.columnNames = addName(m.rowNames, rowComment), addName(m.columnNames, columnComment)
}

func (m *marketReader) readSize(s *scanner) error {
	if !m.bannered {
		return errors.New("no %%MatrixMarket line above declares a general or symmetric matrix of real, integer or pattern entries")
	}
	sizes := []*int{&m.rows, &m.columns, &m.entries}
	if m.dense {
		sizes = sizes[:2]
	}
	for i, size := range sizes {
		if *size = s.integer(i); *size < 0 || len(s.fields) != len(sizes) {
			return fmt.Errorf("the size of the matrix must be %d whole numbers", len(sizes))
		}
	}
	if err := checkDeclared(m.rows, m.columns, m.entries); err != nil {
		return err
	}
	if m.symmetric && m.rows != m.columns {
		return errors.New("a symmetric matrix must be square")
	}
	if m.sized = true; m.dense && m.symmetric {
		m.entries = m.rows * (m.rows + 1) / 2
	} else if m.dense {
		m.entries = m.rows * m.columns
	}
	return nil
}

func (m *marketReader) readEntry(s *scanner) (err error) {
	row, column, width := s.integer(0)-1, s.integer(1)-1, 3
	switch {
	case m.dense: // column by column, from the diagonal down if symmetric
		row, column, width = m.row, m.column, 1
		if m.row++; m.row == m.rows {
			if m.row, m.column = 0, m.column+1; m.symmetric {
				m.row = m.column
			}
		}
	case m.pattern:
		width = 2
	}
	if len(s.fields) != width {
		return errWidth(s, width)
	}
	if row < 0 || row >= m.rows || column < 0 || column >= m.columns {
		return fmt.Errorf("the entry lies outside the matrix of %d × %d", m.rows, m.columns)
	}
	weight := float32(1)
	if m.dense || m.weighted && !m.pattern {
		if weight, err = (notation{mark: '.'}).parseWeight(s.field(width - 1)); err != nil || m.dense && weight == 0 {
			return err
		}
	}
	if addEdge(&m.edges, row, column, weight); m.symmetric && row != column {
		addEdge(&m.edges, column, row, weight)
	}
	return nil
}

// writeMatrixMarket writes the entries that pairs yields. With one side, the
// matrix is symmetric and its lower triangle is written.
func writeMatrixMarket(ctx context.Context, w io.Writer, sides []*bigraph.Names, entries int, weights cellKind, pairs Pairs) error {
	head, symmetry := bufio.NewWriterSize(w, writeBuffer), "general"
	rows, columns, symmetric := sides[0], sides[len(sides)-1], len(sides) == 1
	if symmetric {
		symmetry = "symmetric"
	}
	_, _ = fmt.Fprintln(head, "%%MatrixMarket matrix coordinate real", symmetry)
	for i, names := range []*bigraph.Names{rows, columns} {
		for node := 0; node < names.Len() && ctx.Err() == nil; node++ {
			line := append(head.AvailableBuffer(), []string{rowComment, columnComment}[i]...)
			if name := names.Name(node); isBare(name, '\\') && utf8.ValidString(name) {
				line = append(append(append(line, '"'), name...), '"')
			} else {
				line = strconv.AppendQuote(line, name)
			}
			_, _ = head.Write(append(line, '\n'))
		}
	}
	if err := head.Flush(); err != nil {
		return err
	}
	return writeSpaced(ctx, w, fmt.Appendln(nil, rows.Len(), columns.Len(), entries), 3, func(t *Table) error {
		return pairs(func(row, column int, weight float64) error {
			if symmetric && row < column {
				row, column = column, row
			}
			return t.Int(row+1).Int(column+1).add(weights, math.Float64bits(weight)).End()
		})
	})
}
