// Package table reads the networks that come as rows of cells: edge lists, adjacency lists and
// incidence matrices. It also reads tables of labels.
//
// The delimiter, the header and the columns are judged from a sample of the first rows,
// and every later row is held to them.
package table

import (
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// Options say how to read a table. They are those of graphio.Options, in one spelling each.
type Options struct {
	collect.Options
	Format                   string
	Columns                  []string
	Header, Comments, Quotes scan.Choice
	Delimiter, Decimal       string
}

// A Sheet is rows of text, with the options that apply to them.
type Sheet struct {
	*scan.Text
	Head     []byte
	Options  Options
	Kind     string   // for the summary, where the rows come from a binary format
	Columnar Columnar // that the rows come from, if any
}

// A Columnar file is faster to read by columns than as text.
type Columnar interface {
	// ReadColumns adds edges for as long as every value is valid. It returns the rows that
	// are left, or nil if there are none.
	ReadColumns(*collect.Collector, Columns, cell.Notation) (*scan.Text, error)
}

func setting(option string, value any) fault.Setting {
	return fault.Setting{Option: option, Value: value}
}
