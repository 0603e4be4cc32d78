// Package parquet reads a table from a Parquet file or a folder of them, and writes one.
package parquet

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/graphio/internal/source"
	"github.com/twomode-go/twomode/pkg/graphio/internal/table"
)

// batchSize is how many values of a column are taken at a time.
const batchSize = 1024

// A Table is the columns of one or more Parquet files that are not lists or records.
type Table struct {
	source *source.Source
	names  []string
	groups []group
}

// A group is a row group, with a chunk for each column that its file has.
type group struct {
	rows   int
	chunks map[string]chunk
}

// A chunk is the values of one column in a row group.
type chunk struct {
	parquet.ColumnChunk        // nil if every row has the constant
	constant            string // from the name of a folder; "" is null
	toText              formatter
	err                 error // why the chunk cannot be read, which matters only if it is used
}

// Open reads the footer of one file.
func Open(s *source.Source) (*Table, error) {
	whole, err := s.All()
	if err != nil {
		return nil, err
	}
	t := &Table{source: s}
	return t, t.add(whole, nil)
}

// Sheet presents the table as rows. Until some columns are chosen, a value that cannot be read is empty.
func (t *Table) Sheet() (*table.Sheet, error) {
	if len(t.names) < 2 {
		return nil, errors.New("the file has fewer than two columns that are not lists or records")
	}
	dialect := &scan.Dialect{Delimiter: "\t", Quotes: scan.Yes, Comments: scan.No, CountsRows: true}
	return &table.Sheet{Text: t.Rows(0, nil), Kind: "parquet", Dialect: dialect, Names: t.names, Columnar: t}, nil
}

// add takes the row groups of a file, whose rows all have the values of its partitions.
func (t *Table) add(whole *io.SectionReader, partitions [][2]string) (err error) {
	defer source.RefusePanic(&err)
	file, err := parquet.OpenFile(whole, whole.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return source.Damaged(err)
	}
	footer, columns, rows := file.Metadata(), flatColumns(file), int64(0)
	leaves := slices.DeleteFunc(slices.Clone(footer.Schema), func(e format.SchemaElement) bool { return !e.Type.Valid })
	unpacked := make([]float64, len(columns))
	for i, stored := range file.RowGroups() {
		g := group{rows: int(stored.NumRows()), chunks: map[string]chunk{}}
		if err := collect.CheckDeclared(0, 0, g.rows); err != nil {
			return err
		}
		for _, partition := range partitions {
			g.chunks[partition[0]] = chunk{constant: partition[1], toText: formatPlain}
		}
		for j, column := range columns {
			metadata := &footer.RowGroups[i].Columns[column.Index()].MetaData
			g.chunks[column.Name()] = chunk{
				ColumnChunk: stored.ColumnChunks()[column.Index()],
				toText:      formatterOf(column.Type(), leaves[column.Index()]),
				err:         checkPages(whole, metadata, g.rows, &unpacked[j]),
			}
		}
		t.groups, rows = append(t.groups, g), rows+stored.NumRows()
	}
	if rows != footer.NumRows {
		return source.Damaged(errors.New("its row groups do not add up to its rows"))
	}
	known := map[string]bool{}
	for _, name := range t.names {
		known[name] = true
	}
	for _, column := range columns {
		if !known[column.Name()] {
			t.names = append(t.names, column.Name())
		}
		known[column.Name()] = true
	}
	for _, partition := range partitions {
		if !known[partition[0]] {
			t.names = append(t.names, partition[0])
		}
	}
	return nil
}

// flatColumns lists the columns that are not lists or records. An index that pandas has
// stored last comes first, as in its data frame, or is left out if it only numbers the rows.
func flatColumns(file *parquet.File) []*parquet.Column {
	var pandas struct {
		Index []any `json:"index_columns"`
	}
	if metadata, found := file.Lookup("pandas"); found {
		_ = json.Unmarshal([]byte(metadata), &pandas) // Without it, the columns are merely in another order.
	}
	var index, others []*parquet.Column
	for _, column := range file.Root().Columns() {
		switch name := column.Name(); {
		case !column.Leaf() || column.Repeated():
		case name == "__index_level_0__" && column.Type().Kind() == parquet.Int64 && len(pandas.Index) < 2:
		case slices.Contains(pandas.Index, any(name)):
			index = append(index, column)
		default:
			others = append(others, column)
		}
	}
	return append(index, others...)
}

// checkPages holds what the header of each page claims to the limits, since parquet-go would
// allocate it. It adds their sizes to those of the column so far.
func checkPages(whole *io.SectionReader, chunk *format.ColumnMetaData, rows int, unpacked *float64) (err error) {
	defer source.RefusePanic(&err)
	start := cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset)
	pages := io.NewSectionReader(whole, start, min(chunk.TotalCompressedSize, whole.Size()))
	const headerSize = 256 // which most page headers fit
	headers := bufio.NewReaderSize(nil, headerSize)
	for at := int64(0); at < pages.Size(); {
		var page format.PageHeader
		rest := io.NewSectionReader(pages, at, pages.Size()-at)
		headers.Reset(rest)
		if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(headers)).Decode(&page); err != nil {
			return missingRows(err)
		}
		read, _ := rest.Seek(0, io.SeekCurrent)
		at += read - int64(headers.Buffered()) + int64(page.CompressedPageSize)
		values := int(max(page.DataPageHeader.V.NumValues, page.DataPageHeaderV2.V.NumValues))
		dictionaryBytes := page.DictionaryPageHeader.V.NumValues / 8 // at a bit an entry
		if min(page.CompressedPageSize, page.UncompressedPageSize) < 0 || at > pages.Size() ||
			values > rows || dictionaryBytes > page.UncompressedPageSize {
			return source.Damaged(fmt.Errorf("a page of column %s claims more than the file holds",
				phrase.List(chunk.PathInSchema)))
		}
		*unpacked += float64(page.UncompressedPageSize)
		if err := source.CheckUnpacked(whole.Size(), *unpacked); err != nil {
			return err
		}
	}
	return nil
}

// missingRows does not wrap its cause, as io.EOF would pass for the end.
func missingRows(cause error) error {
	return source.Damaged(errors.New("rows are missing: " + cause.Error()))
}
