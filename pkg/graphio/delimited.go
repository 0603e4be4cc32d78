package graphio

import (
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph"
)

// textBlock is a number of cells that stay, with their text, within a core's own cache.
const textBlock = 1 << 15

// A textEncoder writes delimited text. Text is quoted where need be, unless spaces divide it.
type textEncoder struct {
	w         io.Writer
	head      []byte // what comes before the rows, until it is written
	delimiter byte
	columns   int
	names     []fields
}

// fields are one side's names as they are written, each with its delimiter, and then padding.
type fields struct {
	text   []byte
	starts []int
}

func newTextEncoder(w io.Writer, head []byte, delimiter byte, columns int, names []*bigraph.Names) *textEncoder {
	e := &textEncoder{w: w, head: head, delimiter: delimiter, columns: columns}
	for i, side := range names {
		if i > 0 && side == names[0] {
			e.names = append(e.names, e.names[0])
			continue
		}
		text, _ := rawgraph.Packed(side)
		f := fields{memory.Make[byte](len(text) + side.Len() + len(padding))[:0], memory.Make[int](side.Len() + 1)}
		for node := range side.Len() {
			f.text = append(appendField(f.text, side.Name(node), delimiter), delimiter)
			f.starts[node+1] = len(f.text)
		}
		f.text = append(f.text, padding...)
		e.names = append(e.names, f)
	}
	return e
}

func (e *textEncoder) worker() func(*block) func() error {
	var text []byte
	numbers := new(numberCache)
	return func(b *block) func() error {
		text = e.appendRows(text[:0], b, numbers)
		return func() error { return e.write(text) }
	}
}

func (e *textEncoder) appendRows(text []byte, b *block, numbers *numberCache) []byte {
	for row := range slices.Chunk(b.cells, e.columns) {
		for column, c := range row {
			switch c.kind {
			case nodeCell:
				names := &e.names[column]
				start := names.starts[c.value]
				text = appendPadded(text, names.text[start:], names.starts[c.value+1]-start)
				continue
			case textCell:
				text = appendField(text, b.texts[c.value], e.delimiter)
			default:
				number := numbers.spell(c)
				text = appendPadded(text, number.text[:], int(number.length))
			}
			text = append(text, e.delimiter)
		}
		text = endRow(text)
	}
	return text
}

// appendPadded appends from[:n]. A short text is moved with what follows it, which needs no call.
func appendPadded(text, from []byte, n int) []byte {
	const wide = len(padding)
	if n > wide || cap(text)-len(text) < wide {
		return append(text, from[:n]...)
	}
	moved := [wide]byte(from)
	*(*[wide]byte)(text[len(text) : len(text)+wide]) = moved
	return text[:len(text)+n]
}

// endRow turns the delimiter after the last field into a line end.
func endRow(text []byte) []byte { return append(text[:max(0, len(text)-1)], '\n') }

func (e *textEncoder) write(text []byte) error {
	if err := e.finish(); err != nil {
		return err
	}
	_, err := e.w.Write(text)
	return err
}

func (e *textEncoder) finish() (err error) {
	if len(e.head) > 0 {
		_, err = e.w.Write(e.head)
		e.head = nil
	}
	return err
}

// A numberCache has the digits of recent numbers. They repeat, and finding the shortest digits of a fraction is slow.
type numberCache [1 << 12]spelledNumber

type spelledNumber struct {
	value  uint64
	kind   cellKind
	length uint8
	text   [30]byte
}

func (n *numberCache) spell(c cell) *spelledNumber {
	number := &n[(c.value^c.value>>32)*0x9e3779b97f4a7c15>>52]
	if number.value != c.value || number.kind != c.kind {
		number.value, number.kind, number.length = c.value, c.kind, uint8(len(appendNumber(number.text[:0], c)))
	}
	return number
}

func appendNumber(buffer []byte, c cell) []byte {
	switch x := c.float(); {
	case c.kind == intCell:
		return strconv.AppendInt(buffer, int64(c.value), 10)
	case math.Abs(x) < 1e15 && x == math.Trunc(x):
		return strconv.AppendInt(buffer, int64(x), 10)
	case c.kind == float32Cell:
		return strconv.AppendFloat(buffer, x, 'g', -1, 32)
	default:
		return strconv.AppendFloat(buffer, x, 'g', -1, 64)
	}
}

// appendField quotes text as RFC 4180 does, and also where it could pass for a
// comment. In CSV, which spreadsheets open, an apostrophe disarms a formula.
func appendField(buffer []byte, text string, delimiter byte) []byte {
	if delimiter == ',' && isFormula(text) {
		text = "'" + text
	}
	if delimiter == ' ' || text == "" || !isCommentMark(text[0]) && isBare(text, delimiter) {
		return append(buffer, text...)
	}
	return append(append(append(buffer, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}

// isBare reports whether text has no control character, no double quote and not one other byte.
func isBare(text string, other byte) bool {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c == '"' || c == other {
			return false
		}
	}
	return true
}

// isFormula reports whether a spreadsheet would compute text, but for any
// apostrophes in front. Counting those too lets a reader undo the guard exactly.
func isFormula(text string) bool {
	if text == "" || text[0] > '@' {
		return false
	}
	text = strings.TrimLeft(text, "' \t\r\n")
	if len(text) < 2 || !strings.ContainsAny(text[:1], "=+-@") {
		return false
	}
	return text[0] == '=' || text[0] == '@' || strings.Trim(text[1:], "0123456789.") != ""
}

func isCommentMark(c byte) bool { return c == '#' || c == '%' }
