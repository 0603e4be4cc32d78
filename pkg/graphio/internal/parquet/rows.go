package parquet

import (
	"bytes"
	"cmp"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/twomode-go/twomode/pkg/graphio/internal/encode"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/graphio/internal/source"
)

// unread stands in a column that is not used, so that a row is empty only if the file has no other column.
var unread = chunk{constant: "-", toText: formatPlain}

// Rows returns the rows as TSV, from a row group on, with only the given columns read. For
// nil it gives a preview: every column, with what cannot be read left out and long values cut.
func (t *Table) Rows(from int, columns []int) *scan.Text {
	before := 0
	for _, g := range t.groups[:from] {
		before += g.rows
	}
	return scan.NewRows(t.source.Pipe(func(w io.Writer) error {
		for _, g := range t.groups[from:] {
			cursors := make([]cursor, len(t.names))
			for i, name := range t.names {
				cursors[i].chunk = unread
				if columns == nil || slices.Contains(columns, i) {
					cursors[i].chunk = g.chunks[name]
				}
			}
			if err := writeRows(w, cursors, g.rows, columns == nil); err != nil {
				return err
			}
		}
		return nil
	}), before)
}

// A cursor reads the values of a chunk in order.
type cursor struct {
	chunk
	reader         parquet.ColumnChunkValueReader
	unread, values []parquet.Value
}

// appendNext formats the next value at once, since it lasts only as long as its page. A null is empty.
func (c *cursor) appendNext(text []byte) (_ []byte, err error) {
	if c.ColumnChunk == nil {
		return append(text, c.constant...), nil
	}
	defer source.RefusePanic(&err)
	if c.reader == nil {
		c.reader, c.values = parquet.NewColumnChunkValueReader(c.ColumnChunk), make([]parquet.Value, batchSize)
	}
	if len(c.unread) == 0 {
		n, err := c.reader.ReadValues(c.values)
		if n == 0 {
			return nil, missingRows(cmp.Or(err, io.ErrNoProgress))
		}
		c.unread = c.values[:n]
	}
	value := c.unread[0]
	c.unread = c.unread[1:]
	if value.IsNull() {
		return text, nil
	}
	return c.toText(text, value), nil
}

const (
	previewBytes = 1 << 10 // of a value: enough to tell a list of names
	writeBytes   = 1 << 15 // are passed on at a time
)

// previewOf cuts a value short, and drops its zero bytes and what is not UTF-8.
func previewOf(value []byte) []byte {
	value = value[:min(len(value), previewBytes)]
	return bytes.ToValidUTF8(bytes.ReplaceAll(value, []byte{0}, nil), nil)
}

func writeRows(w io.Writer, cursors []cursor, rows int, preview bool) error {
	defer func() {
		for _, c := range cursors {
			if c.reader != nil {
				_ = c.reader.Close()
			}
		}
	}()
	var text, value []byte
	for left := rows; left > 0; left-- {
		for i := range cursors {
			c := &cursors[i]
			value = value[:0]
			if c.err == nil {
				value, c.err = c.appendNext(value)
			}
			if preview {
				value = previewOf(value)
			} else if c.err != nil {
				return c.err
			}
			text = append(encode.AppendField(text, string(value), '\t'), '\t')
		}
		text = encode.EndRow(text)
		if len(text) >= writeBytes || left == 1 {
			if _, err := w.Write(text); err != nil {
				return err
			}
			text = text[:0]
		}
	}
	return nil
}
