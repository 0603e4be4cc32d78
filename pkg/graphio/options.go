package graphio

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/graphio/internal/table"
	"github.com/twomode-go/twomode/pkg/progress"
)

// A Choice settles a question about a file. The zero value leaves it to the reader, which
// fails if the file can be read both ways. "true" and "false" stand for Yes and No.
type Choice string

// The choices.
const (
	Yes Choice = "yes"
	No  Choice = "no"
)

var choices = map[Choice]scan.Choice{"": scan.Detect, Yes: scan.Yes, "true": scan.Yes, No: scan.No, "false": scan.No}

// Options say how to read a network. The zero value reads any file that can be
// read in only one way.
type Options struct {
	// Format is found from the content when empty. AdjacencyList and Matrix must be
	// asked for. The other names are those of the constants, "pajek" and "npz".
	Format Format
	// Columns are the top, bottom and, if wanted, weight columns, each a name from
	// the header or a number from 1. A fourth is the time column; the weight may
	// then be "".
	Columns []string
	// Header says whether the first row names the columns.
	Header Choice
	// Delimiter is the text between fields. A space stands for any run of spaces and tabs.
	Delimiter string
	// Decimal is the decimal mark of the weights, "." or ",".
	Decimal string
	// Comments says whether a line that starts with # or % is a comment.
	Comments Choice
	// Quotes says whether double quotes enclose a field.
	Quotes Choice
	// Encoding is a WHATWG label such as "latin1". The default is UTF-8, and a
	// byte-order mark overrides both.
	Encoding string
	// Sheet names the sheet to read in a workbook that has several.
	Sheet string

	// Unweighted gives every edge weight 1, however often its pair is listed.
	Unweighted bool
	// MinWeight drops the edges whose summed weight is less, and the nodes that
	// lose their last edge. It applies before Unweighted.
	MinWeight float64
	// Times reads the time column, which must exist, into the graph's Rows.Times.
	// Numbers stay as they are, and dates become Unix seconds.
	Times bool
	// TimesIfAny is Times for a file that may have no times, or none that can be read.
	TimesIfAny bool
	// SkipBadRows counts and skips the rows that would be errors.
	SkipBadRows bool
	// TopLabels and BottomLabels are the paths of tables that give a name, its
	// display label and any further attributes.
	TopLabels, BottomLabels string

	Progress progress.Func
}

// readable are the values of Options.Format, but for TSV and CSV.
var readable = []string{"edges", "adjlist", "matrix", "mtx", "pajek", "parquet", "npz", "xlsx", "bigraph"}

// markNames are the words that may stand for a delimiter or a decimal mark.
var markNames = map[string]string{"tab": "\t", `\t`: "\t", "space": " ", "comma": ",", "semicolon": ";", "point": "."}

// normalize gives each setting one spelling, and checks it.
func (o *Options) normalize() error {
	switch o.Format {
	case TSV:
		o.Format, o.Delimiter = Edges, cmp.Or(o.Delimiter, "\t")
	case CSV:
		o.Format, o.Delimiter = Edges, cmp.Or(o.Delimiter, ",")
	}
	o.Decimal = cmp.Or(markNames[o.Decimal], o.Decimal)
	o.Delimiter = cmp.Or(markNames[o.Delimiter], o.Delimiter)
	if o.Delimiter != "" { // Fields are trimmed anyway.
		o.Delimiter = cmp.Or(strings.Trim(o.Delimiter, " "), " ")
	}
	for option, choice := range map[string]*Choice{"Header": &o.Header, "Comments": &o.Comments, "Quotes": &o.Quotes} {
		*choice = Choice(strings.ToLower(string(*choice)))
		if _, known := choices[*choice]; !known {
			return invalid(option, string(*choice), `is no answer: give "yes", "no", or "" to decide from the file`)
		}
	}
	cannotDelimit := func(c rune) bool { return c > unicode.MaxASCII || strings.ContainsRune("\"\r\n\x00", c) }
	switch {
	case o.Format != "" && !slices.Contains(readable, string(o.Format)):
		return invalid("Format", string(o.Format), "cannot be read: use one of "+strings.Join(readable, ", "))
	case strings.ContainsFunc(o.Delimiter, cannotDelimit):
		return invalid("Delimiter", o.Delimiter, "must be ASCII, with no quote or line end")
	case o.Decimal != "" && o.Decimal != "." && o.Decimal != ",":
		return invalid("Decimal", o.Decimal, "must be point or comma")
	case !(o.MinWeight >= 0 && o.MinWeight <= math.MaxFloat32):
		return invalid("MinWeight", o.MinWeight, "must be finite and not negative")
	}
	return nil
}

func invalid(option string, value any, complaint string) error {
	return fault.Errorf("%v %s", fault.Setting{Option: option, Value: value}, complaint)
}

func (o *Options) forCollector() collect.Options {
	return collect.Options{
		Weights:     !o.Unweighted || o.MinWeight > 0,
		Times:       o.Times,
		TimesIfAny:  o.TimesIfAny,
		SkipBadRows: o.SkipBadRows,
		Progress:    o.Progress,
	}
}

func (o *Options) forTable() table.Options {
	return table.Options{
		Options:   o.forCollector(),
		Format:    string(o.Format),
		Columns:   o.Columns,
		Header:    choices[o.Header],
		Comments:  choices[o.Comments],
		Quotes:    choices[o.Quotes],
		Delimiter: o.Delimiter,
		Decimal:   o.Decimal,
	}
}
