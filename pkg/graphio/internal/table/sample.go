package table

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// The layout of a file is judged from its first rows.
const (
	minSample = 50
	maxSample = 500
)

// A row is a row of the sample.
type row struct {
	cells      []string
	filled     int // cells up to the last that is not empty
	marked     bool
	fault      error
	comment    string // the plain comment just above, if any
	line, last int    // its first and last lines
	end        int    // the offset of what follows
}

type rows []row

// sample splits the first rows of a sheet.
func (t *Sheet) sample(d scan.Dialect, limit int) (sample rows) {
	var comment string
	s := &scan.Scanner{Dialect: d, OnComment: func(line []byte) { comment = string(line) }}
	for s.Reset(t.Head, t.Ended); len(sample) < limit && s.Next(); comment = "" {
		sample = append(sample, row{s.Strings(), s.Filled, s.Marked, s.Err, comment, s.RowLine, s.Line, s.At})
	}
	return sample
}

func (r rows) unmarked() rows {
	return slices.DeleteFunc(slices.Clone(r), func(r row) bool { return r.marked })
}

// width returns the commonest number of cells, the earliest on a tie, and how many rows have it.
func (r rows) width() (width, agreeing int) {
	counts := map[int]int{}
	for _, row := range r {
		counts[len(row.cells)]++
	}
	for _, row := range r {
		if counts[len(row.cells)] > agreeing {
			width, agreeing = len(row.cells), counts[len(row.cells)]
		}
	}
	return width, agreeing
}

// column returns the cells of a column that are not empty.
func (r rows) column(i int) (cells []string) {
	for _, row := range r {
		if i < len(row.cells) && row.cells[i] != "" {
			cells = append(cells, row.cells[i])
		}
	}
	return cells
}

// all reports whether there are cells, and every one passes a test.
func all(cells []string, test func(string) bool) bool {
	return len(cells) > 0 && countIf(cells, test) == len(cells)
}

// most reports whether more than half of the cells pass a test.
func most(cells []string, test func(string) bool) bool { return 2*countIf(cells, test) > len(cells) }

func countIf[T any](values []T, test func(T) bool) (n int) {
	for _, value := range values {
		if test(value) {
			n++
		}
	}
	return n
}

func distinct(cells []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(cells)))) == len(cells)
}

var delimiterNames = map[string]string{"\t": "tab", " ": "space", ",": "comma", ";": "semicolon"}

func delimiterName(delimiter string) string {
	if name, found := delimiterNames[delimiter]; found {
		return name
	}
	return strconv.Quote(delimiter)
}

// A trial is how well one delimiter divides the sample.
type trial struct {
	delimiter string
	rows      rows
	width     int
	divided   float64 // the share of rows that have several fields
	score     float64
}

func (t *Sheet) try(d scan.Dialect, ragged bool) trial {
	sample := t.sample(d, minSample)
	if unmarked := sample.unmarked(); len(unmarked) > 0 {
		sample = unmarked
	}
	divided := slices.DeleteFunc(slices.Clone(sample), func(r row) bool { return len(r.cells) < 2 })
	width, agreeing := divided.width()
	if ragged {
		agreeing = len(divided)
	}
	total := float64(max(1, len(sample)))
	return trial{d.Delimiter, divided, width, float64(len(divided)) / total, float64(agreeing) / total}
}

// explains reports whether, divided this way, every comma is part of a number or of
// a phrase such as "Smith, J.", in rows that are not merely spaced out.
func (tr trial) explains(other string) bool {
	for _, row := range tr.rows {
		for i, text := range row.cells {
			isPhrase := tr.delimiter != " " && strings.Count(text, other) == strings.Count(text, other+" ")
			if strings.Contains(text, other) && !isPhrase && (!cell.IsNumber(text) || tr.delimiter == " " && i < 2) {
				return false
			}
		}
	}
	return true
}

// dialect finds the delimiter that divides the first rows most evenly. If they are
// meant to be ragged, it need only divide them.
func (t *Sheet) dialect(ragged bool) (scan.Dialect, error) {
	d := scan.Dialect{Delimiter: t.Options.Delimiter, Quotes: t.Options.Quotes, Comments: t.Options.Comments}
	d.CountsRows = t.Unit == "row"
	if len(t.Head) > 5 && bytes.EqualFold(t.Head[:4], []byte("sep=")) && t.Head[4] < 0x80 && scan.LineEnds(t.Head[4:5]) == 0 && scan.LineEnds(t.Head[5:6]) == 1 {
		if d.Delimiter == "" && t.Head[4] != '"' { // Excel's hint
			d.Delimiter = string(t.Head[4])
		}
		t.Skip(1, len("sep=;"))
		t.Line, t.Head = t.Line-1, t.Head[len("sep=;"):] // The line end is still to come.
	}
	if d.Delimiter != "" {
		return d, nil
	}
	try := func(delimiter string) trial {
		d := d
		d.Delimiter = delimiter
		return t.try(d, ragged)
	}
	best, rival := try("\t"), ""
	for _, delimiter := range []string{"::", ";", "|", ","} {
		switch next := try(delimiter); {
		case next.score > best.score:
			best, rival = next, ""
		case next.score < best.score || next.score == 0 || best.delimiter == "\t" || best.explains(delimiter):
		case best.delimiter == "|" || next.explains(best.delimiter) || next.width > best.width && best.width == 2 && !ragged && next.endsInNumbers():
			best = next
		case best.width <= next.width || ragged:
			rival = delimiter
		}
	}
	if spaces := try(" "); spaces.beats(best) {
		best, rival = spaces, ""
	}
	if rival != "" {
		return d, fault.Errorf("both %s and %s divide the rows evenly: pass one as %v",
			delimiterName(best.delimiter), delimiterName(rival), setting("Delimiter", nil))
	}
	d.Delimiter = best.delimiter
	return d, nil
}

func (tr trial) endsInNumbers() bool { return most(tr.rows.column(tr.width-1), cell.IsNumber) }

// beats says when to divide at spaces, which so many names hold that an even
// division alone proves little.
func (tr trial) beats(best trial) bool {
	switch {
	case tr.divided == 0 || tr.score < best.score:
		return false
	case best.divided <= 1.0/3:
		return true
	case best.delimiter == ",":
		return tr.explains(",")
	case best.delimiter == "\t": // tabs and spaces may be mixed
		numbers := !slices.ContainsFunc(tr.rows, func(r row) bool { return !all(r.cells[:2], cell.IsInteger) })
		return tr.score > best.score && (tr.width <= best.width || numbers) || numbers && !all(best.rows.column(0), cell.IsNumber)
	}
	return false
}

var errMarked = scan.Fatal(fault.Errorf("it starts with # or %% yet has the form of a row: "+
	"pass %v to skip such lines, or %v to read them", setting("Comments", true), setting("Comments", false)))

// settleMarks takes # and % for parts of names if most rows start with them, as hashtags do.
func settleMarks(d *scan.Dialect, sample rows) {
	width, _ := sample.width()
	if marked := countIf(sample, func(r row) bool { return r.marked && len(r.cells) == width }); width > 1 && marked > 1 && 3*marked >= 2*len(sample)-2 {
		d.Comments = scan.No
		for i := range sample {
			sample[i].marked = false
		}
	}
}
