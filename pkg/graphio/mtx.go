package graphio

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph"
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
	bannered                  bool
	rows, columns, entries    int
	rowNames, columnNames     []string

	// Guarded by the pipeline's turn.
	seen        int
	row, column int // of the next value of a dense matrix
}

func (c *collector) readMatrixMarket(t *text) error {
	m, d := &marketReader{weighted: c.options.needsWeights()}, dialect{delimiter: " ", quotes: No, comments: Yes}
	t.comment = m.readComment
	err := t.each(c.ctx, d, func(s *scanner) error { return cmp.Or(m.readSize(s), errEnough) })
	if err != nil {
		return err
	}
	c.note("MatrixMarket, top = rows, bottom = columns")
	err = c.parseText(t, d, m.parseEntry, func(b *batch) error {
		if m.seen += b.entries; m.seen > m.entries {
			return m.errSurplus(t, b)
		}
		m.place(b)
		return c.addList(b.edges, b.stored)
	})
	if err != nil {
		return err
	}
	if m.seen < m.entries {
		return fmt.Errorf("the file is cut off: it has %d of the %d entries that its header claims", m.seen, m.entries)
	}
	side := func(names []string, n int) (*bigraph.Names, error) {
		if len(names) == n {
			return distinctNames(c.ctx, names)
		}
		return countedFromOne(n)
	}
	top, topErr := side(m.rowNames, m.rows)
	bottom, bottomErr := side(m.columnNames, m.columns)
	if err := cmp.Or(topErr, bottomErr); err != nil {
		return err
	}
	return c.declare(top, bottom)
}

// errSurplus finds the first entry too many in the batch that has just been dealt with.
func (m *marketReader) errSurplus(t *text, b *batch) error {
	lines := b.line
	b.reset(b.text[:b.end], b.last)
	for range m.entries - (m.seen - b.entries) + 1 {
		b.next()
	}
	return t.at(&lineError{b.rowLine - lines, fmt.Errorf("there are more entries than the %d that the header claims", m.entries)})
}

func countedFromOne(n int) (*bigraph.Names, error) {
	text, offsets := make([]byte, 0, n*len(strconv.Itoa(n))), make([]int64, n+1)
	for node := range n {
		text = strconv.AppendInt(text, int64(node+1), 10)
		offsets[node+1] = int64(len(text))
	}
	return rawgraph.PackedNames(string(text), offsets)
}

func (m *marketReader) readComment(comment []byte) {
	line := string(comment)
	addName := func(names *[]string, prefix string) bool {
		quoted, found := strings.CutPrefix(line, prefix)
		if found {
			if name, err := strconv.Unquote(quoted); err == nil {
				*names = append(*names, name)
			}
		}
		return found
	}
	if addName(&m.rowNames, rowComment) || addName(&m.columnNames, columnComment) {
		return
	}
	if banner, found := strings.CutPrefix(strings.ToLower(line), "%%matrixmarket"); found {
		kind := append(strings.Fields(banner), "", "", "", "")
		m.dense, m.pattern, m.symmetric = kind[1] == "array", kind[2] == "pattern", kind[3] == "symmetric"
		m.bannered = kind[0] == "matrix" && (m.dense && !m.pattern || kind[1] == "coordinate") &&
			slices.Contains([]string{"real", "double", "integer", "unsigned-integer", "pattern"}, kind[2]) && (m.symmetric || kind[3] == "general")
	}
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
	if m.dense && m.symmetric {
		m.entries = m.rows * (m.rows + 1) / 2
	} else if m.dense {
		m.entries = m.rows * m.columns
	}
	return nil
}

// parseEntry is the rowParser. A value of a dense matrix has its place in the batch for its top node.
func (m *marketReader) parseEntry(b *batch) (err error) {
	row, column, width := b.integer(0)-1, b.integer(1)-1, 3
	switch {
	case m.dense:
		row, width = b.entries, 1
	case m.pattern:
		width = 2
	}
	if b.entries++; len(b.fields) != width {
		return errWidth(&b.scanner, width)
	}
	if !m.dense && !m.holds(row, column) {
		return fmt.Errorf("the entry lies outside the matrix of %d × %d", m.rows, m.columns)
	}
	weight := float32(1)
	if m.dense || m.weighted && !m.pattern {
		if weight, err = pointed.parseWeight(b.field(width - 1)); err != nil || m.dense && weight == 0 {
			return err
		}
	}
	if addEdge(&b.edges, row, column, weight); !m.dense {
		m.parsePlain(b)
	}
	return nil
}

func (m *marketReader) holds(row, column int) bool {
	return uint(row) < uint(m.rows) && uint(column) < uint(m.columns)
}

// parsePlain reads on for as long as the rows are sound, and have single spaces between short numbers.
func (m *marketReader) parsePlain(b *batch) {
	text, edges := b.text, b.edges
	for b.at < b.end {
		row, end := shortInteger(text, b.at)
		if text[end] != ' ' {
			break
		}
		column, end := shortInteger(text, end+1)
		weight, err := float32(1), error(nil)
		if start := end + 1; !m.pattern {
			if text[end] != ' ' {
				break
			}
			end = stop(text, start, ' '*ones)
			weight, err = pointed.parseWeight(text[start:end])
		}
		if err != nil || text[end] != '\n' && text[end] != '\r' || !m.holds(row-1, column-1) {
			break
		}
		if !m.weighted {
			weight = 1
		}
		edges.Top, edges.Bottom, edges.Weights = append(edges.Top, int32(row-1)), append(edges.Bottom, int32(column-1)), append(edges.Weights, weight)
		b.entries++
		b.endLine(end)
	}
	b.edges = edges
}

// shortInteger reads up to eight digits at once, by adding neighbors in pairs, fours and eights.
func shortInteger(text []byte, at int) (n, end int) {
	word := binary.LittleEndian.Uint64(text[at:]) ^ '0'*ones
	length := bits.TrailingZeros64((word+(0x80-10)*ones|word)&(ones<<7)) / 8
	word <<= 64 - 8*uint(length)
	word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
	word = (word*100 + word>>16) & 0x0000ffff0000ffff
	return int(uint32(word*10000 + word>>32)), at + length
}

// place finds the row and column of each value of a dense matrix, and mirrors a symmetric one.
func (m *marketReader) place(b *batch) {
	for entry, i := 0, 0; m.dense && entry < b.entries; entry++ { // column by column, from the diagonal down if symmetric
		if i < len(b.edges.Top) && int(b.edges.Top[i]) == entry {
			b.edges.Top[i], b.edges.Bottom[i] = int32(m.row), int32(m.column)
			i++
		}
		if m.row++; m.row == m.rows {
			if m.row, m.column = 0, m.column+1; m.symmetric {
				m.row = m.column
			}
		}
	}
	if !m.symmetric {
		return
	}
	for i, row := range b.edges.Top {
		if column := b.edges.Bottom[i]; row != column {
			addEdge(&b.edges, int(column), int(row), b.edges.Weights[i])
		}
	}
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
