package graphio

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/memory"
)

// workbookRows opens a workbook, and returns a function that writes a sheet as TSV.
func workbookRows(ctx context.Context, s *source, sheet string) (write func(io.Writer) error, err error) {
	defer refusePanic(&err)
	whole, err := s.all()
	if err != nil {
		return nil, err
	}
	limit := unpackedLimit(whole.Size())
	if err := checkArchive(whole, limit); err != nil {
		return nil, err
	}
	book, err := excelize.OpenReader(io.NewSectionReader(whole, 0, whole.Size()), excelize.Options{
		UnzipSizeLimit: limit, UnzipXMLSizeLimit: limit, // so that it leaves no temporary file
		ShortDatePattern: "yyyy-mm-dd", LongDatePattern: "yyyy-mm-dd",
	})
	if err != nil {
		return nil, damaged(err)
	}
	if sheet, err = pickSheet(book, sheet); err != nil {
		return nil, err
	}
	return func(w io.Writer) (err error) {
		defer refusePanic(&err)
		// A sheet stores no empty cell at the end of a row, so every row is padded to the widest.
		var rows [][]string
		width := 1
		err = sheetRows(book, sheet, func(cells []string) error {
			rows, width = append(rows, cells), max(width, len(cells))
			return ctx.Err()
		})
		if err != nil {
			return err
		}
		text, tabs := bufio.NewWriterSize(w, writeBuffer), strings.Repeat("\t", width)
		for _, cells := range rows {
			line := text.AvailableBuffer()
			for _, cell := range cells {
				if len(cells) == 1 && !strings.ContainsAny(cell, "\"\t\r\n") {
					line = append(append(line, cell...), '\t') // bare, since it may be a comment
				} else {
					line = append(appendField(line, cell, '\t'), '\t')
				}
			}
			if _, err := text.Write(endRow(append(line, tabs[len(cells):]...))); err != nil {
				return err
			}
		}
		return text.Flush()
	}, nil
}

// checkArchive holds the sizes that a zip archive declares, and is later held to, to the limits.
func checkArchive(whole *io.SectionReader, limit int64) error {
	archive, err := zip.NewReader(whole, whole.Size())
	if err != nil {
		return damaged(err)
	}
	unpacked := 0.0
	for _, member := range archive.File {
		unpacked += float64(member.UncompressedSize64)
	}
	if unpacked > float64(limit) {
		return errUnpacked
	}
	if err := memory.Check("reading the workbook", 4*unpacked); err != nil {
		return err
	}
	for _, member := range archive.File { // excelize takes a part that fails its checksum for a shorter one
		part, err := member.Open()
		if err == nil {
			_, err = io.CopyN(io.Discard, part, limit+1)
		}
		if !errors.Is(err, io.EOF) {
			return damaged(err)
		}
	}
	return nil
}

// pickSheet returns the sheet asked for, or the only one that is not empty.
func pickSheet(book *excelize.File, name string) (string, error) {
	sheets := book.GetSheetList()
	if name != "" {
		if !slices.Contains(sheets, name) {
			return "", fmt.Errorf("--sheet names %s, but the sheets are %s", quote(name), listNames(sheets))
		}
		return name, nil
	}
	errFilled := errors.New("filled")
	if len(sheets) > 1 {
		sheets = slices.DeleteFunc(sheets, func(sheet string) bool {
			return !errors.Is(errFilled, sheetRows(book, sheet, func(cells []string) error {
				if len(cells) > 1 {
					return errFilled
				}
				return nil
			}))
		})
	}
	switch len(sheets) {
	case 0:
		return "", errNoEdges
	case 1:
		return sheets[0], nil
	}
	return "", fmt.Errorf("the workbook has tables on the sheets %s: pass one as --sheet", listNames(sheets))
}

// sheetRows visits the cells of each row. Numbers come as they are stored, since a
// format may round them, unless they are shown as dates, as truth values or with leading zeros.
func sheetRows(book *excelize.File, sheet string, visit func([]string) error) error {
	stored, storedErr := book.Rows(sheet)
	shown, shownErr := book.Rows(sheet)
	properties, err := book.GetWorkbookProps()
	if err := cmp.Or(storedErr, shownErr, err); err != nil {
		return damaged(err)
	}
	from1904 := properties.Date1904 != nil && *properties.Date1904
	for formatted := hasFormats(book); stored.Next(); {
		var texts []string
		cells, storedErr := stored.Columns(excelize.Options{RawCellValue: true})
		if formatted && shown.Next() {
			texts, shownErr = shown.Columns()
		}
		if err := cmp.Or(storedErr, shownErr); err != nil {
			return damaged(err)
		}
		for i, text := range texts[:min(len(texts), len(cells))] {
			if text == cells[i] {
				continue
			}
			serial, err := strconv.ParseFloat(cells[i], 64)
			switch {
			case err != nil:
			case !isNumber(text) && !looksLikeAmount(text) && (looksLikeTime(text) || strings.ContainsAny(text, "/:") || strings.Count(text, "-") == 2):
				if date, err := excelize.ExcelDateToTime(serial, from1904); err == nil {
					cells[i] = strings.TrimSuffix(date.Format("2006-01-02 15:04:05"), " 00:00:00")
				}
			case text == "TRUE", text == "FALSE", isInteger(text) && strings.TrimLeft(text, "0") == cells[i]:
				cells[i] = text
			}
		}
		if err := visit(cells); err != nil {
			return err
		}
	}
	if err := stored.Error(); err != nil {
		return damaged(err)
	}
	return nil
}

// hasFormats reports whether a workbook has a number format or a truth value. If not, one pass over a sheet will do.
func hasFormats(book *excelize.File) (found bool) {
	for id := 1; !found; id++ {
		style, err := book.GetStyle(id)
		if err != nil {
			break
		}
		found = style.NumFmt != 0 || style.CustomNumFmt != nil
	}
	book.Pkg.Range(func(_, part any) bool {
		xml, _ := part.([]byte)
		found = found || bytes.Contains(xml, []byte(`t="b"`)) || bytes.Contains(xml, []byte(`t='b'`))
		return !found
	})
	return found
}

// A workbookEncoder writes text as text cells, which no spreadsheet takes for formulas or numbers.
type workbookEncoder struct {
	*excelize.File
	w      io.Writer
	stream *excelize.StreamWriter
	names  []*bigraph.Names
	row    []any
	rows   int
}

func newWorkbookEncoder(w io.Writer, columns []string, names []*bigraph.Names) (e *workbookEncoder, err error) {
	e = &workbookEncoder{File: excelize.NewFile(), w: w, names: names}
	if e.stream, err = e.NewStreamWriter(e.GetSheetName(0)); err != nil {
		return nil, err
	}
	for _, column := range columns {
		e.row = append(e.row, column)
	}
	return e, e.addRow()
}

func (e *workbookEncoder) worker() func(*block) func() error {
	return func(b *block) func() error { return func() error { return e.add(b) } }
}

func (e *workbookEncoder) add(b *block) error {
	for row := range slices.Chunk(b.cells, len(e.row)) {
		for i, c := range row {
			switch x := c.float(); {
			case c.kind == textCell:
				e.row[i] = b.texts[c.value]
			case c.kind == nodeCell:
				e.row[i] = e.names[i].Name(int(c.value))
			case c.kind == intCell:
				e.row[i] = int64(c.value)
			case math.IsNaN(x) || math.IsInf(x, 0):
				e.row[i] = fmt.Sprint(x)
			case c.kind == float32Cell:
				e.row[i] = float32(x)
			default:
				e.row[i] = x
			}
		}
		if err := e.addRow(); err != nil {
			return err
		}
	}
	return nil
}

func (e *workbookEncoder) addRow() error {
	if e.rows++; e.rows > excelize.TotalRows {
		return errManyRows
	}
	for _, cell := range e.row {
		if text, _ := cell.(string); !fitsXML(text) || len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
			return fmt.Errorf("a cell cannot hold %s, which is too long or has control characters: write .tsv or .parquet", quote(text))
		}
	}
	return e.stream.SetRow("A"+strconv.Itoa(e.rows), e.row)
}

var errManyRows = fmt.Errorf("a sheet cannot hold more than %d rows: write .csv or .parquet", excelize.TotalRows)

func (e *workbookEncoder) finish() error {
	if err := e.stream.Flush(); err != nil {
		return err
	}
	return e.Write(e.w)
}
