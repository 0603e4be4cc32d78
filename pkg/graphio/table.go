package graphio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A Table takes rows a cell at a time, and streams them to a file:
//
//	err := t.Text(name).Int(degree).Float(score).End()
//
// Every row must have the same kinds of cell as the first. Blocks of rows are
// encoded on all cores, and written in order.
type Table struct {
	ctx     context.Context
	encoder encoder
	columns int
	rowEnd  int // the number of cells once the current row is whole
	limit   int // the number of cells at which the block must grow, or is full
	size    int // the number of cells at which a block is full

	block
	pending []pendingBlock // oldest first
	turn    chan error     // gives the same as the newest one's written, to the block after it
}

// A block is whole rows of a table.
type block struct {
	cells []cell
	texts []string
}

type cell struct {
	kind  cellKind
	value uint64
}

// A cellKind says what a cell's value is.
type cellKind uint8

const (
	textCell    cellKind = iota // a place in the block's texts
	nodeCell                    // a node of the column's names
	intCell                     // an int64
	float32Cell                 // the bits of a float64 that a float32 holds
	float64Cell
)

func (c cell) float() float64 { return math.Float64frombits(c.value) }

// An encoder turns blocks into one format.
type encoder interface {
	// worker returns a function that does what it can for a block while others are being
	// encoded, and returns what is left to do in turn. Each has its own scratch space.
	worker() func(*block) (write func() error)
	finish() error
}

// A pendingBlock is on its way to the file.
type pendingBlock struct {
	block
	encode  func(*block) func() error
	written chan error // gives the error of this block or an earlier one
}

// WriteTable writes a header of columns and then the rows that fill adds, as TSV,
// CSV, Parquet or XLSX.
func WriteTable(ctx context.Context, w io.Writer, format Format, columns []string, fill func(*Table) error) error {
	return writeTable(ctx, w, format, columns, nil, fill)
}

// writeTable is WriteTable for rows that start with a node of each of the names.
func writeTable(ctx context.Context, w io.Writer, format Format, columns []string, names []*bigraph.Names, fill func(*Table) error) error {
	switch format {
	case TSV, CSV:
		delimiter := map[Format]byte{TSV: '\t', CSV: ','}[format]
		var header []byte
		for _, column := range columns {
			header = append(appendField(header, column, delimiter), delimiter)
		}
		return encodeRows(ctx, newTextEncoder(w, endRow(header), delimiter, len(columns), names), len(columns), textBlock, fill)
	case Parquet:
		return encodeRows(ctx, &parquetEncoder{w: w, columns: columns, names: names}, len(columns), parquetBlock, fill)
	case XLSX:
		book, err := newWorkbookEncoder(w, columns, names)
		if err != nil {
			return err
		}
		defer func() { _ = book.Close() }()
		return encodeRows(ctx, book, len(columns), textBlock, fill)
	}
	return format.cannotHold("a table", ".tsv, .csv, .parquet or .xlsx")
}

// writeSpaced writes a head, and then rows of cells between spaces.
func writeSpaced(ctx context.Context, w io.Writer, head []byte, columns int, fill func(*Table) error) error {
	return encodeRows(ctx, newTextEncoder(w, head, ' ', columns, nil), columns, textBlock, fill)
}

func encodeRows(ctx context.Context, e encoder, columns, size int, fill func(*Table) error) error {
	t := &Table{ctx: ctx, encoder: e, columns: columns, rowEnd: columns, size: size, turn: make(chan error)}
	close(t.turn)
	err := fill(t)
	if err == nil && len(t.cells) != t.rowEnd-columns {
		err = errors.New("the last row of a table was not ended")
	}
	if err == nil && len(t.cells) > 0 {
		err = t.flush()
	}
	for _, p := range t.pending {
		err = cmp.Or(err, <-p.written)
	}
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	return e.finish()
}

// Text adds a cell of text.
func (t *Table) Text(text string) *Table {
	t.texts = append(t.texts, text)
	return t.add(textCell, uint64(len(t.texts)-1))
}

// Int adds an integer.
func (t *Table) Int(n int) *Table { return t.add(intCell, uint64(n)) }

// Float adds a number, in the fewest digits that read back as the same float64.
func (t *Table) Float(x float64) *Table { return t.add(float64Cell, math.Float64bits(x)) }

// Float32 adds a number, in the fewest digits that read back as the same float32.
func (t *Table) Float32(x float32) *Table { return t.add(float32Cell, math.Float64bits(float64(x))) }

func (t *Table) node(node int) *Table { return t.add(nodeCell, uint64(node)) }

func (t *Table) add(kind cellKind, value uint64) *Table {
	t.cells = append(t.cells, cell{kind, value})
	return t
}

// End ends a row. It fails if the file cannot be written or the context is done.
func (t *Table) End() error {
	if len(t.cells) != t.rowEnd || t.rowEnd >= t.limit {
		return t.endAtLimit()
	}
	t.rowEnd += t.columns
	return nil
}

func (t *Table) endAtLimit() error {
	if len(t.cells) != t.rowEnd || t.columns == 0 {
		return fmt.Errorf("a row has %d cells for %d columns", len(t.cells)-t.rowEnd+t.columns, t.columns)
	}
	if t.rowEnd += t.columns; len(t.cells) >= t.size {
		t.limit = 0
		return t.flush()
	}
	// A few large steps, where append would copy a block several times over.
	if t.limit = min(24*len(t.cells)+4096, t.size); cap(t.cells) < t.limit+t.columns {
		t.cells = append(memory.Make[cell](t.limit + t.columns)[:0], t.cells...)
	}
	return nil
}

// maxPending is enough blocks to keep the writing busy.
const maxPending = 8

// flush sends the block on its way, and takes over the arrays of one that has been written.
func (t *Table) flush() error {
	var p pendingBlock
	if len(t.pending) <= min(parallel.Workers(), maxPending) {
		p = pendingBlock{encode: t.encoder.worker(), written: make(chan error, 1)}
	} else {
		p, t.pending = t.pending[0], t.pending[1:]
		if err := <-p.written; err != nil {
			return err
		}
	}
	p.block, t.block, t.rowEnd = t.block, block{p.cells[:0], p.texts[:0]}, t.columns
	previous, own := t.turn, make(chan error, 1)
	t.turn, t.pending = own, append(t.pending, p)
	go func() {
		write := p.encode(&p.block)
		err := cmp.Or(<-previous, t.ctx.Err())
		if err == nil {
			err = write()
		}
		own <- err
		p.written <- err
	}()
	return nil
}
