package xlsx

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
	"github.com/xuri/nfp"

	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/source"
)

// A book gives the cells of a workbook by their types.
//
// A workbook stores a date as a number with a date's format, and excelize streams a cell only as it is
// stored or as it is shown. So every format is replaced by one that shows the cell's type, and where
// there is any type but text and numbers, a sheet is read both ways.
type book struct {
	*excelize.File
	typed    bool // some cell may be a date, a truth value or a number with leading zeros
	from1904 bool
}

// The ids of built-in number formats, from ECMA-376, part 1, section 18.8.30.
const (
	generalFormat = 0
	timeFormat    = 21 // h:mm:ss
)

func isBuiltInDate(id int) bool {
	return 14 <= id && id <= 22 || 27 <= id && id <= 36 || 45 <= id && id <= 47 || 50 <= id && id <= 58
}

func isDateFormat(code string) bool {
	parser := nfp.NumberFormatParser()
	sections := parser.Parse(code)
	return len(sections) > 0 && slices.ContainsFunc(sections[0].Items, func(token nfp.Token) bool {
		return token.TType == nfp.TokenTypeDateTimes
	})
}

func newBook(file *excelize.File) (*book, error) {
	properties, err := file.GetWorkbookProps()
	if err != nil {
		return nil, err
	}
	b := &book{File: file, from1904: properties.Date1904 != nil && *properties.Date1904}
	for id := 0; file.Styles.CellXfs != nil && id < len(file.Styles.CellXfs.Xf); id++ {
		style, err := file.GetStyle(id)
		if err != nil {
			return nil, err
		}
		format, custom := &file.Styles.CellXfs.Xf[id].NumFmtID, ""
		if style.CustomNumFmt != nil {
			custom = *style.CustomNumFmt
		}
		switch {
		case len(custom) > 1 && strings.Trim(custom, "0") == "": // as postal codes have
			b.typed = true
		case isDateFormat(custom), custom == "" && isBuiltInDate(style.NumFmt):
			*format, b.typed = new(timeFormat), true
		default:
			*format = new(generalFormat)
		}
	}
	file.Pkg.Range(func(_, part any) bool {
		xml, _ := part.([]byte)
		b.typed = b.typed || bytes.Contains(xml, []byte(`t="b"`)) || bytes.Contains(xml, []byte(`t='b'`))
		return !b.typed
	})
	return b, nil
}

// eachRow visits the cells of each row, with its number from 1.
func (b *book) eachRow(sheet string, visit func(row int, cells []string) error) error {
	stored, storedErr := b.Rows(sheet)
	shown, shownErr := b.Rows(sheet)
	if err := cmp.Or(storedErr, shownErr); err != nil {
		return source.Damaged(err)
	}
	for row := 1; stored.Next(); row++ {
		var texts []string
		cells, storedErr := stored.Columns(excelize.Options{RawCellValue: true})
		if b.typed && shown.Next() {
			texts, shownErr = shown.Columns()
		}
		if err := cmp.Or(storedErr, shownErr); err != nil {
			return source.Damaged(err)
		}
		for i, text := range texts[:min(len(texts), len(cells))] {
			cells[i] = b.value(cells[i], text)
		}
		if err := visit(row, cells); err != nil {
			return err
		}
	}
	if err := stored.Error(); err != nil {
		return source.Damaged(err)
	}
	return nil
}

// value spells a cell by its type. A number comes as it is stored, since showing it may round it.
func (b *book) value(stored, shown string) string {
	if stored == shown {
		return stored
	}
	if shown == "TRUE" || shown == "FALSE" || cell.IsInteger(shown) && strings.TrimLeft(shown, "0") == stored {
		return shown
	}
	if serial, err := strconv.ParseFloat(stored, 64); err == nil && strings.Contains(shown, ":") {
		if date, err := excelize.ExcelDateToTime(serial, b.from1904); err == nil {
			return strings.TrimSuffix(date.Format(time.DateTime), " 00:00:00")
		}
	}
	return stored
}

// isError reports whether a cell holds the error of a formula, such as #N/A or #DIV/0!, and not text like one.
func (b *book) isError(sheet string, column, row int, text string) bool {
	if text != "#N/A" && (!strings.HasPrefix(text, "#") || !strings.ContainsAny(text[len(text)-1:], "!?")) {
		return false
	}
	name, _ := excelize.CoordinatesToCellName(column, row)
	kind, err := b.GetCellType(sheet, name)
	return err == nil && kind == excelize.CellTypeError
}
