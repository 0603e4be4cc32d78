package parquet

import (
	"cmp"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"slices"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio/internal/encode"
)

// pageRows keeps a page of numbers within a core's own cache while it is compressed.
const pageRows = 1 << 15

// pages are the encoded columns of one block, with their offsets counted from its own start.
type pages struct {
	*encoder
	chunks []format.ColumnChunk
	bytes  []byte
	err    error

	// Scratch.
	plain, packed  []byte
	entries        []int32 // 1 + each node's place in the dictionary, or 0
	nodes, indices []int32
}

func (p *pages) addColumn(b *encode.Block, column int) {
	kind, width := b.Cells[column].Kind, len(p.columns)
	p.chunks = append(p.chunks, format.ColumnChunk{MetaData: format.ColumnMetaData{
		Type:           types[kind],
		Encoding:       []format.Encoding{format.Plain},
		PathInSchema:   []string{p.columns[column]},
		Codec:          format.Snappy,
		NumValues:      int64(len(b.Cells) / width),
		DataPageOffset: int64(len(p.bytes)),
	}})
	if kind == encode.Node {
		p.addNames(b.Cells[column:], p.names[column])
		return
	}
	for page := range slices.Chunk(b.Cells, pageRows*width) {
		plain := p.plain[:0]
		for i := column; i < len(page); i += width {
			switch c := page[i]; {
			case c.Kind != kind:
				p.err = p.mixedError(column, types[kind], types[c.Kind])
				return
			case kind == encode.Text:
				plain = appendByteArray(plain, b.Texts[c.Value])
			case kind == encode.Float32:
				plain = binary.LittleEndian.AppendUint32(plain, math.Float32bits(float32(c.Float())))
			default:
				plain = binary.LittleEndian.AppendUint64(plain, c.Value)
			}
		}
		p.plain = plain
		p.addPage(dataPage(len(page)/width, format.Plain))
	}
}

func appendByteArray(plain []byte, text string) []byte {
	return append(binary.LittleEndian.AppendUint32(plain, uint32(len(text))), text...)
}

// addNames adds the column that cells start with: a dictionary of the names that it uses, and indices into that.
func (p *pages) addNames(cells []encode.Cell, names *bigraph.Names) {
	if len(p.entries) < names.Len() {
		p.entries = make([]int32, names.Len())
	}
	entries, width := p.entries, len(p.columns)
	nodes, indices := p.nodes[:0], slices.Grow(p.indices[:0], len(cells)/width+1)
	for i := 0; i < len(cells); i += width {
		node := cells[i].Value
		if entries[node] == 0 {
			nodes = append(nodes, int32(node))
			entries[node] = int32(len(nodes))
		}
		indices = append(indices, entries[node]-1)
	}
	p.nodes, p.indices = nodes, indices

	size := 0
	for _, node := range nodes {
		size += 4 + len(names.Name(int(node)))
		entries[node] = 0
	}
	p.plain = slices.Grow(p.plain[:0], size)
	for _, node := range nodes {
		p.plain = appendByteArray(p.plain, names.Name(int(node)))
	}
	dictionary := thrift.New(format.DictionaryPageHeader{NumValues: int32(len(nodes))})
	p.addPage(format.PageHeader{Type: format.DictionaryPage, DictionaryPageHeader: dictionary})

	chunk := &p.chunks[len(p.chunks)-1].MetaData
	chunk.DictionaryPageOffset, chunk.DataPageOffset = chunk.DataPageOffset, int64(len(p.bytes))
	chunk.Encoding = append(chunk.Encoding, format.RLEDictionary)
	for page := range slices.Chunk(indices, pageRows) {
		var err error
		p.plain, err = parquet.RLEDictionary.EncodeInt32(p.plain, page)
		p.err = cmp.Or(p.err, err)
		p.addPage(dataPage(len(page), format.RLEDictionary))
	}
}

func dataPage(rows int, encoding format.Encoding) format.PageHeader {
	return format.PageHeader{Type: format.DataPage, DataPageHeader: thrift.New(format.DataPageHeader{
		NumValues:               int32(rows),
		Encoding:                encoding,
		DefinitionLevelEncoding: format.RLE,
		RepetitionLevelEncoding: format.RLE,
	})}
}

// addPage compresses p.plain as a page of the last column.
func (p *pages) addPage(header format.PageHeader) {
	if len(p.plain) > math.MaxInt32/2 { // Its size must fit an int32, even if compressing makes it grow.
		p.err = errors.New("the names are too long for Parquet's pages: write .tsv")
		return
	}
	p.packed = s2.EncodeSnappy(p.packed[:cap(p.packed)], p.plain)
	header.UncompressedPageSize, header.CompressedPageSize = int32(len(p.plain)), int32(len(p.packed))
	header.CRC = int32(crc32.ChecksumIEEE(p.packed))
	encoded, err := thrift.Marshal(new(thrift.CompactProtocol), &header)
	p.err = cmp.Or(p.err, err)
	p.bytes = append(append(p.bytes, encoded...), p.packed...)
	chunk := &p.chunks[len(p.chunks)-1].MetaData
	chunk.TotalUncompressedSize += int64(len(encoded) + len(p.plain))
	chunk.TotalCompressedSize += int64(len(encoded) + len(p.packed))
}
