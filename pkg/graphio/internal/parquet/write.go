package parquet

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio/internal/encode"
)

// magic starts and ends a Parquet file.
const magic = "PAR1"

// groupCells fills a row group: some tens of megabytes for each core to hold.
const groupCells = 1 << 21

// An encoder makes a row group of each block, and takes the types of the columns from the first row.
//
// It lays out the pages itself. parquet-go's writer looks up every name in its dictionary, where the
// node's number already says which it is, and so falls behind pyarrow.
type encoder struct {
	w       io.Writer
	columns []string
	names   []*bigraph.Names
	size    int64 // written so far
	footer  format.FileMetaData
}

var types = [...]format.Type{
	encode.Text:    format.ByteArray,
	encode.Node:    format.ByteArray,
	encode.Int:     format.Int64,
	encode.Float32: format.Float,
	encode.Float64: format.Double,
}

// NewEncoder writes a table whose first columns hold nodes of the given names.
func NewEncoder(w io.Writer, columns []string, names []*bigraph.Names) encode.Encoder {
	return &encoder{w: w, columns: columns, names: names}
}

func (e *encoder) BlockSize() int { return groupCells }

func (e *encoder) Worker() encode.BlockFunc {
	p := &pages{encoder: e}
	return func(b *encode.Block) func() error {
		p.chunks, p.bytes = nil, p.bytes[:0]
		for column := range e.columns {
			p.addColumn(b, column)
		}
		return func() error { return e.writeGroup(p) }
	}
}

// writeGroup appends a row group to the file, and moves its offsets to their places there.
func (e *encoder) writeGroup(p *pages) error {
	if err := cmp.Or(p.err, e.start()); err != nil {
		return err
	}
	group := format.RowGroup{
		Columns:             p.chunks,
		NumRows:             p.chunks[0].MetaData.NumValues,
		FileOffset:          e.size,
		TotalCompressedSize: int64(len(p.bytes)),
	}
	for column := range p.chunks {
		chunk := &p.chunks[column].MetaData
		if first := e.typeOf(column); len(e.footer.RowGroups) > 0 && chunk.Type != first {
			return e.mixedError(column, first, chunk.Type)
		}
		chunk.DataPageOffset += e.size
		if column < len(e.names) {
			chunk.DictionaryPageOffset += e.size
		}
		group.TotalByteSize += chunk.TotalUncompressedSize
	}
	e.footer.RowGroups = append(e.footer.RowGroups, group)
	e.footer.NumRows += group.NumRows
	return e.put(p.bytes)
}

func (e *encoder) mixedError(column int, first, other format.Type) error {
	return fmt.Errorf("column %q has cells of the types %v and %v", e.columns[column], first, other)
}

// typeOf is the type of a column. With no row, it is text.
func (e *encoder) typeOf(column int) format.Type {
	if len(e.footer.RowGroups) == 0 {
		return format.ByteArray
	}
	return e.footer.RowGroups[0].Columns[column].MetaData.Type
}

func (e *encoder) start() error {
	if e.size > 0 {
		return nil
	}
	return e.put([]byte(magic))
}

func (e *encoder) put(bytes []byte) error {
	e.size += int64(len(bytes))
	_, err := e.w.Write(bytes)
	return err
}

func (e *encoder) Finish() error {
	e.footer.Version, e.footer.CreatedBy = 2, "twomode"
	e.footer.Schema = []format.SchemaElement{{Name: "table", NumChildren: thrift.New(int32(len(e.columns)))}}
	for column, name := range e.columns {
		element := format.SchemaElement{
			Name: name, Type: thrift.New(e.typeOf(column)), RepetitionType: thrift.New(format.Required),
		}
		if e.typeOf(column) == format.ByteArray {
			element.ConvertedType, element.LogicalType.Value = thrift.New(deprecated.UTF8), &format.StringType{}
		}
		e.footer.Schema = append(e.footer.Schema, element)
	}
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &e.footer)
	if err := cmp.Or(err, e.start()); err != nil {
		return err
	}
	return e.put(append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), magic...))
}
