package graphio

import (
	"archive/zip"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/twomode-go/twomode/pkg/internal/fixture"
	"github.com/twomode-go/twomode/pkg/internal/npz"
)

func TestAdjacencyList(t *testing.T) {
	options := Options{Format: AdjacencyList}
	check(t, []readCase{
		{"rows repeat, and may be empty", "# networkx\na x y\nb\na x\n", options, "a x 2; a y; lone top b"},
		{"padded by a spreadsheet", "user,items,\r\na,x,y\r\nb,y,\r\n", options, "a x; a y; b y"},
		{"names with spaces", "Ann Lee\tNew York\tRome\nBo\tRome\n", options, "Ann Lee New York; Ann Lee Rome; Bo Rome"},
		{"no name", "a,x\n,y\n", options, "error: line 2…empty"},
	}...)
}

func TestMatrix(t *testing.T) {
	options := Options{Format: Matrix}
	check(t, []readCase{
		{"named", "Visits;;;\nplant;x;y;z\na;1,5;;0\nb;0;0;0\n", options, "a x 1.5; lone top b; lone bottom y; lone bottom z"},
		{"from R", "\"x\" \"y\"\n\"a\" 1 0\n\"b\" 0 2\n", options, "a x; b y 2"},
		{"truth values", ",x,y\na,True,False\nb,FALSE,TRUE\n", options, "a x; b y"},
		{"totals", ",x,y,All\na,1,2,3\nb,0,1,1\nAll,1,3,4\n", options, "a x; a y 2; b y"},
		{"not totals", ",x\na,1\nb,1\nTotal,1\n", options, "a x; b x; Total x"},
		{"named rows", "a,1,0\nb,0,1\n", options, "a 1; b 2"},
		{"named columns", "x,y\n1,0\n0,1\n", options, "1 x; 2 y"},
		{"names or weights", "x,y\n7,1\n8,2\n", options, "error: Columns"},
		{"weights", "x,y\n7,1\n8,2\n", Options{Format: Matrix, Columns: []string{"0"}}, "1 x 7; 1 y; 2 x 8; 2 y 2"},
		{"header or weights", "wer,7,8,9\na,1,1,1\n", options, "error: Header"},
		{"short row", ",x,y\na,1,0\nb,1\n", options, "error: line 3"},
		{"bad cell", ",x,y\na,1,-1\n", options, "error: line 2: column 3…negative"},
		{"two of a name", ",x,x\na,1,1\n", options, `error: named "x"`},
	}...)
}

const banner = "%%MatrixMarket matrix "

func TestMatrixMarket(t *testing.T) {
	check(t, []readCase{
		{"coordinates", banner + "coordinate real general\n%c\n3 2 2\n1 2 2.5\n3 1 0\n", none, "1 2 2.5; 3 1 0; lone top 2"},
		{"a bad entry", banner + "coordinate real general\n2 2 3\n1 1 2\n2 1 -1\n2  2 3\n", Options{SkipBadRows: true}, "1 1 2; 2 2 3"},
		{"a bad value", banner + "array real general\n2 2\n1\nx\n0\n4\n", Options{SkipBadRows: true}, "1 1; 2 2 4"},
		{"outside, later", banner + "coordinate pattern general\n2 2 2\n1 1\n1 3\n", none, "error: line 4…outside"},
		{"symmetric", banner + "coordinate pattern symmetric\n2 2 2\n1 1\n2 1\n", none, "1 1; 1 2; 2 1"},
		{"array", banner + "array integer general\n2 2\n1\n2\n0\n4\n", none, "1 1; 2 1 2; 2 2 4"},
		{"symmetric array", banner + "array real symmetric\n2 2\n0\n2\n3\n", none, "1 2 2; 2 1 2; 2 2 3"},
		{"cut off", banner + "coordinate pattern general\n2 2 2\n1 1\n", none, "error: cut off"},
		{"too long", banner + "coordinate pattern general\n2 2 1\n1 1\n2 2\n", none, "error: line 4…more entries"},
		{"outside", banner + "coordinate pattern general\n2 2 1\n0 1\n", none, "error: line 3…outside"},
		{"complex", banner + "coordinate complex general\n1 1 1\n1 1 1 1\n", none, "error: real, integer or pattern"},
	}...)
}

func TestMatricesAreReadAlikeInAnyChunks(t *testing.T) {
	for _, size := range []int{1, 9, 30} {
		withChunkSize(size, func() any {
			TestMatrix(t)
			TestMatrixMarket(t)
			return nil
		})
	}
}

func TestPajek(t *testing.T) {
	const vertices = "*Network n\n*Vertices 4 2\n1 \"Ann Lee\" 0.1 0.2\n3 x\n4 x\n"
	check(t, []readCase{
		{"edges", vertices + "*Arcs\n*Edges\n1 3 2.5\n4 2 c Blue\n", none, "Ann Lee x (3) 2.5; 2 x (4)"},
		{"lists", vertices + "*Edgeslist\n1 3 4\n*Partition p\n*Vertices 4\n1\n1\n2\n2\n", none, "Ann Lee x (3); Ann Lee x (4); lone top 2"},
		{"matrix", "*vertices 4 2\r*matrix\r1 0\r0\r3\r", none, "1 3; 2 4 3"},
		{"cut off", "*vertices 4 2\n*matrix\n1 0\n", none, "error: cut off"},
		{"one mode", "*Vertices 3\n*Edges\n1 2\n2 3\n", none, "error: not two-mode"},
		{"modes not declared", "*Vertices 4\n*Edges\n1 3\n4 2\n", none, "1 3; 2 4"},
		{"within a mode", vertices + "*Edges\n1 2\n", none, "error: line 7…same mode"},
	}...)
}

func sparseFile(layout string, shape []int64, data []float64, indices map[string][]int32) string {
	var file strings.Builder
	w := npz.NewWriter(&file)
	npz.Put(w, "format", []byte(layout))
	npz.Put(w, "shape", shape)
	npz.Put(w, "data", data)
	for name, array := range indices {
		npz.Put(w, name, array)
	}
	return fixture.Must(&file, w.Close()).String()
}

func TestSparseMatrixFaults(t *testing.T) {
	shape, data := []int64{2, 2}, []float64{1, 2}
	check(t, []readCase{
		{"sound", sparseFile("csc", shape, data, map[string][]int32{"indptr": {0, 1, 2}, "indices": {1, 0}}), none, "0 1 2; 1 0"},
		{"offsets", sparseFile("csr", shape, data, map[string][]int32{"indptr": {0, 3, 2}, "indices": {1, 0}}), none, "error: damaged"},
		{"outside", sparseFile("coo", shape, data, map[string][]int32{"row": {0, 2}, "col": {1, 0}}), none, "error: damaged"},
		{"negative", sparseFile("coo", shape, []float64{-1}, map[string][]int32{"row": {0}, "col": {1}}), none, "error: (0, 1)…negative"},
		{"out of order", sparseFile("csr", shape, data, map[string][]int32{"indptr": {0, 2, 2}, "indices": {1, 0}}), none, "0 0 2; 0 1; lone top 1"},
		{"too small", sparseFile("csr", shape, []float64{1e-60}, map[string][]int32{"indptr": {0, 1, 1}, "indices": {1}}), none, "error: 1e-60…float32…Unweighted"},
		{"too large", sparseFile("csr", shape, []float64{1e60}, map[string][]int32{"indptr": {0, 1, 1}, "indices": {1}}), none, "error: 1e+60…float32"},
		{"diagonals", sparseFile("dia", shape, data, nil), none, "error: tocsr"},
	}...)
}

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	fixture.Must(book.NewSheet("Empty"))
	for cell, row := range map[string][]any{
		"B1": {"Ratings"}, "B3": {"wer", "was", "wann", "wieviel", "note"}, "B4": {7, "x\ty", 45000, 0.125, "good"}, "B6": {"NA", 8, 45001, 2},
	} {
		fixture.Must(0, book.SetSheetRow("Sheet1", cell, &row))
	}
	for cell, format := range map[string]string{"B4": "000", "D4": "dd/mm/yyyy", "D6": "dd/mm/yyyy", "E4": "0.0"} {
		fixture.Must(0, book.SetCellStyle("Sheet1", cell, cell, fixture.Must(book.NewStyle(&excelize.Style{CustomNumFmt: &format}))))
	}
	one := fixture.Must(book.WriteToBuffer()).String()
	fixture.Must(0, book.SetSheetRow("Empty", "A1", &[]any{"p", "q"}))
	two := fixture.Must(book.WriteToBuffer()).String()
	check(t, []readCase{
		{"one table", one, Options{Columns: []string{"wer", "was", "wieviel"}}, "007 x\ty 0.125; NA 8 2"},
		{"two tables", two, none, `error: "Sheet1", "Empty"…Sheet`},
		{"one picked", two, Options{Sheet: "Empty"}, "p q"},
		{"no such sheet", two, Options{Sheet: "Other"}, `error: "Other"`},
	}...)
}

func TestWorkbookCellsAreReadAsShown(t *testing.T) {
	for want, cell := range map[string]any{"TRUE x": true, "2023-03-15 x": time.Date(2023, 3, 15, 0, 0, 0, 0, time.UTC), "1 x": 1} {
		book := excelize.NewFile()
		fixture.Must(0, book.SetSheetRow("Sheet1", "A1", &[]any{cell, "x"}))
		check(t, readCase{want, fixture.Must(book.WriteToBuffer()).String(), none, want})
	}
}

func zipped(files ...string) string {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for file := range slices.Chunk(files, 2) {
		fixture.Must(fixture.Must(w.Create(file[0])).Write([]byte(file[1])))
	}
	return fixture.Must(&archive, w.Close()).String()
}

func TestZip(t *testing.T) {
	check(t, []readCase{
		{"one file", zipped("edges.csv", "a,x\n", "__MACOSX/._edges.csv", "?"), none, "a x"},
		{"two files", zipped("a.csv", "a,x\n", "b.csv", "b,y\n"), none, "error: 2 files"},
	}...)
}

func TestReadAllUnitesFilesByName(t *testing.T) {
	paths := []string{
		tempFile(t, "a.csv", "item,user\n1,2\n"),
		tempFile(t, "b.mtx", banner+"coordinate real general\n2 1 2\n1 1 5\n2 1 2\n"),
	}
	if g, summary, err := ReadAll(t.Context(), paths, none); err != nil || spell(g) != "2 1 3; 1 1 5" || summary.Merged != 1 {
		t.Errorf("got %v, %v", summary, err)
	}
	if _, _, err := ReadAll(t.Context(), append(paths, tempFile(t, "c.txt", "a x -1")), none); err == nil || !strings.Contains(err.Error(), "c.txt: line 1") {
		t.Errorf("got %v, want the file and its line", err)
	}
}

func TestLabels(t *testing.T) {
	const edges = "a,1\na,2\nb,3\n"
	for table, want := range map[string]string{
		"Films\nmovieId,genre,title\n1,Comedy,\"Up, Up\"\n9,Drama,Other\n2,,Down\n": "Up, Up|Down|3|genre=Comedy",
		"1::Up, Up::Comedy\n2::Down::\n":                                            "Up, Up|Down|3|column 3=Comedy",
		",id,name\n0,2,Down\n1,3,Left\n":                                            "1|Down|Left",
		"7,Up\n8,Down\n":                                                            `names no bottom node, such as "1"`,
		"1,Up\n1,Down\n":                                                            `line 2: "1" has had another label`,
		"id,title\n1,Up, Up\n2,Down\n3,Left\n":                                      "line 2: it has 3 fields",
	} {
		g, _, err := Decode(t.Context(), strings.NewReader(edges), Options{BottomLabels: tempFile(t, "labels", table)})
		if err != nil {
			if !strings.Contains(err.Error(), want) {
				t.Errorf("%q: got %v, want %s", table, err, want)
			}
			continue
		}
		names := g.BottomNames()
		got := []string{names.Label(0), names.Label(1), names.Label(2)}
		for _, attribute := range names.Attributes() {
			got = append(got, attribute.Name+"="+attribute.Values[0])
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q: got %q, want %s", table, got, want)
		}
	}
}

func TestWorkbookNumbersGoByTypeAndNotByLook(t *testing.T) {
	for format, want := range map[string]string{
		"000-00-0000": "a x 45000", `0.0" km/h"`: "a x 45000", "#,##0.00 [$€-407]": "a x 45000", "0/0": "a x 45000",
		"mmm-yy": "a x", "dddd": "a x", "[$-409]d mmmm": "a x",
	} {
		book := excelize.NewFile()
		fixture.Must(0, book.SetSheetRow("Sheet1", "A1", &[]any{"a", "x", 45000}))
		fixture.Must(0, book.SetCellStyle("Sheet1", "C1", "C1", fixture.Must(book.NewStyle(&excelize.Style{CustomNumFmt: &format}))))
		check(t, readCase{format, fixture.Must(book.WriteToBuffer()).String(), none, want})
	}
}

func TestAWorkbookErrorIsMissing(t *testing.T) {
	const sheet = `<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>` +
		`<row r="1"><c r="A1" t="str"><v>a</v></c><c r="B1" t="%s"><v>#REF!</v></c></row></sheetData></worksheet>`
	for kind, want := range map[string]string{"e": "error: row 1…missing", "str": "a #REF!"} {
		book := excelize.NewFile()
		book.Sheet.Delete("xl/worksheets/sheet1.xml")
		book.Pkg.Store("xl/worksheets/sheet1.xml", fmt.Appendf(nil, sheet, kind))
		check(t, readCase{kind, fixture.Must(book.WriteToBuffer()).String(), none, want})
	}
}

func TestMatrixMarketSizeAfterABlankField(t *testing.T) {
	const file = "%%MatrixMarket matrix coordinate real general\n\u00a0 1 1 1\n1 1 2\n"
	check(t, readCase{"no-break space", file, none, "error: line 2…3 whole numbers"})
}
