package xlsx

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/encode"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
)

// An Encoder writes text as text cells, which no spreadsheet takes for formulas or numbers.
type Encoder struct {
	*excelize.File
	w      io.Writer
	stream *excelize.StreamWriter
	names  []*bigraph.Names
	row    []any
	rows   int
}

// NewEncoder writes the header. The first columns hold nodes of the given names. The caller must close it.
func NewEncoder(w io.Writer, columns []string, names []*bigraph.Names) (e *Encoder, err error) {
	e = &Encoder{File: excelize.NewFile(), w: w, names: names}
	if e.stream, err = e.NewStreamWriter(e.GetSheetName(0)); err != nil {
		return nil, err
	}
	for _, column := range columns {
		e.row = append(e.row, column)
	}
	return e, e.addRow()
}

// BlockSize implements encode.Encoder.
func (e *Encoder) BlockSize() int { return encode.SmallBlock }

// Worker implements encode.Encoder. A sheet is written by one goroutine, so all is done in turn.
func (e *Encoder) Worker() encode.BlockFunc {
	return func(b *encode.Block) func() error { return func() error { return e.add(b) } }
}

func (e *Encoder) add(b *encode.Block) error {
	for row := range slices.Chunk(b.Cells, len(e.row)) {
		for i, c := range row {
			switch x := c.Float(); {
			case c.Kind == encode.Text:
				e.row[i] = b.Texts[c.Value]
			case c.Kind == encode.Node:
				e.row[i] = e.names[i].Name(int(c.Value))
			case c.Kind == encode.Int:
				e.row[i] = int64(c.Value)
			case math.IsNaN(x) || math.IsInf(x, 0):
				e.row[i] = fmt.Sprint(x)
			case c.Kind == encode.Float32:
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

func (e *Encoder) addRow() error {
	e.rows++
	if e.rows > MaxRows {
		return ErrManyRows
	}
	for _, value := range e.row {
		text, _ := value.(string)
		tooLong := len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars
		if tooLong || !encode.FitsXML(text) {
			return fmt.Errorf("a cell cannot hold %s, which is too long or has control characters: "+
				"write .tsv or .parquet", phrase.Quote(text))
		}
	}
	return e.stream.SetRow("A"+strconv.Itoa(e.rows), e.row)
}

// MaxRows is the most rows in a sheet.
const MaxRows = excelize.TotalRows

// ErrManyRows is the error of a table with more than MaxRows rows.
var ErrManyRows = fmt.Errorf("%w: write .csv or .parquet",
	&fault.TooLargeError{What: "rows for a sheet", Limit: MaxRows})

// Finish implements encode.Encoder.
func (e *Encoder) Finish() error {
	if err := e.stream.Flush(); err != nil {
		return err
	}
	return e.Write(e.w)
}
