package graphio

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"slices"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

const (
	parquetMagic = "PAR1"
	parquetBlock = 1 << 21 // cells in a row group
	pageRows     = 1 << 15
)

// A parquetEncoder makes a row group of each block, and takes the types of the columns from the
// first row. It lays out the pages itself, since parquet-go's writer would look up every name
// in its dictionary, where the node's number already says which it is.
type parquetEncoder struct {
	w       io.Writer
	columns []string
	names   []*bigraph.Names
	size    int64 // written so far
	footer  format.FileMetaData
}

var parquetTypes = [...]format.Type{
	textCell: format.ByteArray, nodeCell: format.ByteArray, intCell: format.Int64, float32Cell: format.Float, float64Cell: format.Double,
}

// A rowGroup is a block's pages, with their offsets counted from its own start.
type rowGroup struct {
	*parquetEncoder
	chunks []format.ColumnChunk
	bytes  []byte
	err    error

	// Scratch.
	plain, packed []byte
	entries       []int32 // 1 + each node's place in the dictionary, or 0
	nodes, picks  []int32
}

func (e *parquetEncoder) worker() func(*block) func() error {
	g := &rowGroup{parquetEncoder: e}
	return func(b *block) func() error {
		g.chunks, g.bytes = nil, g.bytes[:0]
		for column := range e.columns {
			g.addColumn(b, column)
		}
		return g.write
	}
}

func (g *rowGroup) addColumn(b *block, column int) {
	kind, width, start := b.cells[column].kind, len(g.columns), len(g.bytes)
	g.chunks = append(g.chunks, format.ColumnChunk{MetaData: format.ColumnMetaData{
		Type: parquetTypes[kind], Encoding: []format.Encoding{format.Plain}, PathInSchema: []string{g.columns[column]},
		Codec: format.Snappy, NumValues: int64(len(b.cells) / width), DataPageOffset: int64(start),
	}})
	if kind == nodeCell {
		g.addNames(b.cells[column:], g.names[column])
		return
	}
	for page := range slices.Chunk(b.cells, pageRows*width) {
		plain := g.plain[:0]
		for i := column; i < len(page); i += width {
			switch c := page[i]; {
			case c.kind != kind:
				g.err = g.errMixed(column, parquetTypes[kind], parquetTypes[c.kind])
				return
			case kind == textCell:
				plain = appendByteArray(plain, b.texts[c.value])
			case kind == float32Cell:
				plain = binary.LittleEndian.AppendUint32(plain, math.Float32bits(float32(c.float())))
			default:
				plain = binary.LittleEndian.AppendUint64(plain, c.value)
			}
		}
		g.plain = plain
		g.addPage(dataPage(len(page)/width, format.Plain))
	}
}

func (e *parquetEncoder) errMixed(column int, first, other format.Type) error {
	return fmt.Errorf("column %q has cells of the types %v and %v", e.columns[column], first, other)
}

func appendByteArray(plain []byte, text string) []byte {
	return append(binary.LittleEndian.AppendUint32(plain, uint32(len(text))), text...)
}

// addNames adds the column that cells start with, as a dictionary of the names that it uses and their places in that.
func (g *rowGroup) addNames(cells []cell, names *bigraph.Names) {
	if len(g.entries) < names.Len() {
		g.entries = make([]int32, names.Len())
	}
	entries, nodes, picks := g.entries, g.nodes[:0], slices.Grow(g.picks[:0], len(cells)/len(g.columns)+1)
	for i := 0; i < len(cells); i += len(g.columns) {
		node := cells[i].value
		if entries[node] == 0 {
			nodes = append(nodes, int32(node))
			entries[node] = int32(len(nodes))
		}
		picks = append(picks, entries[node]-1)
	}
	size := 0
	for _, node := range nodes {
		size, entries[node] = size+4+len(names.Name(int(node))), 0
	}
	g.nodes, g.picks, g.plain = nodes, picks, slices.Grow(g.plain[:0], size)
	for _, node := range nodes {
		g.plain = appendByteArray(g.plain, names.Name(int(node)))
	}
	g.addPage(format.PageHeader{Type: format.DictionaryPage, DictionaryPageHeader: thrift.New(format.DictionaryPageHeader{NumValues: int32(len(nodes))})})
	chunk := &g.chunks[len(g.chunks)-1].MetaData
	chunk.DictionaryPageOffset, chunk.DataPageOffset = chunk.DataPageOffset, int64(len(g.bytes))
	chunk.Encoding = append(chunk.Encoding, format.RLEDictionary)
	for page := range slices.Chunk(picks, pageRows) {
		var err error
		g.plain, err = parquet.RLEDictionary.EncodeInt32(g.plain, page)
		g.err = cmp.Or(g.err, err)
		g.addPage(dataPage(len(page), format.RLEDictionary))
	}
}

func dataPage(rows int, encoding format.Encoding) format.PageHeader {
	return format.PageHeader{Type: format.DataPage, DataPageHeader: thrift.New(format.DataPageHeader{
		NumValues: int32(rows), Encoding: encoding, DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
	})}
}

// addPage compresses g.plain as a page of the last column.
func (g *rowGroup) addPage(header format.PageHeader) {
	if len(g.plain) > math.MaxInt32/2 {
		g.err = errors.New("the names are too long for Parquet's pages: write .tsv")
		return
	}
	g.packed = s2.EncodeSnappy(g.packed[:cap(g.packed)], g.plain)
	header.UncompressedPageSize, header.CompressedPageSize, header.CRC = int32(len(g.plain)), int32(len(g.packed)), int32(crc32.ChecksumIEEE(g.packed))
	encoded, err := thrift.Marshal(new(thrift.CompactProtocol), &header)
	g.bytes, g.err = append(append(g.bytes, encoded...), g.packed...), cmp.Or(g.err, err)
	chunk := &g.chunks[len(g.chunks)-1].MetaData
	chunk.TotalUncompressedSize += int64(len(encoded) + len(g.plain))
	chunk.TotalCompressedSize += int64(len(encoded) + len(g.packed))
}

func (g *rowGroup) write() error {
	if err := cmp.Or(g.err, g.start()); err != nil {
		return err
	}
	group := format.RowGroup{Columns: g.chunks, NumRows: g.chunks[0].MetaData.NumValues, FileOffset: g.size, TotalCompressedSize: int64(len(g.bytes))}
	g.footer.RowGroups, g.footer.NumRows = append(g.footer.RowGroups, group), g.footer.NumRows+group.NumRows
	for column := range g.chunks {
		chunk := &g.chunks[column].MetaData
		if first := g.typeOf(column); chunk.Type != first {
			return g.errMixed(column, first, chunk.Type)
		}
		if chunk.DataPageOffset += g.size; column < len(g.names) {
			chunk.DictionaryPageOffset += g.size
		}
		g.footer.RowGroups[len(g.footer.RowGroups)-1].TotalByteSize += chunk.TotalUncompressedSize
	}
	return g.put(g.bytes)
}

func (e *parquetEncoder) typeOf(column int) format.Type {
	if len(e.footer.RowGroups) == 0 {
		return format.ByteArray
	}
	return e.footer.RowGroups[0].Columns[column].MetaData.Type
}

func (e *parquetEncoder) start() error {
	if e.size > 0 {
		return nil
	}
	return e.put([]byte(parquetMagic))
}

func (e *parquetEncoder) put(bytes []byte) error {
	e.size += int64(len(bytes))
	_, err := e.w.Write(bytes)
	return err
}

func (e *parquetEncoder) finish() error {
	e.footer.Version, e.footer.CreatedBy = 2, "twomode"
	e.footer.Schema = []format.SchemaElement{{Name: "table", NumChildren: thrift.New(int32(len(e.columns)))}}
	for column, name := range e.columns {
		element := format.SchemaElement{Name: name, Type: thrift.New(e.typeOf(column)), RepetitionType: thrift.New(format.Required)}
		if e.typeOf(column) == format.ByteArray {
			element.ConvertedType, element.LogicalType.Value = thrift.New(deprecated.UTF8), &format.StringType{}
		}
		e.footer.Schema = append(e.footer.Schema, element)
	}
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &e.footer)
	if err := cmp.Or(err, e.start()); err != nil {
		return err
	}
	return e.put(append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), parquetMagic...))
}
