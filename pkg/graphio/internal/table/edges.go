package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/nodelink"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// An edgeLayout is what is known about the rows of an edge list.
type edgeLayout struct {
	heading
	Columns
	options         Options
	width, maxWidth int   // a row has at least width fields, and none filled past maxWidth
	numeric         []int // the first columns that hold only numbers in the sample

	conditions []condition
	sides      [2]nameColumn
	weights    weightColumn
	clock      cell.Clock

	weighExample fault.Setting
	ofKinds      bool // the weights of the sample are a few words

	plain     bool // parsePlain applies
	mayRepeat bool // the header may occur again, as where files were joined
}

// readEdges reads a table that has an edge a row.
func readEdges(c *collect.Collector, t *Sheet) error {
	d, sample, err := t.layoutSample(false, maxSample)
	if err != nil {
		return err
	}
	l := &edgeLayout{heading: t.heading(d, sample), options: t.Options}
	if len(l.body) == 0 {
		return t.emptyError(sample)
	}
	if err := l.measure(t); err != nil {
		return err
	}
	if err := l.pickColumns(c.Ctx, t, d); err != nil {
		return err
	}
	if err := l.prepare(c, t, d); err != nil {
		return err
	}
	l.note(c, t, d)

	// Below a header that twomode writes, the rows are taken to follow twomode's quoting and escapes.
	written := l.isOwn() || l.name(0) == "source" && l.name(1) == "target"
	if written {
		d.Quotes = cmp.Or(d.Quotes, scan.Yes)
	}
	escaped := written && d.Delimiter == ","
	if escaped || t.Options.Sides == nodelink.ByColoring { // The edit that follows concerns this file alone.
		if err := c.Flush(); err != nil {
			return err
		}
	}
	if err := c.ExpectTimes(l.Time >= 0); err != nil {
		return err
	}
	listed := c.Listed()
	if err := l.parseRows(c, t, d); err != nil {
		if failure, ok := errors.AsType[*scan.Error](err); ok {
			failure.Err = fmt.Errorf("%w (reading %s)", failure.Err, l.describe(l.Columns))
		}
		return err
	}
	if c.Listed() == listed {
		return nil
	}
	if err := l.checkFirstRow(c, t, c.Listed()-listed); err != nil {
		return err
	}
	if escaped {
		if err := undoEscapes(c); err != nil {
			return err
		}
	}
	return l.settleSides(c)
}

// emptyError says why a sample has no row of data.
func (t *Sheet) emptyError(sample rows) error {
	if at := slices.IndexFunc(sample, func(r row) bool { return r.marked && r.filled > 1 }); at >= 0 {
		return t.ErrorAt(sample[at].line, errMarked)
	}
	if !t.Ended {
		return fmt.Errorf("the first %d MiB of the file hold no edge", len(t.head)>>20)
	}
	return collect.ErrNoEdges
}

// measure finds how many fields a row has.
func (l *edgeLayout) measure(t *Sheet) error {
	first := l.body[0]
	if scan.IsFatal(first.err) || first.err != nil && len(l.body) == 1 {
		return t.ErrorAt(first.line, first.err)
	}
	if err := t.askForLists(l.heading); err != nil {
		return err
	}
	if l.names != nil {
		l.width, l.maxWidth = len(l.names), len(l.names)
		for l.width > 2 && l.names[l.width-1] == "" && len(l.body.column(l.width-1)) == 0 {
			l.width--
		}
		return nil
	}
	divided := l.body.divided()
	switch {
	case len(divided) == 0:
		err := fmt.Errorf("%s is a single field, and an edge needs two", phrase.Quote(first.cells[0]))
		if t.Dialect == nil && t.Options.Delimiter == "" {
			err = fault.Errorf("%w: pass %v if the fields are divided in an unusual way",
				err, setting("Delimiter", nil))
		}
		return t.ErrorAt(first.line, err)
	case first.filled == 1 && !t.Options.SkipBadRows:
		return t.ErrorAt(first.line, t.loneCellError(divided[0]))
	}
	l.body = divided
	l.maxWidth, _ = divided.width()
	for _, row := range divided {
		if len(row.cells) == l.maxWidth {
			l.width = max(l.width, row.filled)
		}
	}
	return nil
}

// loneCellError is the error of a first row of one cell, above a row of several.
func (t *Sheet) loneCellError(next row) error {
	if t.Options.Header != scan.Detect || slices.ContainsFunc(next.cells, cell.IsNumber) {
		return fault.Errorf("it has 1 field, and the rows below have %d: pass %v to leave it out",
			next.filled, collect.SkipBadRows)
	}
	return fault.Errorf("it has 1 field: pass %v if it is a title above a header, or else %v to leave it out",
		withHeader, collect.SkipBadRows)
}

// pickColumns takes the columns from the options, or from the table if that is safe, and otherwise asks.
func (l *edgeLayout) pickColumns(ctx context.Context, t *Sheet, d scan.Dialect) (err error) {
	options := t.Options
	if options.Columns != nil {
		l.Columns, err = l.givenColumns(options.Columns, max(l.width, l.maxWidth))
	} else {
		if options.Format == "" && l.looksLikeMatrix(l.width) {
			return fault.Errorf("the file looks like an incidence matrix: pass %v, or %v if each row is an edge",
				asMatrix, setting("Format", "edges"))
		}
		var safe bool
		l.Columns, safe = l.safeColumns(l.width, options.Weights && options.Weigh == nil)
		if !safe {
			return t.askForColumns(ctx, d, l.heading, l.width)
		}
	}
	if err == nil && options.Weigh != nil && (len(options.Columns) < 3 || l.Weight < 0) {
		l.Weight, err = l.kindsColumn(l.Columns, l.width, options.Weigh)
	}
	if !options.Weights {
		l.Weight = -1
	}
	if !options.Times && !options.TimesIfAny {
		l.Time = -1
	}
	if err == nil && options.Times && l.Time < 0 {
		return collect.ErrNoTimes
	}
	return err
}

// prepare settles how the cells of each chosen column are read.
func (l *edgeLayout) prepare(c *collect.Collector, t *Sheet, d scan.Dialect) (err error) {
	if l.conditions, err = t.conditions(d, l.heading, l.width); err != nil {
		return err
	}
	l.sides = [2]nameColumn{t.nameColumn(l.body.values(l.Top)), t.nameColumn(l.body.values(l.Bottom))}
	if err := t.setSeparators(l.heading, [2]int{l.Top, l.Bottom}, &l.sides); err != nil {
		return err
	}
	if l.Weight >= 0 {
		sample := l.body.values(l.Weight)
		l.weights = t.weightColumn(d, sample)
		l.weighExample, l.ofKinds = weighExample(sample)
	}
	if l.Time >= 0 {
		sample := l.body.values(l.Time)
		l.clock = cell.ClockOf(cell.NotationOf(t.Options.Decimal, d.Delimiter, sample), sample)
	}
	l.width = max(l.width, slices.Max(l.places())+1)
	for i := 1; i < min(l.width, len(l.places())); i++ {
		if all(l.body.column(i), cell.IsNumber) {
			l.numeric = append(l.numeric, i)
		}
	}
	l.plain = l.isPlain(d)
	l.mayRepeat = l.names != nil && t.Names == nil && l.name(l.Top) != ""
	c.SetNouns(nounOf(l.name(l.Top)), nounOf(l.name(l.Bottom)))
	return nil
}

// note tells the summary what was chosen.
func (l *edgeLayout) note(c *collect.Collector, t *Sheet, d scan.Dialect) {
	header := "header"
	if l.names == nil {
		header = "no header"
	}
	c.Note("%s, %s, %s%s", t.describe(d), header, l.describe(l.Columns), l.describeUnused(l.Columns, l.width))
	c.NoteCount(l.titles, "title row")
	for side, place := range []int{l.Top, l.Bottom} {
		if separator := string(l.sides[side].separator); separator != "" && separator != ListMark {
			c.Note("%s cut at %q", l.label(place), separator)
		}
	}
}

// parseRows adds the edges. A columnar file is read by columns where no rule concerns whole rows.
func (l *edgeLayout) parseRows(c *collect.Collector, t *Sheet, d scan.Dialect) (err error) {
	if t.Columnar == nil {
		t.Skip(l.above.last, l.above.end)
		return c.ParseNamed(t.Text, d, l.parse)
	}
	// Reading by columns numbers the names before a bad value, and a row that is skipped must add no name.
	left := 0
	if l.conditions == nil && l.weights.kinds == nil && t.Options.Separate == "" && !c.SkipBadRows {
		left, err = t.Columnar.ReadColumns(c, l.Columns, l.weights.Notation, l.clock)
		if err != nil || left < 0 {
			return err
		}
	}
	used := l.places()
	for _, condition := range l.conditions {
		used = append(used, condition.column)
	}
	return c.ParseNamed(t.Columnar.Rows(left, used), d, l.parse)
}
