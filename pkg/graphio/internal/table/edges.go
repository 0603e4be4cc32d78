package table

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/encode"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// An edgeLayout is what is known about the rows of an edge list.
type edgeLayout struct {
	Columns
	Notation    cell.Notation
	names       []string
	width, room int   // a row has at least width fields, and none filled past room
	numeric     []int // the columns that hold only numbers in the sample
	plain       bool
	mayRepeat   bool // the header, as where files were joined
	guarded     bool // names have the apostrophes that disarm formulas
}

// ReadEdges reads a table that has an edge a row.
func ReadEdges(c *collect.Collector, t *Sheet) error {
	d, err := t.dialect(false)
	if err != nil {
		return err
	}
	sample := t.sample(d, maxSample)
	settleMarks(&d, sample)
	h := t.heading(d, sample)
	l := &edgeLayout{names: h.names}
	if len(h.body) == 0 {
		if at := slices.IndexFunc(sample, func(r row) bool { return r.marked && r.filled > 1 }); at >= 0 {
			return t.ErrorAt(sample[at].line, errMarked)
		}
		if !t.Ended {
			return fmt.Errorf("the first %d MiB of the file hold no edge", len(t.Head)>>20)
		}
		return collect.ErrNoEdges
	}
	if errors.Is(h.body[0].fault, scan.ErrManyFields) {
		return t.ErrorAt(h.body[0].line, scan.ErrManyFields)
	}
	if err := l.measure(t, h); err != nil {
		return err
	}
	if err := l.pick(t, d, h); err != nil {
		return err
	}
	// This package's own header vouches for the way that the rest is written.
	if len(h.names) > 1 && (h.names[0] == "top" && h.names[1] == "bottom" || h.names[0] == "source" && h.names[1] == "target") {
		d.Quotes, l.guarded = cmp.Or(d.Quotes, scan.Yes), d.Delimiter == ","
	}
	l.plain, l.mayRepeat = l.isPlain(d), h.names != nil && t.Columnar == nil
	header := "header"
	if h.names == nil {
		header = "no header"
	}
	c.Note("%s, %s, %s", t.describe(d), header, l.describe(h.names, l.width))
	c.NoteCount(h.titles, "title row")
	t.Skip(h.above.last, h.above.end)
	if t.Columnar != nil {
		if t.Text, err = t.Columnar.ReadColumns(c, l.Columns, l.Notation); t.Text == nil {
			return err
		}
	}
	return c.ParseNamed(t.Text, d, l.parse)
}

func (t *Sheet) describe(d scan.Dialect) string {
	return cmp.Or(t.Kind, delimiterName(d.Delimiter)+"-separated")
}

// measure finds how many fields a row has.
func (l *edgeLayout) measure(t *Sheet, h heading) error {
	divided := slices.DeleteFunc(slices.Clone(h.body), func(r row) bool { return r.filled < 2 })
	room, agreeing := divided.width()
	switch {
	case h.names != nil:
		for l.width, l.room = len(h.names), len(h.names); h.names[l.width-1] == "" && l.width > 2; {
			l.width--
		}
		return nil
	case room == 0:
		return t.ErrorAt(h.body[0].line, fault.Errorf("%s is a single field, and an edge needs two: pass %v if the fields are divided in an unusual way",
			phrase.Quote(h.body[0].cells[0]), setting("Delimiter", nil)))
	case 3*agreeing < 2*len(divided) && t.Options.Format == "" && len(divided) > 2:
		odd := divided[slices.IndexFunc(divided, func(r row) bool { return len(r.cells) != len(divided[0].cells) })]
		return t.ErrorAt(odd.line, fault.Errorf("it has %d fields where the first row has %d: if a row lists a node and its neighbors, pass %v",
			len(odd.cells), len(divided[0].cells), setting("Format", "adjlist")))
	case h.body[0].filled == 1 && !t.Options.SkipBadRows:
		return t.ErrorAt(h.body[0].line, fault.Errorf("it has 1 field: pass %v if it is a title above a header, %v for an adjacency list, or %v",
			setting("Header", true), setting("Format", "adjlist"), setting("SkipBadRows", true)))
	}
	l.room = room
	for _, row := range divided {
		if len(row.cells) == room {
			l.width = max(l.width, row.filled)
		}
	}
	return nil
}

// pick chooses the columns, and the notation of the weights.
func (l *edgeLayout) pick(t *Sheet, d scan.Dialect, h heading) (err error) {
	options := t.Options
	switch {
	case options.Columns != nil:
		if l.Columns, err = givenColumns(options.Columns, h.names, l.width); err == nil && l.Time < 0 {
			l.Time = slices.IndexFunc(h.names, func(name string) bool { return roleOf(name) == timeRole })
		}
	case options.Format != "edges" && h.looksLikeMatrix(l.width):
		err = fault.Errorf("the file looks like an incidence matrix: pass %v, or %v if each row is an edge",
			setting("Format", "matrix"), setting("Format", "edges"))
	case h.names != nil:
		l.Columns, err = namedColumns(h, options.Weights)
	default:
		l.Columns, err = unnamedColumns(h.body, l.width, d, options.Weights)
	}
	if err != nil {
		return err
	}
	if !options.Times && !options.TimesIfAny {
		l.Time = -1
	} else if l.Time < 0 && options.Times {
		return collect.ErrNoTimes
	}
	if !options.Weights {
		l.Weight = -1
	}
	var weights []string
	if l.Weight >= 0 {
		weights = h.body.column(l.Weight)
	}
	l.Notation = cell.NotationOf(options.Decimal, d.Delimiter, weights)
	l.width = max(l.width, l.Top+1, l.Bottom+1, l.Weight+1, l.Time+1)
	for i := 1; i < min(l.width, 4); i++ {
		if all(h.body.column(i), cell.IsNumber) {
			l.numeric = append(l.numeric, i)
		}
	}
	return nil
}

var errEmptyName = errors.New("a name is empty")

// parse is the rowParser of an edge list.
func (l *edgeLayout) parse(b *collect.Batch) error {
	if b.Marked || b.Err != nil || len(b.Fields) < l.width || b.Filled > l.room {
		return l.misfit(b)
	}
	top, bottom := b.Fields[l.Top], b.Fields[l.Bottom]
	if uint32(top.Hi-top.Lo-1) >= collect.MaxName || uint32(bottom.Hi-bottom.Lo-1) >= collect.MaxName {
		if top.Lo == top.Hi || bottom.Lo == bottom.Hi {
			return errEmptyName
		}
		return collect.ErrLongName
	}
	if l.mayBeHeader(b.Field(l.Top)) && slices.Equal(b.Strings()[:l.width], l.names[:l.width]) {
		b.Headers++
		return nil
	}
	var weight float32
	if l.Weight >= 0 {
		var err error
		if weight, err = l.Notation.Weight(b.Field(l.Weight)); err != nil {
			return l.hint(err, len(b.Field(l.Weight)) == 0)
		}
	}
	if l.Time >= 0 {
		time, err := l.Notation.Time(string(b.Field(l.Time)))
		if err != nil {
			return err
		}
		b.Edges.Times = append(b.Edges.Times, time)
	}
	if l.Weight >= 0 {
		b.Edges.Weights = append(b.Edges.Weights, weight)
	}
	if l.guarded {
		top, bottom = unguard(b.Text, top), unguard(b.Text, bottom)
	}
	b.AddEdge(top, bottom)
	if l.plain {
		l.parsePlain(b)
	}
	return nil
}

func (l *edgeLayout) mayBeHeader(top []byte) bool {
	if !l.mayRepeat {
		return false
	}
	name := l.names[l.Top]
	return len(top) == len(name) && top[0] == name[0] && string(top) == name
}

// misfit explains a row that is not of the table's form, unless it is a comment.
func (l *edgeLayout) misfit(b *collect.Batch) error {
	fits := len(b.Fields) >= l.width && b.Filled <= l.room
	switch {
	case b.Marked && b.Line > b.RowLine, // as a comment, it would end at its first line
		b.Marked && fits && !slices.ContainsFunc(l.numeric, func(i int) bool { return !cell.IsNumber(string(b.Field(i))) }):
		return errMarked
	case b.Marked:
		b.Ignored++
		return nil
	case b.Err != nil:
		return b.Err
	}
	return l.hint(b.WidthError(l.width), true)
}

// hint adds that a ragged file with no header may be an adjacency list.
func (l *edgeLayout) hint(err error, ragged bool) error {
	if l.names != nil || !ragged {
		return err
	}
	return fault.Errorf("%w; an adjacency list needs %v",
		err, setting("Format", "adjlist"))
}

func unguard(text []byte, name scan.Span) scan.Span {
	if text[name.Lo] == '\'' && encode.IsFormula(string(text[name.Lo:name.Hi])) {
		name.Lo++
	}
	return name
}
