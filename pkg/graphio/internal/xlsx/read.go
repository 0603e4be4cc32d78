// Package xlsx reads a table from a sheet of an Excel workbook, and writes one.
package xlsx

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/encode"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/graphio/internal/source"
	"github.com/twomode-go/twomode/pkg/internal/memory"
)

// Open returns a sheet of a workbook as TSV.
func Open(ctx context.Context, s *source.Source, sheet string) (rows *scan.Text, err error) {
	defer source.RefusePanic(&err)
	whole, err := s.All()
	if err != nil {
		return nil, err
	}
	limit, err := checkArchive(whole)
	if err != nil {
		return nil, err
	}
	book, err := excelize.OpenReader(io.NewSectionReader(whole, 0, whole.Size()), excelize.Options{
		UnzipSizeLimit: limit, UnzipXMLSizeLimit: limit, // so that it leaves no temporary file
		ShortDatePattern: "yyyy-mm-dd", LongDatePattern: "yyyy-mm-dd",
	})
	if err != nil {
		return nil, source.Damaged(err)
	}
	if sheet, err = pickSheet(book, sheet); err != nil {
		return nil, err
	}
	return scan.NewRows(s.Pipe(func(w io.Writer) (err error) {
		defer source.RefusePanic(&err)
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
		text, tabs := bufio.NewWriterSize(w, encode.BufferSize), strings.Repeat("\t", width)
		for _, cells := range rows {
			line := text.AvailableBuffer()
			for _, cell := range cells {
				if len(cells) == 1 && !strings.ContainsAny(cell, "\"\t\r\n") {
					line = append(append(line, cell...), '\t') // bare, since it may be a comment
				} else {
					line = append(encode.AppendField(line, cell, '\t'), '\t')
				}
			}
			if _, err := text.Write(encode.EndRow(append(line, tabs[len(cells):]...))); err != nil {
				return err
			}
		}
		return text.Flush()
	}), 0), nil
}

// checkArchive holds the sizes that a zip archive declares, and is later held to, to the limits.
// It returns their sum.
func checkArchive(whole *io.SectionReader) (int64, error) {
	archive, err := zip.NewReader(whole, whole.Size())
	if err != nil {
		return 0, source.Damaged(err)
	}
	unpacked := 0.0
	for _, member := range archive.File {
		unpacked += float64(member.UncompressedSize64)
	}
	if err := source.CheckUnpacked(whole.Size(), unpacked); err != nil {
		return 0, err
	}
	if err := memory.Check("reading the workbook", 4*unpacked); err != nil {
		return 0, err
	}
	for _, member := range archive.File { // excelize takes a part that fails its checksum for a shorter one
		part, err := member.Open()
		if err == nil {
			_, err = io.CopyN(io.Discard, part, int64(unpacked)+1)
		}
		if !errors.Is(err, io.EOF) {
			return 0, source.Damaged(err)
		}
	}
	return int64(unpacked) + 1, nil
}

// pickSheet returns the sheet asked for, or the only one that is not empty.
func pickSheet(book *excelize.File, name string) (string, error) {
	sheets := book.GetSheetList()
	if name != "" {
		if !slices.Contains(sheets, name) {
			return "", fault.Errorf("%v names no sheet: they are %s", fault.Setting{Option: "Sheet", Value: name}, phrase.List(sheets))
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
		return "", collect.ErrNoEdges
	case 1:
		return sheets[0], nil
	}
	return "", fault.Errorf("the workbook has tables on the sheets %s: pass one, as in %v",
		phrase.List(sheets), fault.Setting{Option: "Sheet", Value: sheets[0]})
}

// sheetRows visits the cells of each row. Numbers come as they are stored, since a
// format may round them, unless they are shown as dates, as truth values or with leading zeros.
func sheetRows(book *excelize.File, sheet string, visit func([]string) error) error {
	stored, storedErr := book.Rows(sheet)
	shown, shownErr := book.Rows(sheet)
	properties, err := book.GetWorkbookProps()
	if err := cmp.Or(storedErr, shownErr, err); err != nil {
		return source.Damaged(err)
	}
	from1904 := properties.Date1904 != nil && *properties.Date1904
	for formatted := hasFormats(book); stored.Next(); {
		var texts []string
		cells, storedErr := stored.Columns(excelize.Options{RawCellValue: true})
		if formatted && shown.Next() {
			texts, shownErr = shown.Columns()
		}
		if err := cmp.Or(storedErr, shownErr); err != nil {
			return source.Damaged(err)
		}
		for i, text := range texts[:min(len(texts), len(cells))] {
			if text == cells[i] {
				continue
			}
			serial, err := strconv.ParseFloat(cells[i], 64)
			switch {
			case err != nil:
			case !cell.IsNumber(text) && !cell.LooksLikeAmount(text) && (cell.LooksLikeTime(text) || strings.ContainsAny(text, "/:") || strings.Count(text, "-") == 2):
				if date, err := excelize.ExcelDateToTime(serial, from1904); err == nil {
					cells[i] = strings.TrimSuffix(date.Format("2006-01-02 15:04:05"), " 00:00:00")
				}
			case text == "TRUE", text == "FALSE", cell.IsInteger(text) && strings.TrimLeft(text, "0") == cells[i]:
				cells[i] = text
			}
		}
		if err := visit(cells); err != nil {
			return err
		}
	}
	if err := stored.Error(); err != nil {
		return source.Damaged(err)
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
