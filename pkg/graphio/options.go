package graphio

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/twomode-go/twomode/pkg/progress"
)

// A Choice settles a question about a file, or leaves it to the reader.
type Choice uint8

// The choices.
const (
	Detect Choice = iota // decide from the file, and fail if it can be read both ways
	Yes
	No
)

// ParseChoice reads yes or true, no or false, and "" for Detect.
func ParseChoice(answer string) (Choice, error) {
	choice, known := map[string]Choice{"": Detect, "yes": Yes, "true": Yes, "no": No, "false": No}[strings.ToLower(answer)]
	if !known {
		return Detect, fmt.Errorf(`%q is no answer: give "yes", "no", or "" to decide from the file`, answer)
	}
	return choice, nil
}

// Options say how to read a network. The zero value reads any file that can be
// read in only one way. Errors name an option by its flag: --min-weight is MinWeight.
type Options struct {
	// Format is found from the content when empty. Adjacency lists and incidence
	// matrices must be asked for.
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
	// SkipBadRows counts and skips the rows that would be errors.
	SkipBadRows bool
	// TopLabels and BottomLabels are the paths of tables that give a name, its
	// display label and any further attributes.
	TopLabels, BottomLabels string

	Progress progress.Func
}

// A Summary says what was read, what was chosen and what was left out.
type Summary struct {
	Top, Bottom, Edges int
	Merged             int      // repeats of a pair, added into its edge
	Skipped            int      // bad rows, under SkipBadRows
	Light              int      // edges under MinWeight
	Notes              []string // the format, header and columns that were chosen
}

// String is the summary on one line.
func (s Summary) String() string {
	parts := []string{fmt.Sprintf("%s, %s, %s",
		count(s.Top, "top node"), count(s.Bottom, "bottom node"), count(s.Edges, "edge"))}
	if s.Merged > 0 {
		parts = append(parts, count(s.Merged, "repeated pair")+" merged")
	}
	if s.Skipped > 0 {
		parts = append(parts, count(s.Skipped, "bad row")+" skipped")
	}
	if s.Light > 0 {
		parts = append(parts, count(s.Light, "edge")+" under the least weight dropped")
	}
	return strings.Join(append(parts, s.Notes...), "; ")
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// settle checks the options, and gives each setting one spelling.
func (o *Options) settle() error {
	if o.Format == TSV || o.Format == CSV {
		o.Format, o.Delimiter = Edges, cmp.Or(o.Delimiter, map[Format]string{TSV: "\t", CSV: ","}[o.Format])
	}
	words := map[string]string{"tab": "\t", `\t`: "\t", "space": " ", "comma": ",", "semicolon": ";", "point": "."}
	o.Delimiter, o.Decimal = cmp.Or(words[o.Delimiter], o.Delimiter), cmp.Or(words[o.Decimal], o.Decimal)
	if o.Delimiter != "\t" && o.Delimiter != "" { // fields are trimmed anyway
		o.Delimiter = cmp.Or(strings.Trim(o.Delimiter, " "), " ")
	}
	switch {
	case !slices.Contains([]Format{"", Edges, AdjacencyList, Matrix, MatrixMarket, Pajek, Parquet, NPZ, XLSX, Binary}, o.Format):
		return fmt.Errorf("--format %q cannot be read: use edges, adjlist, matrix, mtx, pajek, parquet, npz, xlsx or bigraph", o.Format)
	case strings.ContainsFunc(o.Delimiter, func(c rune) bool { return c == '"' || c == '\r' || c == '\n' || c == 0 || c > unicode.MaxASCII }):
		return fmt.Errorf("--delimiter %q must be ASCII, with no quote or line end", o.Delimiter)
	case o.Decimal != "" && o.Decimal != "." && o.Decimal != ",":
		return fmt.Errorf("--decimal %q must be point or comma", o.Decimal)
	case !(o.MinWeight >= 0 && o.MinWeight <= math.MaxFloat32):
		return fmt.Errorf("--min-weight %v must be finite and not negative", o.MinWeight)
	}
	return nil
}

// needsWeights is false when the weights can be left unread, whatever they hold.
func (o *Options) needsWeights() bool { return !o.Unweighted || o.MinWeight > 0 }

// quote shows a cell in a message, cut short if it is long.
func quote(cell string) string {
	if utf8.RuneCountInString(cell) > 40 {
		return fmt.Sprintf("%.40q…", cell)
	}
	return strconv.Quote(cell)
}
