// Package market reads and writes the MatrixMarket exchange format.
package market

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph"
)

// MatrixMarket has no place for names, so they are kept in comments with these prefixes.
const (
	rowComment    = "% row "
	columnComment = "% column "
)

type reader struct {
	options collect.Options

	dense, pattern, symmetric bool
	hasBanner                 bool
	unreadable                bool // the banner declares a kind of matrix that is not read
	rows, columns, entries    int
	rowNames, columnNames     []string

	// Guarded by the pipeline's turn.
	seen        int
	row, column int // of the next value of a dense matrix
}

// Read reads a matrix whose rows are the top nodes.
func Read(c *collect.Collector, t *scan.Text) error {
	r := &reader{options: c.Options}
	d := scan.Dialect{Delimiter: " ", Quotes: scan.No, Comments: scan.Yes}
	t.OnComment = r.readComment
	err := t.Each(c.Ctx, d, func(s *scan.Scanner) error {
		if first := s.Field(0); len(first) > 0 && scan.IsCommentMark(first[0]) { // an indented comment
			r.readComment([]byte(strings.Join(s.Strings(), " ")))
			return nil
		}
		return cmp.Or(r.readSize(s), scan.ErrStop)
	})
	if err != nil {
		return err
	}
	if !r.hasBanner {
		head, err := t.Head()
		if err != nil {
			return err
		}
		first := scan.Scanner{Dialect: d}
		first.Reset(head, true)
		r.pattern = first.Next() && len(first.Fields) == 2
		c.Note("no banner, so a general matrix of coordinates")
	}
	c.Note("MatrixMarket, top = rows, bottom = columns")
	err = c.ParseText(t, d, r.parseEntry, func(b *collect.Batch) error {
		if r.seen+b.Entries > r.entries {
			return r.surplusError(t, b)
		}
		r.seen += b.Entries
		if r.dense {
			r.placeValues(b)
		}
		if r.symmetric {
			mirror(&b.Edges)
		}
		return c.AddList(b.Edges, b.Read)
	})
	if err != nil {
		return err
	}
	if r.seen < r.entries {
		return fmt.Errorf("the file is cut off: it has %d of the %d entries that its header claims", r.seen, r.entries)
	}
	side := func(names []string, n int) (*bigraph.Names, error) {
		if len(names) == n {
			return collect.DistinctNames(c.Ctx, names)
		}
		return countedFromOne(n)
	}
	top, topErr := side(r.rowNames, r.rows)
	bottom, bottomErr := side(r.columnNames, r.columns)
	if err := cmp.Or(topErr, bottomErr); err != nil {
		return err
	}
	return c.Declare(top, bottom)
}

// surplusError locates the first surplus entry in a batch, whose lines the text has already counted.
func (r *reader) surplusError(t *scan.Text, b *collect.Batch) error {
	lines := b.Line
	b.Reset(b.Text[:b.End], b.Last)
	for range r.entries - r.seen + 1 {
		b.Next()
	}
	err := fmt.Errorf("there are more entries than the %d that the header claims", r.entries)
	return t.ErrorAt(b.RowLine-lines, err)
}

func countedFromOne(n int) (*bigraph.Names, error) {
	text, offsets := make([]byte, 0, n*len(strconv.Itoa(n))), make([]int64, n+1)
	for node := range n {
		text = strconv.AppendInt(text, int64(node+1), 10)
		offsets[node+1] = int64(len(text))
	}
	return rawgraph.PackedNames(string(text), offsets)
}

func (r *reader) readComment(comment []byte) {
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
	if addName(&r.rowNames, rowComment) || addName(&r.columnNames, columnComment) {
		return
	}
	if banner, found := strings.CutPrefix(strings.TrimLeft(strings.ToLower(line), "% "), "matrixmarket matrix"); found {
		r.readBanner(strings.Fields(banner))
	}
}

func (r *reader) readBanner(words []string) {
	words = append(words, "", "", "")
	layout, field, symmetry := words[0], words[1], words[2]
	r.dense, r.pattern, r.symmetric = layout == "array", field == "pattern", symmetry == "symmetric"
	readable := (layout == "coordinate" || r.dense && !r.pattern) &&
		slices.Contains([]string{"real", "double", "integer", "unsigned-integer", "pattern"}, field) &&
		(symmetry == "general" || r.symmetric)
	r.hasBanner, r.unreadable = true, !readable
}

func (r *reader) readSize(s *scan.Scanner) error {
	if r.unreadable {
		return errors.New("the banner above declares no general or symmetric matrix " +
			"of real, integer or pattern entries")
	}
	sizes := []*int{&r.rows, &r.columns, &r.entries}
	if r.dense {
		sizes = sizes[:2]
	}
	for i, size := range sizes {
		*size = s.Integer(i)
		switch {
		case *size >= 0 && len(s.Fields) == len(sizes):
		case r.hasBanner:
			return fmt.Errorf("the size of the matrix must be %d whole numbers", len(sizes))
		default:
			return fault.Errorf("the file has neither a MatrixMarket banner nor a size: pass %v if each row is an edge",
				fault.Setting{Option: "Format", Value: "edges"})
		}
	}
	if err := collect.CheckDeclared(r.rows, r.columns, r.entries); err != nil {
		return err
	}
	if r.symmetric && r.rows != r.columns {
		return errors.New("a symmetric matrix must be square")
	}
	if r.dense && r.symmetric {
		r.entries = r.rows * (r.rows + 1) / 2
	} else if r.dense {
		r.entries = r.rows * r.columns
	}
	return nil
}

// parseEntry is the RowParser. Until placeValues, the top node of a dense matrix's value is its place in the batch.
func (r *reader) parseEntry(b *collect.Batch) (err error) {
	row, column, width := b.Integer(0)-1, b.Integer(1)-1, 3
	switch {
	case r.dense:
		row, width = b.Entries, 1
	case r.pattern:
		width = 2
	}
	b.Entries++
	if len(b.Fields) != width {
		return b.WidthError(width)
	}
	if !r.dense && !r.holds(row, column) {
		return fmt.Errorf("the entry lies outside the matrix of %d × %d", r.rows, r.columns)
	}
	weight := float32(1)
	switch value := b.Field(width - 1); {
	case r.pattern:
	case bytes.EqualFold(value, []byte("nan")), string(value) == "NA":
		b.Missing++
		return nil
	case r.dense:
		weight, err = cell.Point.Weight(value)
		if err != nil || weight == 0 {
			return err
		}
	case r.options.Weights:
		if weight, err = cell.Point.Weight(value); err != nil {
			return r.options.AdviseOnWeight(err)
		}
	}
	collect.AddEdge(&b.Edges, row, column, weight)
	if !r.dense {
		r.parsePlain(b)
	}
	return nil
}

func (r *reader) holds(row, column int) bool {
	return uint(row) < uint(r.rows) && uint(column) < uint(r.columns)
}

// placeValues finds the row and column of each value of a dense matrix. The values
// come column by column, from the diagonal down if the matrix is symmetric.
func (r *reader) placeValues(b *collect.Batch) {
	edge := 0
	for entry := range b.Entries {
		if edge < len(b.Edges.Top) && int(b.Edges.Top[edge]) == entry {
			b.Edges.Top[edge], b.Edges.Bottom[edge] = int32(r.row), int32(r.column)
			edge++
		}
		r.row++
		if r.row == r.rows {
			r.row, r.column = 0, r.column+1
			if r.symmetric {
				r.row = r.column
			}
		}
	}
}

// mirror adds the transpose of each entry that is off the diagonal.
func mirror(edges *bigraph.EdgeList) {
	for i, row := range edges.Top {
		if column := edges.Bottom[i]; row != column {
			collect.AddEdge(edges, int(column), int(row), edges.Weights[i])
		}
	}
}
