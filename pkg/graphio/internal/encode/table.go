// Package encode streams the rows of a table to a file, and spells them as delimited text.
//
// Rows are gathered into blocks, which an [Encoder] turns into bytes on all cores and writes in order.
package encode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// BufferSize is the size of the buffer for writing a file a line at a time.
const BufferSize = 1 << 18

// Pairs streams the edges of a network: it calls emit on each once, and returns emit's first error.
type Pairs = func(emit func(source, target int, weight float64) error) error

// A Kind says what a cell's value is.
type Kind uint8

// The kinds of cell.
const (
	Text    Kind = iota // a place in the block's texts
	Node                // a node of the column's names
	Int                 // an int64
	Float32             // the bits of a float64 that a float32 holds
	Float64             // the bits of a float64
)

// A Cell is one value of a table.
type Cell struct {
	Kind  Kind
	Value uint64
}

// Number is a cell of the kind Float32 or Float64.
func Number(kind Kind, x float64) Cell { return Cell{kind, math.Float64bits(x)} }

// Float is the value of a cell of the kind Float32 or Float64.
func (c Cell) Float() float64 { return math.Float64frombits(c.Value) }

// A Block is whole rows of a table, one after another.
type Block struct {
	Cells []Cell
	Texts []string
}

// A BlockFunc does what it can for a block while others are being encoded, and
// returns what is left to do in turn.
type BlockFunc func(*Block) (write func() error)

// An Encoder turns blocks into one format.
type Encoder interface {
	// BlockSize is the number of cells that fill a block.
	BlockSize() int
	// Worker returns a function with scratch space of its own.
	Worker() BlockFunc
	// Finish writes what follows the last block.
	Finish() error
}

// A Table takes rows a cell at a time. Every row must have the same kinds of cell as the first.
type Table struct {
	ctx     context.Context
	encoder Encoder
	columns int

	block   Block
	rowEnd  int            // the number of cells once the current row is whole
	limit   int            // the number of cells at which the block must grow, or is full
	pending []pendingBlock // oldest first
	turn    chan error     // lets the next block write, or gives it the error of an earlier one
}

// A pendingBlock is on its way to the file.
type pendingBlock struct {
	Block
	encode  BlockFunc
	written chan error // gives the error of this block or an earlier one
}

// Rows encodes the rows that fill adds.
func Rows(ctx context.Context, e Encoder, columns int, fill func(*Table) error) error {
	t := &Table{ctx: ctx, encoder: e, columns: columns, rowEnd: columns, turn: make(chan error)}
	close(t.turn)
	err := fill(t)
	if err == nil && len(t.block.Cells) != t.rowEnd-columns {
		err = errors.New("the last row of a table was not ended")
	}
	if err == nil && len(t.block.Cells) > 0 {
		err = t.flush()
	}
	for _, p := range t.pending {
		err = cmp.Or(err, <-p.written)
	}
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	return e.Finish()
}

// Add adds a cell to the current row.
func (t *Table) Add(c Cell) *Table {
	t.block.Cells = append(t.block.Cells, c)
	return t
}

// Text adds a cell of text.
func (t *Table) Text(text string) *Table {
	t.block.Texts = append(t.block.Texts, text)
	return t.Add(Cell{Text, uint64(len(t.block.Texts) - 1)})
}

// Int adds an integer.
func (t *Table) Int(n int) *Table { return t.Add(Cell{Int, uint64(n)}) }

// Node adds a node of the names that the encoder has for the column.
func (t *Table) Node(node int) *Table { return t.Add(Cell{Node, uint64(node)}) }

// End ends a row. It fails if the file cannot be written or the context is done.
func (t *Table) End() error {
	if len(t.block.Cells) != t.rowEnd || t.rowEnd >= t.limit {
		return t.endAtLimit()
	}
	t.rowEnd += t.columns
	return nil
}

// A block starts at firstCells and grows blockGrowth-fold, so that it is full size in two
// or three steps, where append would copy it several times over.
const (
	firstCells  = 4096
	blockGrowth = 24
)

func (t *Table) endAtLimit() error {
	cells, size := t.block.Cells, t.encoder.BlockSize()
	if len(cells) != t.rowEnd || t.columns == 0 {
		return fmt.Errorf("a row has %d cells for %d columns", len(cells)-t.rowEnd+t.columns, t.columns)
	}
	t.rowEnd += t.columns
	if len(cells) >= size {
		t.limit = 0
		return t.flush()
	}
	t.limit = min(blockGrowth*len(cells)+firstCells, size)
	if cap(cells) < t.limit+t.columns {
		t.block.Cells = append(memory.Make[Cell](t.limit + t.columns)[:0], cells...)
	}
	return nil
}

// maxPending is enough blocks to keep the writing busy.
const maxPending = 8

// flush sends the block on its way, and takes over the arrays of one that has been written.
func (t *Table) flush() error {
	var p pendingBlock
	if len(t.pending) <= min(parallel.Workers(), maxPending) {
		p = pendingBlock{encode: t.encoder.Worker(), written: make(chan error, 1)}
	} else {
		p, t.pending = t.pending[0], t.pending[1:]
		if err := <-p.written; err != nil {
			return err
		}
	}
	p.Block, t.block = t.block, Block{p.Cells[:0], p.Texts[:0]}
	t.rowEnd = t.columns
	t.pending = append(t.pending, p)
	previous, own := t.turn, make(chan error, 1)
	t.turn = own
	go func() {
		write := p.encode(&p.Block)
		err := cmp.Or(<-previous, t.ctx.Err())
		if err == nil {
			err = write()
		}
		own <- err
		p.written <- err
	}()
	return nil
}
