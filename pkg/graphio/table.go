package graphio

import (
	"context"
	"io"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio/internal/encode"
	"github.com/twomode-go/twomode/pkg/graphio/internal/parquet"
	"github.com/twomode-go/twomode/pkg/graphio/internal/xlsx"
)

// A Table takes rows a cell at a time, and streams them to a file:
//
//	err := t.Text(name).Int(degree).Float(score).End()
//
// Every row must have the same kinds of cell as the first. Blocks of rows are
// encoded on all cores, and written in order.
type Table struct{ rows *encode.Table }

// Text adds a cell of text.
func (t *Table) Text(text string) *Table {
	t.rows.Text(text)
	return t
}

// Int adds an integer.
func (t *Table) Int(n int) *Table {
	t.rows.Int(n)
	return t
}

// Float adds a number, in the fewest digits that read back as the same float64.
func (t *Table) Float(x float64) *Table {
	t.rows.Add(encode.Number(encode.Float64, x))
	return t
}

// Float32 adds a number, in the fewest digits that read back as the same float32.
func (t *Table) Float32(x float32) *Table {
	t.rows.Add(encode.Number(encode.Float32, float64(x)))
	return t
}

// End ends a row. It fails if the file cannot be written or the context is done.
func (t *Table) End() error { return t.rows.End() }

// WriteTable writes a header of columns and then the rows that fill adds, as TSV,
// CSV, Parquet or XLSX.
//
// In CSV, which spreadsheets open, text that one would compute gains a leading apostrophe. Every
// writer of this package tells w of the first such text, if w has the method Escaped(text string).
func WriteTable(ctx context.Context, w io.Writer, format Format, columns []string, fill func(*Table) error) error {
	return writeTable(ctx, w, format, columns, nil, func(rows *encode.Table) error { return fill(&Table{rows}) })
}

// writeTable is WriteTable for rows that start with a node of each of the names.
func writeTable(
	ctx context.Context, w io.Writer, format Format, columns []string, names []*bigraph.Names,
	fill func(*encode.Table) error,
) error {
	var encoder encode.Encoder
	switch format {
	case TSV:
		encoder = encode.Delimited(w, '\t', columns, names)
	case CSV:
		encoder = encode.Delimited(w, ',', columns, names)
	case Parquet:
		encoder = parquet.NewEncoder(w, columns, names)
	case XLSX:
		book, err := xlsx.NewEncoder(w, columns, names)
		if err != nil {
			return err
		}
		defer book.Close()
		encoder = book
	default:
		return format.cannotHold("a table", ".tsv, .csv, .parquet or .xlsx")
	}
	return encode.Rows(ctx, encoder, len(columns), fill)
}
