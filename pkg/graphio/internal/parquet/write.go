package parquet

import (
	"fmt"
	"io"
	"sync"
	"unsafe"

	"github.com/parquet-go/parquet-go"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio/internal/encode"
)

const (
	// groupCells fills a row group: some tens of megabytes for each core to hold.
	groupCells = 1 << 21
	// maxDictionary is the most names that are stored as a dictionary. While that fits a core's own cache
	// it is as fast as plain text, and the file is smaller. At 500,000 names it takes twice as long.
	maxDictionary = 1 << 16
)

// An encoder makes a row group of each block, and takes the types of the columns from a first row.
type encoder struct {
	w       io.Writer
	columns []string
	names   []*bigraph.Names

	started sync.Once
	kinds   []encode.Kind
	writer  *parquet.GenericWriter[any]
}

// NewEncoder writes a table whose first columns hold nodes of the given names.
func NewEncoder(w io.Writer, columns []string, names []*bigraph.Names) encode.Encoder {
	return &encoder{w: w, columns: columns, names: names}
}

// An orderedGroup keeps its fields in order, where a parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

var types = [...]parquet.Node{
	encode.Text:    parquet.String(),
	encode.Node:    parquet.String(),
	encode.Int:     parquet.Int(64),
	encode.Float32: parquet.Leaf(parquet.FloatType),
	encode.Float64: parquet.Leaf(parquet.DoubleType),
}

func (e *encoder) start(row []encode.Cell) {
	e.started.Do(func() {
		var schema orderedGroup
		for i, name := range e.columns {
			node := types[row[i].Kind]
			if row[i].Kind == encode.Node && e.names[i].Len() <= maxDictionary {
				node = parquet.Encoded(node, &parquet.RLEDictionary)
			}
			e.kinds = append(e.kinds, row[i].Kind)
			schema.fields = append(schema.fields, parquet.Group{name: node}.Fields()...)
		}
		snappy := parquet.Compression(&parquet.Snappy)
		e.writer = parquet.NewGenericWriter[any](e.w, parquet.NewSchema("table", schema), snappy)
	})
}

func (e *encoder) BlockSize() int { return groupCells }

func (e *encoder) Worker() encode.BlockFunc {
	var group *parquet.ConcurrentRowGroupWriter
	return func(b *encode.Block) func() error {
		if group == nil {
			e.start(b.Cells)
			group = e.writer.BeginRowGroup()
		}
		err := e.fill(group, b)
		return func() error {
			if err == nil {
				_, err = group.Commit()
			}
			return err
		}
	}
}

func (e *encoder) fill(group *parquet.ConcurrentRowGroupWriter, b *encode.Block) error {
	values, width := make([]parquet.Value, 0, batchSize), len(e.columns)
	for column, writer := range group.ColumnWriters() {
		for i := column; i < len(b.Cells); i += width {
			if kind := b.Cells[i].Kind; kind != e.kinds[column] {
				return fmt.Errorf("column %q has cells of the types %v and %v",
					e.columns[column], types[e.kinds[column]].Type(), types[kind].Type())
			}
			values = append(values, e.value(b, b.Cells[i], column))
			if len(values) == batchSize || i+width >= len(b.Cells) {
				if _, err := writer.WriteRowValues(values); err != nil {
					return err
				}
				values = values[:0]
			}
		}
	}
	return group.Flush()
}

func (e *encoder) value(b *encode.Block, c encode.Cell, column int) parquet.Value {
	var text string
	switch c.Kind {
	case encode.Int:
		return parquet.Int64Value(int64(c.Value))
	case encode.Float32:
		return parquet.FloatValue(float32(c.Float()))
	case encode.Float64:
		return parquet.DoubleValue(c.Float())
	case encode.Node:
		text = e.names[column].Name(int(c.Value))
	case encode.Text:
		text = b.Texts[c.Value]
	}
	return parquet.ByteArrayValue(unsafe.Slice(unsafe.StringData(text), len(text)))
}

func (e *encoder) Finish() error {
	e.start(make([]encode.Cell, len(e.columns))) // With no row, every column is text.
	return e.writer.Close()
}
