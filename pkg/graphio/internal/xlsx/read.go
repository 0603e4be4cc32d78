// Package xlsx reads a table from a sheet of an Excel workbook, and writes one.
package xlsx

import (
	"archive/zip"
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/encode"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/graphio/internal/source"
	"github.com/twomode-go/twomode/pkg/graphio/internal/table"
	"github.com/twomode-go/twomode/pkg/internal/memory"
)

// Open presents a sheet of a workbook as rows of TSV.
func Open(ctx context.Context, s *source.Source, sheet string) (_ *table.Sheet, err error) {
	defer source.RefusePanic(&err)
	whole, err := s.All()
	if err != nil {
		return nil, err
	}
	size, err := checkArchive(whole)
	if err != nil {
		return nil, err
	}
	file, err := excelize.OpenReader(io.NewSectionReader(whole, 0, whole.Size()), excelize.Options{
		UnzipSizeLimit: size, UnzipXMLSizeLimit: size, // so that it leaves no temporary file
	})
	if err != nil {
		return nil, source.Damaged(err)
	}
	b, err := newBook(file)
	if err != nil {
		return nil, source.Damaged(err)
	}
	if sheet, err = b.pickSheet(sheet); err != nil {
		return nil, err
	}
	rows := s.Pipe(func(w io.Writer) error { return b.writeRows(ctx, w, sheet) })
	dialect := &scan.Dialect{Delimiter: "\t", Quotes: scan.Yes, CountsRows: true}
	return &table.Sheet{Text: scan.NewRows(rows, 0), Kind: "xlsx", Dialect: dialect}, nil
}

// bytesPerXMLByte is about the memory that excelize and the rows take for each byte of a workbook's XML.
const bytesPerXMLByte = 4

// checkArchive holds the sizes that a zip archive declares, and is later held to, to the
// limits. It returns a little more than their sum.
func checkArchive(whole *io.SectionReader) (int64, error) {
	archive, err := zip.NewReader(whole, whole.Size())
	if err != nil {
		return 0, source.Damaged(err)
	}
	unpacked := 1.0
	for _, member := range archive.File {
		unpacked += float64(member.UncompressedSize64)
	}
	if err := source.CheckUnpacked(whole.Size(), unpacked); err != nil {
		return 0, err
	}
	if err := memory.Check("reading the workbook", bytesPerXMLByte*unpacked); err != nil {
		return 0, err
	}
	for _, member := range archive.File { // excelize takes a part that fails its checksum for a shorter one.
		part, err := member.Open()
		if err == nil {
			_, err = io.CopyN(io.Discard, part, int64(unpacked))
		}
		if !errors.Is(err, io.EOF) {
			return 0, source.Damaged(err)
		}
	}
	return int64(unpacked), nil
}

// countedRows is how many rows of each sheet are counted, to suggest the one with most cells.
const countedRows = 200

// pickSheet returns the sheet asked for, or the only one that has a table.
func (b *book) pickSheet(name string) (string, error) {
	sheets := b.GetSheetList()
	if name != "" && !slices.Contains(sheets, name) {
		return "", fault.Errorf("%v names no sheet: they are %s",
			fault.Setting{Option: "Sheet", Value: name}, phrase.List(sheets))
	}
	if name != "" || len(sheets) == 1 {
		return cmp.Or(name, sheets[0]), nil
	}
	sizes := map[string]int{}
	for _, sheet := range sheets {
		_ = b.eachRow(sheet, func(row int, cells []string) error { // A chart has no rows.
			if len(cells) > 1 {
				sizes[sheet] += len(cells)
			}
			if row >= countedRows && sizes[sheet] > 0 {
				return scan.ErrStop
			}
			return nil
		})
	}
	sheets = slices.DeleteFunc(sheets, func(sheet string) bool { return sizes[sheet] == 0 })
	switch len(sheets) {
	case 0:
		return "", collect.ErrNoEdges
	case 1:
		return sheets[0], nil
	}
	largest := slices.MaxFunc(sheets, func(a, b string) int { return sizes[a] - sizes[b] })
	return "", fault.Errorf("the workbook has tables on the sheets %s: pass one, as in %v",
		phrase.List(sheets), fault.Setting{Option: "Sheet", Value: largest})
}

// writeRows writes a sheet as TSV. A sheet stores no empty cell at the end of a row,
// so every row is padded to the widest.
func (b *book) writeRows(ctx context.Context, w io.Writer, sheet string) (err error) {
	defer source.RefusePanic(&err)
	var lines []string
	var widths []int
	err = b.eachRow(sheet, func(row int, cells []string) error {
		var line []byte
		for column, text := range cells {
			switch {
			case b.isError(sheet, column+1, row, text):
				line = append(line, "#N/A"...)
			case len(cells) == 1 && encode.IsBare(text, '\t') && !cell.IsMissing(text):
				line = append(line, text...) // with no quotes, since it may be a comment
			default:
				line = encode.AppendField(line, text, '\t')
			}
			line = append(line, '\t')
		}
		lines, widths = append(lines, string(line)), append(widths, len(cells))
		return ctx.Err()
	})
	if err != nil {
		return err
	}
	text, tabs := bufio.NewWriterSize(w, encode.BufferSize), strings.Repeat("\t", slices.Max(append(widths, 1)))
	for i, line := range lines {
		padded := append(append(text.AvailableBuffer(), line...), tabs[widths[i]:]...)
		if _, err := text.Write(encode.EndRow(padded)); err != nil {
			return err
		}
	}
	return text.Flush()
}
