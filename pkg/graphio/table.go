package graphio

import (
	"context"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// A Table takes rows a cell at a time, and streams them to a file:
//
//	err := t.Text(name).Int(degree).Float(score).End()
//
// Every row must have the same kinds of cell as the first.
type Table struct {
	ctx     context.Context
	columns int
	cells   int // in the row so far

	// Delimited text is gathered in a buffer.
	w         io.Writer
	delimiter byte
	buffer    []byte

	// Other formats take typed rows.
	sink rowSink
	row  []any
}

// A rowSink takes rows of string, int64, float32 and float64 values.
type rowSink interface {
	add(row []any) error
	finish() error
}

const flushSize = 1 << 18

// WriteTable writes a header of columns and then the rows that fill adds, as TSV,
// CSV, Parquet or XLSX.
func WriteTable(ctx context.Context, w io.Writer, format Format, columns []string, fill func(*Table) error) error {
	t := &Table{ctx: ctx, columns: len(columns), w: w, delimiter: '\t'}
	switch format {
	case CSV:
		t.delimiter = ','
		fallthrough
	case TSV:
		for _, column := range columns {
			t.Text(column)
		}
		if err := t.End(); err != nil {
			return err
		}
	case Parquet:
		t.sink = &parquetSink{w: w, columns: columns}
	case XLSX:
		sink, err := newWorkbookSink(w, columns)
		if err != nil {
			return err
		}
		defer func() { _ = sink.book.Close() }()
		t.sink = sink
	default:
		return format.cannotHold("a table", ".tsv, .csv, .parquet or .xlsx")
	}
	if err := fill(t); err != nil {
		return err
	}
	if t.sink != nil {
		return t.sink.finish()
	}
	return t.flush()
}

// Text adds a cell of text.
func (t *Table) Text(text string) *Table {
	if t.sink != nil {
		return t.typed(text)
	}
	return t.delimit(appendField(t.buffer, text, t.delimiter))
}

// Int adds an integer.
func (t *Table) Int(n int) *Table {
	if t.sink != nil {
		return t.typed(int64(n))
	}
	return t.delimit(strconv.AppendInt(t.buffer, int64(n), 10))
}

// Float adds a number, in the fewest digits that read back as the same float64.
func (t *Table) Float(x float64) *Table {
	if t.sink != nil {
		return t.typed(x)
	}
	return t.delimit(appendNumber(t.buffer, x, 64))
}

// Float32 adds a number, in the fewest digits that read back as the same float32.
func (t *Table) Float32(x float32) *Table {
	if t.sink != nil {
		return t.typed(x)
	}
	return t.delimit(appendNumber(t.buffer, float64(x), 32))
}

// End ends a row. It fails if the file cannot be written or the context is done.
func (t *Table) End() error {
	if t.cells != t.columns || t.cells == 0 {
		return fmt.Errorf("a row has %d cells for %d columns", t.cells, t.columns)
	}
	t.cells = 0
	if t.sink != nil {
		if err := t.ctx.Err(); err != nil {
			return err
		}
		return t.sink.add(t.row)
	}
	t.buffer[len(t.buffer)-1] = '\n'
	if len(t.buffer) < flushSize {
		return nil
	}
	return t.flush()
}

func (t *Table) typed(value any) *Table {
	t.row = append(t.row[:t.cells], value)
	t.cells++
	return t
}

func (t *Table) delimit(buffer []byte) *Table {
	t.buffer = append(buffer, t.delimiter)
	t.cells++
	return t
}

func (t *Table) flush() error {
	if err := t.ctx.Err(); err != nil {
		return err
	}
	_, err := t.w.Write(t.buffer)
	t.buffer = t.buffer[:0]
	return err
}

// namer returns a function that adds a node's name as a cell, having quoted each
// name only once.
func (t *Table) namer(names *bigraph.Names) func(node int) {
	if t.sink != nil {
		return func(node int) { t.Text(names.Name(node)) }
	}
	var fields []byte
	starts := make([]int, names.Len()+1)
	for node := range names.Len() {
		fields = appendField(fields, names.Name(node), t.delimiter)
		starts[node+1] = len(fields)
	}
	return func(node int) { t.delimit(append(t.buffer, fields[starts[node]:starts[node+1]]...)) }
}

func appendNumber(buffer []byte, x float64, bits int) []byte {
	if math.Abs(x) < 1e15 && x == math.Trunc(x) {
		return strconv.AppendInt(buffer, int64(x), 10)
	}
	return strconv.AppendFloat(buffer, x, 'g', -1, bits)
}

// appendField quotes text as RFC 4180 does, and also where it could pass for a
// comment. In CSV, which spreadsheets open, an apostrophe disarms a formula.
func appendField(buffer []byte, text string, delimiter byte) []byte {
	if delimiter == ',' && isFormula(text) {
		text = "'" + text
	}
	plain := text == "" || !isCommentMark(text[0])
	for i := 0; i < len(text) && plain; i++ {
		plain = text[i] >= ' ' && text[i] != '"' && text[i] != delimiter
	}
	if plain {
		return append(buffer, text...)
	}
	return append(append(append(buffer, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}

// isFormula reports whether a spreadsheet would compute text, but for any
// apostrophes in front. Counting those too lets a reader undo the guard exactly.
func isFormula(text string) bool {
	text = strings.TrimLeft(text, "' \t\r\n")
	if len(text) < 2 || !strings.ContainsAny(text[:1], "=+-@") {
		return false
	}
	return text[0] == '=' || text[0] == '@' || strings.Trim(text[1:], "0123456789.") != ""
}

func isCommentMark(c byte) bool { return c == '#' || c == '%' }
