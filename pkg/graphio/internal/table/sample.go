package table

import (
	"slices"
	"strconv"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// maxSample is how many rows the header and the columns are judged from. The
// delimiter, for which several are tried, takes only scan.HeadRows.
const maxSample = 500

// A row is a row of the sample.
type row struct {
	cells      []string
	filled     int  // cells up to the last that is not empty
	marked     bool // it starts with a comment mark
	err        error
	comment    string // the plain comment just above, if any
	line, last int    // its first and last lines
	end        int    // the offset of what follows
}

type rows []row

// sample splits the first rows of a sheet.
func (t *Sheet) sample(d scan.Dialect, limit int) (sample rows) {
	var comment string
	s := &scan.Scanner{Dialect: d, OnComment: func(line []byte) { comment = string(line) }}
	s.Reset(t.head, t.Ended)
	for len(sample) < limit && s.Next() {
		sample = append(sample, row{s.Strings(), s.Filled, s.Marked, s.Err, comment, s.RowLine, s.Line, s.At})
		comment = ""
	}
	return sample
}

// layoutSample finds the dialect, and splits the first rows by it. Rows that are meant to be ragged need not agree.
func (t *Sheet) layoutSample(ragged bool, limit int) (scan.Dialect, rows, error) {
	d, err := t.dialect(ragged)
	if err != nil {
		return d, nil, err
	}
	sample := t.sample(d, limit)
	if sample.marksAreData() {
		d.Comments = scan.No
		for i := range sample {
			sample[i].marked = false
		}
	}
	return d, sample, nil
}

// marksAreData reports whether two thirds of the rows, but for a header, start with # or %, as hashtags do.
func (r rows) marksAreData() bool {
	width, _ := r.width()
	marked := countIf(r, func(r row) bool { return r.marked && len(r.cells) == width })
	return width > 1 && marked > 1 && 3*marked >= 2*(len(r)-1)
}

var errMarked = scan.Fatal(fault.Errorf("it starts with # or %% yet has the form of a row: "+
	"pass %v to skip such lines, or %v to read them", setting("Comments", true), setting("Comments", false)))

func (r rows) unmarked() rows {
	return slices.DeleteFunc(slices.Clone(r), func(r row) bool { return r.marked })
}

// divided keeps the rows that have at least two cells, not counting empty ones at the end.
func (r rows) divided() rows {
	return slices.DeleteFunc(slices.Clone(r), func(r row) bool { return r.filled < 2 })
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

// values returns the cells of a column that are not missing.
func (r rows) values(i int) []string { return slices.DeleteFunc(r.column(i), cell.IsMissing) }

// all reports whether there are cells, and every one passes a test.
func all(cells []string, test func(string) bool) bool {
	return len(cells) > 0 && !slices.ContainsFunc(cells, func(text string) bool { return !test(text) })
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

// unique returns each of the cells once, in sorted order.
func unique(cells []string) []string { return slices.Compact(slices.Sorted(slices.Values(cells))) }

func distinct(cells []string) bool { return len(unique(cells)) == len(cells) }

// mostlyRepeats reports whether at most half of the cells are distinct.
func mostlyRepeats(cells []string) bool { return 2*len(unique(cells)) <= len(cells) }

// countsUp reports whether cells are 0, 1, 2 and so on, or 1, 2, 3.
func countsUp(cells []string) bool {
	if len(cells) < 2 {
		return false
	}
	first := 0
	if cells[0] == "1" {
		first = 1
	}
	for i, text := range cells {
		if text != strconv.Itoa(first+i) {
			return false
		}
	}
	return true
}
