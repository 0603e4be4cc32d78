package graphio

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/nodelink"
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
	// Format is found from the content when empty. Besides those that have a constant, it may be "baskets",
	// "gmt", "pajek", "npz", "gexf", "gml" or "json". An adjacency list, baskets and a small matrix must be asked for.
	Format Format
	// Columns are the top, bottom and, if wanted, weight columns, each a name from
	// the header or a number from 1. A fourth is the time column; the weight may
	// then be "". For a matrix it is the one column that names the rows, or "0" for none.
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
	// Sheet picks one of several sheets in a workbook, networks in a Pajek project or arrays in a JSON object.
	Sheet string
	// Separate is the text between several names in one cell, such as ";". With "none", each cell is one name.
	Separate string
	// KeepNA reads NA, NULL, NaN, \N and #N/A as names. Without it they are missing, unless they are in quotes.
	KeepNA bool
	// Sides says how one set of nodes divides into two: by the name of an attribute, by "coloring", which
	// puts neighbors on opposite sides, or as "listed", which puts sources on top and targets at the bottom.
	Sides string

	// Where keeps the rows that meet every condition. Each is a column, one of = != < <= > >=, and
	// a value, as in "rating>=4". Several = on one column are alternatives.
	Where []string
	// Weigh gives the weight of each kind of event that a column names, as in {"view": 1, "purchase": 5}.
	Weigh map[string]float64
	// Net subtracts negative weights, such as returns, from their pair. It drops the
	// pairs that have nothing left, and the nodes that have no edge.
	Net bool

	// Unweighted gives every edge weight 1, however often its pair is listed.
	Unweighted bool
	// MinWeight drops the edges whose summed weight is less, and the nodes that
	// lose their last edge. It applies before Unweighted.
	MinWeight float64
	// Times reads the time column, which must exist, into the graph's Rows.Times.
	// Dates, and Unix times in smaller units, become Unix seconds. Other numbers stay as they are.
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
var readable = []string{
	"edges", "adjlist", "baskets", "matrix", "gmt", "mtx", "pajek", "graphml", "gexf", "gml", "json",
	"parquet", "npz", "xlsx", "bigraph",
}

// markNames are the words that may stand for a delimiter or a decimal mark.
var markNames = map[string]string{"tab": "\t", `\t`: "\t", "space": " ", "comma": ",", "semicolon": ";", "point": "."}

// normalize gives each setting one spelling, and checks it.
func (o *Options) normalize() error {
	switch o.Format {
	case TSV:
		o.Format, o.Delimiter = Edges, cmp.Or(o.Delimiter, "\t")
	case CSV:
		o.Format, o.Delimiter = Edges, cmp.Or(o.Delimiter, ",")
	case "jsonl", "biom":
		o.Format = "json"
	}
	o.Separate = cmp.Or(markNames[o.Separate], o.Separate)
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
	if len(o.Weigh) == 0 {
		o.Weigh = nil
	}
	if len(o.Where) == 0 {
		o.Where = nil
	}
	if len(o.Columns) == 0 {
		o.Columns = nil
	}
	for kind, weight := range o.Weigh {
		if !(math.Abs(weight) <= math.MaxFloat32) || weight < 0 && !o.Net {
			return fault.Errorf("%v must give %q a finite weight, which is negative only with %v",
				fault.Setting{Option: "Weigh"}, kind, fault.Setting{Option: "Net", Value: true})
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
	case o.Net && o.Sides == nodelink.ByColoring:
		return fault.Errorf("%v cannot be combined with %v: a negative weight needs its sides in the same columns",
			fault.Setting{Option: "Net", Value: true}, fault.Setting{Option: "Sides", Value: o.Sides})
	}
	return nil
}

func invalid(option string, value any, complaint string) error {
	return fault.Errorf("%v %s", fault.Setting{Option: option, Value: value}, complaint)
}

func (o *Options) forCollector() collect.Options {
	return collect.Options{
		Weights:     !o.Unweighted || o.MinWeight > 0 || o.Net,
		Unweighted:  o.Unweighted,
		Net:         o.Net,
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
		Separate:  o.Separate,
		Sides:     o.Sides,
		Where:     o.Where,
		Weigh:     o.Weigh,
		KeepNA:    o.KeepNA,
	}
}

// checkApplies refuses an option that is meant to change the network, if the format would ignore it.
func (o *Options) checkApplies(format Format) error {
	const tables, graphs = "edges matrix", "graphml gexf gml nodelink"
	for _, option := range []struct {
		name    string
		given   bool
		formats string
	}{
		{"Columns", o.Columns != nil, tables + " mtx pajek npz bigraph biom " + graphs},
		{"Where", o.Where != nil, "edges"},
		{"Separate", o.Separate != "" && o.Separate != "none", "edges"},
		{"Weigh", o.Weigh != nil, tables},
		{"Net", o.Net, tables},
		{"Sides", o.Sides != "" && o.Sides != nodelink.AsListed && o.Sides != nodelink.ByColoring, graphs},
		{"Times", o.Times, "edges bigraph"},
	} {
		if !option.given || slices.Contains(strings.Fields(option.formats), string(format)) {
			continue
		}
		if option.name == "Times" {
			return fmt.Errorf("a file in the format %s has no times", format)
		}
		return fault.Errorf("%v does not apply to a file in the format %s", fault.Setting{Option: option.name}, format)
	}
	return nil
}
