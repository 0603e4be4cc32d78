// Package table reads the networks that come as rows of cells: edge lists, incidence matrices,
// adjacency lists, baskets and gene sets. It also reads tables of labels.
//
// The delimiter, the header and the columns are judged from a sample of the first rows, and
// every later row is held to them. The package guesses only where a guess is safe. Otherwise
// its error shows what the file holds, and the options that would read it.
package table

import (
	"cmp"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// Options say how to read a table. They are those of graphio.Options, in one spelling each.
type Options struct {
	collect.Options
	Format                   string
	Columns, Where           []string
	Header, Comments, Quotes scan.Choice
	Delimiter, Decimal       string
	Separate, Sides          string
	Weigh                    map[string]float64
	KeepNA                   bool
}

// A Sheet is rows of text, with the options that apply to them.
//
// A typed file, such as Parquet or JSON, is read as a sheet too, so that one set of rules covers every
// table. Its reader spells each value by its type: a date in ISO form, and a null as an empty cell.
type Sheet struct {
	*scan.Text
	Options Options

	// These are set for a typed file.
	Kind     string        // for the summary
	Dialect  *scan.Dialect // of the rows
	Names    []string      // of the columns, if the file has them apart from its rows
	Columnar Columnar      // that the rows come from, if any

	head []byte // the first lines
}

// ListMark divides the items of a list that a typed file holds in one cell. It is ASCII's unit separator.
const ListMark = "\x1f"

// A Columnar file can be read a column at a time, which is faster than as text.
type Columnar interface {
	// Rows returns the rows from a place on, with every column but the given ones left unread.
	Rows(from int, columns []int) *scan.Text
	// ReadColumns adds edges for as long as every value is valid. It returns the place
	// of the rows that are left, or -1 if there are none.
	ReadColumns(*collect.Collector, Columns, cell.Notation, cell.Clock) (int, error)
}

// Read reads a sheet in the format of its options, or else as edges or a matrix, whichever it clearly is.
func Read(c *collect.Collector, t *Sheet) (err error) {
	if t.head, err = t.Head(); err != nil {
		return err
	}
	if t.Options.Format == "" && len(t.Options.Columns) == 1 && cell.IsInteger(t.Options.Columns[0]) {
		t.Options.Format = "matrix" // which alone takes one column
	}
	switch t.Options.Format {
	case "matrix":
		m, err := t.matrixLayout()
		if err != nil {
			return err
		}
		return m.read(c, t)
	case "adjlist", "baskets", "gmt":
		return readLists(c, t)
	}
	if t.Options.Format == "" && t.Options.Columns == nil && t.Options.Where == nil && t.Options.Separate == "" {
		if m, err := t.matrixLayout(); err == nil && m.isEvident() {
			return m.read(c, t)
		}
	}
	return readEdges(c, t)
}

// describe names the kind of file, for the summary.
func (t *Sheet) describe(d scan.Dialect) string {
	return cmp.Or(t.Kind, delimiterName(d.Delimiter)+"-separated")
}

func setting(option string, value any) fault.Setting {
	return fault.Setting{Option: option, Value: value}
}

// The settings that several messages advise.
var (
	withHeader    = setting("Header", true)
	withoutHeader = setting("Header", false)
	asAdjacency   = setting("Format", "adjlist")
	asBaskets     = setting("Format", "baskets")
	asMatrix      = setting("Format", "matrix")
	netReturns    = setting("Net", true)
)
