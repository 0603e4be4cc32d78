// Package parquet reads a table from Parquet files, and writes one.
package parquet

import (
	"bufio"
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/encode"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/graphio/internal/source"
)

// batchSize is how many values of a column are taken at a time.
const batchSize = 1024

// A File is the columns of a Parquet file that are not lists or records.
type File struct {
	source  *source.Source
	groups  []parquet.RowGroup
	columns []column
}

type column struct {
	*parquet.Column
	spell speller
}

// Open reads the footer, and holds the sizes in the file to the limits.
func Open(s *source.Source) (f *File, err error) {
	defer source.RefusePanic(&err)
	whole, err := s.All()
	if err != nil {
		return nil, err
	}
	file, err := parquet.OpenFile(whole, whole.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, source.Damaged(err)
	}
	f = &File{source: s, groups: file.RowGroups()}
	for _, c := range file.Root().Columns() {
		if c.Leaf() && !c.Repeated() {
			f.columns = append(f.columns, column{c, spellerOf(c.Type())})
		}
	}
	if len(f.columns) < 2 {
		return nil, errors.New("the file has fewer than two columns that are not lists or records")
	}
	return f, f.checkSizes(whole, file.Metadata())
}

// checkSizes holds what the footer and the header of each page claim to the limits, since parquet-go would allocate it.
func (f *File) checkSizes(whole *io.SectionReader, footer *format.FileMetaData) error {
	rows, unpacked, headers := footer.NumRows, 0.0, bufio.NewReaderSize(nil, 256)
	for _, group := range footer.RowGroups {
		if err := collect.CheckDeclared(0, 0, int(group.NumRows)); err != nil {
			return err
		}
		rows -= group.NumRows
		for _, column := range f.columns {
			chunk := group.Columns[column.Index()].MetaData
			pages := io.NewSectionReader(whole, cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset), min(chunk.TotalCompressedSize, whole.Size()))
			for at := int64(0); at < pages.Size(); {
				var page format.PageHeader
				rest := io.NewSectionReader(pages, at, pages.Size()-at)
				headers.Reset(rest)
				if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(headers)).Decode(&page); err != nil {
					return errMissingRows(err)
				}
				read, _ := rest.Seek(0, io.SeekCurrent)
				at += read - int64(headers.Buffered()) + int64(page.CompressedPageSize)
				if min(page.CompressedPageSize, page.UncompressedPageSize) < 0 || at > pages.Size() ||
					int64(max(page.DataPageHeader.V.NumValues, page.DataPageHeaderV2.V.NumValues)) > group.NumRows ||
					page.DictionaryPageHeader.V.NumValues/8 > page.UncompressedPageSize {
					return source.Damaged(fmt.Errorf("a page of column %s claims more than the file holds", phrase.Quote(column.Name())))
				}
				unpacked += float64(page.UncompressedPageSize)
				if err := source.CheckUnpacked(whole.Size(), unpacked); err != nil {
					return err
				}
			}
		}
	}
	if rows != 0 {
		return source.Damaged(errors.New("its row groups do not add up to its rows"))
	}
	return nil
}

// errMissingRows does not wrap, as io.EOF would pass for the end.
func errMissingRows(cause error) error {
	return source.Damaged(errors.New("rows are missing: " + cause.Error()))
}

// Rows returns the header, as row 0, and the rows.
func (f *File) Rows() *scan.Text { return scan.NewRows(f.source.Pipe(f.rowsFrom(0, true)), -1) }

// rowsFrom returns a function that writes the rows as TSV, from a row group on, and perhaps a header.
func (f *File) rowsFrom(first int, header bool) func(io.Writer) error {
	return func(w io.Writer) (err error) {
		defer source.RefusePanic(&err)
		if header {
			var line []byte
			for _, column := range f.columns {
				line = append(encode.AppendField(line, column.Name(), '\t'), '\t')
			}
			_, err = w.Write(encode.EndRow(line))
		}
		for i := first; i < len(f.groups) && err == nil; i++ {
			err = f.writeGroup(w, f.groups[i])
		}
		return err
	}
}

func (f *File) writeGroup(w io.Writer, group parquet.RowGroup) error {
	// A value lasts only as long as its page, so each is spelled at once.
	type cursor struct {
		parquet.ColumnChunkValueReader
		unread, values []parquet.Value
	}
	cursors := make([]cursor, len(f.columns))
	for i, column := range f.columns {
		cursors[i] = cursor{parquet.NewColumnChunkValueReader(group.ColumnChunks()[column.Index()]), nil, make([]parquet.Value, batchSize)}
	}
	defer func() {
		for _, c := range cursors {
			_ = c.Close()
		}
	}()
	var text, cell []byte
	for left := group.NumRows(); left > 0; left-- {
		for i, column := range f.columns {
			c := &cursors[i]
			if len(c.unread) == 0 {
				n, err := c.ReadValues(c.values)
				if c.unread = c.values[:n]; err != nil {
					return errMissingRows(err)
				}
			}
			if !c.unread[0].IsNull() {
				cell = column.spell(cell[:0], c.unread[0])
				text = encode.AppendField(text, string(cell), '\t')
			}
			text, c.unread = append(text, '\t'), c.unread[1:]
		}
		if text = encode.EndRow(text); len(text) >= 1<<15 || left == 1 {
			if _, err := w.Write(text); err != nil {
				return err
			}
			text = text[:0]
		}
	}
	return nil
}

// A speller appends a value that is not null as text.
type speller func([]byte, parquet.Value) []byte

func appendDate(text []byte, date time.Time) []byte {
	return date.UTC().AppendFormat(text, time.RFC3339Nano)
}

func spellerOf(kind parquet.Type) speller {
	var logical format.LogicalTypeValue
	if kind.LogicalType() != nil {
		logical = kind.LogicalType().Value
	}
	switch logical := logical.(type) {
	case *format.TimestampType:
		unit := logical.Unit.Value.Duration()
		perSecond := int64(time.Second / unit)
		return func(text []byte, v parquet.Value) []byte {
			return appendDate(text, time.Unix(v.Int64()/perSecond, v.Int64()%perSecond*int64(unit)))
		}
	case *format.DateType:
		return func(text []byte, v parquet.Value) []byte {
			return appendDate(text, time.Unix(int64(v.Int32())*86400, 0))
		}
	case *format.DecimalType:
		return func(text []byte, v parquet.Value) []byte {
			return append(text, decimal(v, min(max(int(logical.Scale), 0), 76))...)
		}
	case *format.UUIDType:
		return func(text []byte, v parquet.Value) []byte {
			start := len(text)
			text = hex.AppendEncode(text, v.ByteArray())
			for _, at := range []int{20, 16, 12, 8} {
				text = slices.Insert(text, start+at, '-')
			}
			return text
		}
	case *format.IntType:
		if !logical.IsSigned {
			return func(text []byte, v parquet.Value) []byte {
				return strconv.AppendUint(text, v.Uint64()&(1<<uint8(logical.BitWidth)-1), 10)
			}
		}
	}
	return spellPlain
}

func spellPlain(text []byte, v parquet.Value) []byte {
	switch v.Kind() {
	case parquet.Boolean, parquet.Int32:
		return strconv.AppendInt(text, int64(v.Int32()), 10)
	case parquet.Int64:
		return strconv.AppendInt(text, v.Int64(), 10)
	case parquet.Int96: // Spark's time: nanoseconds into a Julian day
		const unixEpoch = 2440588
		return appendDate(text, time.Unix((int64(v.Int96()[2])-unixEpoch)*86400, v.Int96().Int64()))
	case parquet.Float:
		return encode.AppendNumber(text, encode.Number(encode.Float32, float64(v.Float())))
	case parquet.Double:
		return encode.AppendNumber(text, encode.Number(encode.Float64, v.Double()))
	}
	return append(text, v.ByteArray()...)
}

func decimal(v parquet.Value, scale int) string {
	units := new(big.Int)
	switch v.Kind() {
	case parquet.Int32:
		units.SetInt64(int64(v.Int32()))
	case parquet.Int64:
		units.SetInt64(v.Int64())
	default: // two's complement, big-endian
		digits := v.ByteArray()
		if units.SetBytes(digits); len(digits) > 0 && digits[0] >= 0x80 {
			units.Sub(units, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
		}
	}
	return new(big.Rat).SetFrac(units, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)).FloatString(scale)
}
