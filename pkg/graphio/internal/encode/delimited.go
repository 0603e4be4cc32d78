package encode

import (
	"io"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph"
)

// SmallBlock is a number of cells that stay, with their text, within a core's own cache.
const SmallBlock = 1 << 15

// shortField is the most bytes that are copied in one move. As many bytes of padding follow the last field.
const shortField = 16

// A textEncoder writes delimited text. Text is quoted where need be, unless spaces divide it.
type textEncoder struct {
	w         io.Writer
	head      []byte // what comes before the rows, until it is written
	delimiter byte
	columns   int
	names     []fields
	watcher   escapeWatcher // until it has been told
}

// An escapeWatcher is a writer that wants to know of the first text that is escaped.
type escapeWatcher interface{ Escaped(text string) }

// fields are one side's names as they are written, each with its delimiter.
type fields struct {
	text   []byte
	starts []int
}

// Delimited writes a header and rows of TSV or CSV. The first columns hold nodes of the given names.
func Delimited(w io.Writer, delimiter byte, columns []string, names []*bigraph.Names) Encoder {
	e := &textEncoder{w: w, head: AppendRow(nil, columns, delimiter), delimiter: delimiter, columns: len(columns)}
	if delimiter == ',' {
		e.watcher, _ = w.(escapeWatcher)
	}
	for i, side := range names {
		for node := 0; node < side.Len() && e.watcher != nil; node++ {
			e.watch(side.Name(node))
		}
		if i > 0 && side == names[0] {
			e.names = append(e.names, e.names[0])
		} else {
			e.names = append(e.names, fieldsOf(side, delimiter))
		}
	}
	return e
}

// Spaced writes a head, and then rows of cells between spaces.
func Spaced(w io.Writer, head []byte, columns int) Encoder {
	return &textEncoder{w: w, head: head, delimiter: ' ', columns: columns}
}

func fieldsOf(names *bigraph.Names, delimiter byte) fields {
	packed, _ := rawgraph.Packed(names)
	text := memory.Make[byte](len(packed) + names.Len() + shortField)[:0]
	starts := memory.Make[int](names.Len() + 1)
	for node := range names.Len() {
		text = append(AppendField(text, names.Name(node), delimiter), delimiter)
		starts[node+1] = len(text)
	}
	return fields{append(text, make([]byte, shortField)...), starts}
}

func (e *textEncoder) watch(text string) {
	if IsFormula(text) {
		e.watcher.Escaped(text)
		e.watcher = nil
	}
}

func (e *textEncoder) BlockSize() int { return SmallBlock }

func (e *textEncoder) Worker() BlockFunc {
	var text []byte
	numbers := new(numberCache)
	return func(b *Block) func() error {
		text = e.appendRows(text[:0], b, numbers)
		return func() error {
			for i := 0; i < len(b.Texts) && e.watcher != nil; i++ {
				e.watch(b.Texts[i])
			}
			return e.write(text)
		}
	}
}

func (e *textEncoder) appendRows(text []byte, b *Block, numbers *numberCache) []byte {
	for row := range slices.Chunk(b.Cells, e.columns) {
		for column, c := range row {
			switch c.Kind {
			case Node:
				names := &e.names[column]
				start := names.starts[c.Value]
				text = appendPadded(text, names.text[start:], names.starts[c.Value+1]-start)
				continue
			case Text:
				text = AppendField(text, b.Texts[c.Value], e.delimiter)
			default:
				number := numbers.lookUp(c)
				text = appendPadded(text, number.text[:], int(number.length))
			}
			text = append(text, e.delimiter)
		}
		text = EndRow(text)
	}
	return text
}

// appendPadded appends from[:n]. A short text is moved with what follows it, which needs no call.
func appendPadded(text, from []byte, n int) []byte {
	if n > shortField || cap(text)-len(text) < shortField {
		return append(text, from[:n]...)
	}
	moved := [shortField]byte(from)
	*(*[shortField]byte)(text[len(text) : len(text)+shortField]) = moved
	return text[:len(text)+n]
}

func (e *textEncoder) write(text []byte) error {
	if err := e.Finish(); err != nil {
		return err
	}
	_, err := e.w.Write(text)
	return err
}

// Finish writes the head, if no row has.
func (e *textEncoder) Finish() (err error) {
	if len(e.head) > 0 {
		_, err = e.w.Write(e.head)
		e.head = nil
	}
	return err
}

// cacheBits makes a numberCache of 160 KiB, which a core's own cache holds.
const cacheBits = 12

// A numberCache has the digits of recent numbers. They repeat, and finding the shortest digits of a fraction is slow.
type numberCache [1 << cacheBits]cachedNumber

type cachedNumber struct {
	value  uint64
	kind   Kind
	length uint8
	text   [30]byte
}

func (n *numberCache) lookUp(c Cell) *cachedNumber {
	const golden = 0x9e3779b97f4a7c15 // the multiplier of Fibonacci hashing
	number := &n[(c.Value^c.Value>>32)*golden>>(64-cacheBits)]
	if number.value != c.Value || number.kind != c.Kind {
		number.value, number.kind = c.Value, c.Kind
		number.length = uint8(len(AppendNumber(number.text[:0], c)))
	}
	return number
}
