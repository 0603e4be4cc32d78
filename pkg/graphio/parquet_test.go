package graphio

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/twomode-go/twomode/pkg/internal/fixture"
)

type rating struct {
	User   *string  `parquet:"user,dict"`
	Tags   []string `parquet:"tags"`
	Item   *int64   `parquet:"item"`
	Rating *float64 `parquet:"rating"`
}

func rated(user string, item int64, weight float64) rating {
	return rating{&user, []string{"p", "q"}, &item, &weight}
}

// parquetOf puts two rows in each row group.
func parquetOf(rows ...rating) string {
	var file strings.Builder
	fixture.Must(0, parquet.Write(&file, rows, parquet.MaxRowsPerRowGroup(2)))
	return file.String()
}

func TestParquetFollowsTheRulesForRows(t *testing.T) {
	with := func(row rating) string {
		return parquetOf(rated("a", 7, 1.5), rated(" b ", 8, 0), rated("b", 9, 1), row, rated("d", 7, 1), rated("a", 7, 1))
	}
	const sound = "a 7 2.5; b 8 0; b 9; d 7"
	check(t, []readCase{
		{"sound", with(rated("c", 6, 2)), none, "a 7 2.5; b 8 0; b 9; c 6 2; d 7"},
		{"an empty row", with(rating{}), none, sound},
		{"no name", with(rated(" ", 6, 2)), none, "error: row 4…empty"},
		{"not text", with(rated("\xff", 6, 2)), none, "error: row 4…UTF-8"},
		{"negative", with(rated("c", 6, -2)), none, "error: row 4…negative"},
		{"too small", with(rated("c", 6, 1e-60)), none, "error: row 4…float32"},
		{"not a number", with(rated("c", 6, math.NaN())), none, "error: row 4…missing"},
		{"below a name of three lines", parquetOf(rated("a\nb\nc", 7, 1), rated("c", 6, -2)), none, "error: row 2…negative"},
		{"skipped", with(rated("c", 6, -2)), Options{SkipBadRows: true}, sound},
	}...)
}

func TestParquetColumnsAndRowsGiveOneGraph(t *testing.T) {
	var rows []rating
	for i := range 9000 {
		rows = append(rows, rated(fmt.Sprint("a reader named ", i*i%3001), int64(i*i*i%997), float64(i)/8))
	}
	var file strings.Builder // in many pages, of which the first few have a dictionary
	fixture.Must(0, parquet.Write(&file, rows, parquet.MaxRowsPerRowGroup(5000), parquet.PageBufferSize(1<<12), parquet.DictionaryMaxBytes(1<<14)))
	if byColumns := outcome(t, file.String(), none); byColumns != outcome(t, file.String(), Options{SkipBadRows: true}) || len(byColumns) < 9000 {
		t.Errorf("the graphs differ, or are short: %.100s", byColumns)
	}
}

func TestAParquetRowIsNeverAHeader(t *testing.T) {
	type pair struct{ Wer, Was string }
	var file strings.Builder
	fixture.Must(0, parquet.Write(&file, []pair{{"user", "item"}, {"Wer", "Was"}}))
	check(t, readCase{"names of columns as data", file.String(), none, "user item; Wer Was"})

	file.Reset()
	fixture.Must(0, WriteTable(t.Context(), &file, Parquet, []string{"", " "}, func(t *Table) error { return t.Text("item").Text("user").End() }))
	check(t, readCase{"blank names of columns", file.String(), none, "item user"})
}

func TestAForgedParquetPageIsRefused(t *testing.T) {
	file, protocol := []byte(parquetOf(rated(strings.Repeat("a", 100), 7, 1))), new(thrift.CompactProtocol)
	var page format.PageHeader
	fixture.Must(0, thrift.NewDecoder(protocol.NewReader(bytes.NewReader(file[len("PAR1"):]))).Decode(&page))
	large, many := page, page
	large.UncompressedPageSize, many.DictionaryPageHeader.V.NumValues = math.MaxInt32, math.MaxInt32
	for want, forged := range map[string]format.PageHeader{"unpacks to more": large, "claims more": many} {
		damaged := slices.Clone(file)
		copy(damaged[len("PAR1"):], fixture.Must(thrift.Marshal(protocol, &forged)))
		check(t, readCase{want, string(damaged), none, "error: " + want})
	}
}

func TestParquetIsReadByItsTypes(t *testing.T) {
	type indexed struct {
		N   int64  `parquet:"n"`
		Pid string `parquet:"pid"`
		Gid int64  `parquet:"gid"`
	}
	var file strings.Builder
	fixture.Must(0, parquet.Write(&file, []indexed{{5, "NA", 7}}, parquet.KeyValueMetadata("pandas", `{"index_columns": ["pid", "gid"]}`)))
	check(t, readCase{"an index of pandas", file.String(), none, "NA 7 5"})

	type withBlob struct {
		User, Item string
		Blob       []byte
		Broken     string
	}
	file.Reset()
	fixture.Must(0, parquet.Write(&file, []withBlob{{"a", "x", []byte{0xff, 0}, "\xff\x00"}}))
	check(t, []readCase{
		{"unused bytes", file.String(), none, "a x"},
		{"unused bytes, by rows", file.String(), Options{SkipBadRows: true}, "a x"},
		{"bytes as names", file.String(), Options{Columns: []string{"User", "Blob"}}, "a ff00"},
	}...)
}

func TestAFolderOfParquetParts(t *testing.T) {
	type visit struct{ User, Page string }
	folder := t.TempDir()
	for name, rows := range map[string][]visit{
		"shop=New%20York/part-0.parquet": {{"a", "p"}, {"b", "p"}},
		"shop=Rome/part-0.parquet":       {{"a", "q"}},
		"shop=Rome/.part-0.parquet.crc":  {{"z", "z"}},
		"_temporary/part-0.parquet":      {{"z", "z"}},
	} {
		path := filepath.Join(folder, name)
		fixture.Must(0, os.MkdirAll(filepath.Dir(path), 0o700))
		fixture.Must(0, parquet.WriteFile(path, rows))
	}
	for want, options := range map[string]Options{
		"a New York; a Rome; b New York": {Columns: []string{"User", "shop"}},
		"a q":                            {Columns: []string{"User", "Page"}, Where: []string{"shop=Rome"}},
	} {
		if g, _, err := Read(t.Context(), folder, options); err != nil || spell(g) != want {
			t.Errorf("got %v, %v, want %s", g, err, want)
		}
	}
	fixture.Must(0, os.WriteFile(filepath.Join(folder, "notes.txt"), []byte("a x\n"), 0o600))
	if _, _, err := Read(t.Context(), folder, none); err == nil || !strings.Contains(err.Error(), `"notes.txt" in it is not Parquet`) {
		t.Errorf("got %v", err)
	}
}
