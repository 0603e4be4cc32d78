package graphio

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// An edgeLayout is what is known about the rows of an edge list.
type edgeLayout struct {
	columns
	notation
	names       []string
	width, room int   // a row has at least width fields, and none filled past room
	numeric     []int // the columns that hold only numbers in the sample
	plain       bool
	mayRepeat   bool // the header, as where files were joined
	guarded     bool // names have the apostrophes that disarm formulas
}

func (c *collector) readEdges(t *sheet) error {
	d, err := t.dialect(false)
	if err != nil {
		return err
	}
	sample := t.sample(d, maxSample)
	d.settleMarks(sample)
	h := t.heading(d, sample)
	l := &edgeLayout{names: h.names}
	if len(h.body) == 0 {
		if at := slices.IndexFunc(sample, func(r row) bool { return r.marked && r.filled > 1 }); at >= 0 {
			return t.at(&lineError{sample[at].line, errMarked})
		}
		if !t.ended {
			return fmt.Errorf("the first %d MiB of the file hold no edge", len(t.head)>>20)
		}
		return errNoEdges
	}
	if errors.Is(h.body[0].fault, errManyFields) {
		return t.at(&lineError{h.body[0].line, errManyFields})
	}
	if err := l.measure(t, h); err != nil {
		return err
	}
	if err := l.pick(t, d, h); err != nil {
		return err
	}
	// This package's own header vouches for the way that the rest is written.
	if len(h.names) > 1 && (h.names[0] == "top" && h.names[1] == "bottom" || h.names[0] == "source" && h.names[1] == "target") {
		d.quotes, l.guarded = cmp.Or(d.quotes, Yes), d.delimiter == ","
	}
	l.plain, l.mayRepeat = l.isPlain(d), h.names != nil && t.parquet == nil
	header := "header"
	if h.names == nil {
		header = "no header"
	}
	c.note("%s, %s, %s", t.describe(d), header, l.describe(h.names, l.width))
	c.noteCount(h.titles, "title row")
	t.skip(h.above.last, h.above.end)
	if t.parquet != nil {
		if t.text, err = c.readColumns(t.parquet, l); t.text == nil {
			return err
		}
	}
	return c.parseNamed(t.text, d, l.parse)
}

func (t *sheet) describe(d dialect) string {
	return cmp.Or(t.kind, delimiterName(d.delimiter)+"-separated")
}

// measure finds how many fields a row has.
func (l *edgeLayout) measure(t *sheet, h heading) error {
	divided := slices.DeleteFunc(slices.Clone(h.body), func(r row) bool { return r.filled < 2 })
	room, agreeing := divided.width()
	switch {
	case h.names != nil:
		for l.width, l.room = len(h.names), len(h.names); h.names[l.width-1] == "" && l.width > 2; {
			l.width--
		}
		return nil
	case room == 0:
		return t.at(&lineError{h.body[0].line, fmt.Errorf("%s is a single field, and an edge needs two: pass --delimiter if the fields are divided in an unusual way",
			quote(h.body[0].cells[0]))})
	case 3*agreeing < 2*len(divided) && t.options.Format == "" && len(divided) > 2:
		odd := divided[slices.IndexFunc(divided, func(r row) bool { return len(r.cells) != len(divided[0].cells) })]
		return t.at(&lineError{odd.line, fmt.Errorf("it has %d fields where the first row has %d: if a row lists a node and its neighbors, pass --format adjlist",
			len(odd.cells), len(divided[0].cells))})
	case h.body[0].filled == 1 && !t.options.SkipBadRows:
		return t.at(&lineError{h.body[0].line, errors.New("it has 1 field: pass --header if it is a title above a header, --format adjlist for an adjacency list, or --skip-bad-rows")})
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
func (l *edgeLayout) pick(t *sheet, d dialect, h heading) (err error) {
	options := t.options
	switch {
	case options.Columns != nil:
		if l.columns, err = givenColumns(options.Columns, h.names, l.width); err == nil && l.time < 0 {
			l.time = slices.IndexFunc(h.names, func(name string) bool { return roleOf(name) == timeRole })
		}
	case options.Format != Edges && h.looksLikeMatrix(l.width):
		err = errors.New("the file looks like an incidence matrix: pass --format matrix, or --format edges if each row is an edge")
	case h.names != nil:
		l.columns, err = namedColumns(h, options.needsWeights())
	default:
		l.columns, err = unnamedColumns(h.body, l.width, d, options.needsWeights())
	}
	if err != nil {
		return err
	}
	if !options.Times {
		l.time = -1
	} else if l.time < 0 {
		return errNoTimes
	}
	if !options.needsWeights() {
		l.weight = -1
	}
	var weights []string
	if l.weight >= 0 {
		weights = h.body.column(l.weight)
	}
	l.notation = notationOf(options, d, weights)
	l.width = max(l.width, l.top+1, l.bottom+1, l.weight+1, l.time+1)
	for i := 1; i < min(l.width, 4); i++ {
		if all(h.body.column(i), isNumber) {
			l.numeric = append(l.numeric, i)
		}
	}
	return nil
}

var errEmptyName = errors.New("a name is empty")

func errWidth(s *scanner, width int) error {
	return fmt.Errorf("it has %s, and a row here has %d", count(len(s.fields), "field"), width)
}

// parse is the rowParser of an edge list.
func (l *edgeLayout) parse(b *batch) error {
	if b.marked || b.fault != nil || len(b.fields) < l.width || b.filled > l.room {
		return l.misfit(b)
	}
	top, bottom := b.fields[l.top], b.fields[l.bottom]
	if uint32(top.hi-top.lo-1) >= maxName || uint32(bottom.hi-bottom.lo-1) >= maxName {
		if top.lo == top.hi || bottom.lo == bottom.hi {
			return errEmptyName
		}
		return errLongName
	}
	if l.mayBeHeader(b.field(l.top)) && slices.Equal(b.strings()[:l.width], l.names[:l.width]) {
		b.headers++
		return nil
	}
	var weight float32
	if l.weight >= 0 {
		var err error
		if weight, err = l.parseWeight(b.field(l.weight)); err != nil {
			return l.hint(err, len(b.field(l.weight)) == 0)
		}
	}
	if l.time >= 0 {
		time, err := l.parseTime(string(b.field(l.time)))
		if err != nil {
			return err
		}
		b.edges.Times = append(b.edges.Times, time)
	}
	if l.weight >= 0 {
		b.edges.Weights = append(b.edges.Weights, weight)
	}
	if l.guarded {
		top, bottom = unguard(b.text, top), unguard(b.text, bottom)
	}
	b.addEdge(top, bottom)
	if l.plain {
		l.parsePlain(b)
	}
	return nil
}

func (l *edgeLayout) mayBeHeader(top []byte) bool {
	if !l.mayRepeat {
		return false
	}
	name := l.names[l.top]
	return len(top) == len(name) && top[0] == name[0] && string(top) == name
}

// misfit explains a row that is not of the table's form, unless it is a comment.
func (l *edgeLayout) misfit(b *batch) error {
	fits := len(b.fields) >= l.width && b.filled <= l.room
	switch {
	case b.marked && b.line > b.rowLine, // as a comment, it would end at its first line
		b.marked && fits && !slices.ContainsFunc(l.numeric, func(i int) bool { return !isNumber(string(b.field(i))) }):
		return errMarked
	case b.marked:
		b.ignored++
		return nil
	case b.fault != nil:
		return b.fault
	}
	return l.hint(errWidth(&b.scanner, l.width), true)
}

// hint adds that a ragged file with no header may be an adjacency list.
func (l *edgeLayout) hint(err error, ragged bool) error {
	if l.names != nil || !ragged {
		return err
	}
	return fmt.Errorf("%w; an adjacency list needs --format adjlist", err)
}

func unguard(text []byte, name span) span {
	if text[name.lo] == '\'' && isFormula(string(text[name.lo:name.hi])) {
		name.lo++
	}
	return name
}
