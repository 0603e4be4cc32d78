package table

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

var delimiterNames = map[string]string{"\t": "tab", " ": "space", ",": "comma", ";": "semicolon"}

func delimiterName(delimiter string) string {
	return cmp.Or(delimiterNames[delimiter], strconv.Quote(delimiter))
}

// dialect finds the delimiter that divides the first rows most evenly. If they are
// meant to be ragged, it need only divide them.
func (t *Sheet) dialect(ragged bool) (scan.Dialect, error) {
	if t.Dialect != nil {
		return *t.Dialect, nil
	}
	t.takeExcelHint()
	d := scan.Dialect{Delimiter: t.Options.Delimiter, Quotes: t.Options.Quotes, Comments: t.Options.Comments}
	if d.Delimiter != "" {
		return d, nil
	}
	try := func(delimiter string) trial {
		d.Delimiter = delimiter
		return t.try(d, ragged)
	}
	best, rival := try("\t"), ""
	for _, delimiter := range []string{"::", ";", "|", ","} {
		switch next := try(delimiter); {
		case next.score > best.score:
			best, rival = next, ""
		case next.score < best.score || next.score == 0 || best.delimiter == "\t" || best.explains(delimiter):
		case next.winsTie(best, ragged):
			best = next
		case best.width <= next.width || ragged:
			rival = delimiter
		}
	}
	if spaces := try(" "); spaces.spacesBeat(best) {
		best, rival = spaces, ""
	}
	if rival != "" {
		one, other := cmp.Or(delimiterNames[best.delimiter], best.delimiter), cmp.Or(delimiterNames[rival], rival)
		return d, fault.Errorf("two delimiters divide the rows evenly: pass %v or %v",
			setting("Delimiter", one), setting("Delimiter", other))
	}
	d.Delimiter = best.delimiter
	return d, nil
}

// takeExcelHint uses up a first line such as sep=; which names the delimiter.
func (t *Sheet) takeExcelHint() {
	const length = len("sep=;")
	if len(t.head) <= length || !bytes.EqualFold(t.head[:length-1], []byte("sep=")) {
		return
	}
	delimiter, end := t.head[length-1], t.head[length]
	if delimiter >= utf8.RuneSelf || strings.ContainsRune("\"\r\n", rune(delimiter)) || end != '\r' && end != '\n' {
		return
	}
	t.Options.Delimiter = cmp.Or(t.Options.Delimiter, string(delimiter))
	t.Skip(0, length) // The line end stays, so that lines keep their numbers.
	t.head = t.head[length:]
}

// A trial is how well one delimiter divides the sample.
type trial struct {
	delimiter string
	rows      rows // those that have several fields
	width     int
	divided   float64 // the share of rows that have several fields
	score     float64 // the share of rows that agree on how many
}

func (t *Sheet) try(d scan.Dialect, ragged bool) trial {
	sample := t.sample(d, scan.HeadRows)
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

// explains reports whether, divided this way, another delimiter occurs only in numbers or in
// phrases such as "Smith, J.". Between spaces there are no phrases, and names are not numbers.
func (tr trial) explains(other string) bool {
	spaced := tr.delimiter == " "
	for _, row := range tr.rows {
		for i, text := range row.cells {
			if !strings.Contains(text, other) {
				continue
			}
			isPhrase := !spaced && strings.Count(text, other) == strings.Count(text, other+" ")
			isNumber := cell.IsNumber(text) && (!spaced || i >= 2)
			if !isPhrase && !isNumber {
				return false
			}
		}
	}
	return true
}

// winsTie reports whether to prefer this delimiter to an earlier one that divides as evenly.
func (tr trial) winsTie(best trial, ragged bool) bool {
	findsWeights := !ragged && best.width == 2 && tr.width > 2 && most(tr.rows.column(tr.width-1), cell.IsNumber)
	return best.delimiter == "|" || tr.explains(best.delimiter) || findsWeights
}

// rarelyDivided is the share of rows up to which a delimiter is taken for a part of some names.
const rarelyDivided = 1.0 / 3

// spacesBeat says when to divide at spaces, which so many names hold that an even division alone proves little.
func (tr trial) spacesBeat(best trial) bool {
	switch {
	case tr.divided == 0 || tr.score < best.score:
		return false
	case best.divided <= rarelyDivided:
		return true
	case best.delimiter == ",":
		return tr.explains(",")
	case best.delimiter == "\t": // Tabs and spaces may be mixed.
		numbered := !slices.ContainsFunc(tr.rows, func(r row) bool { return !all(r.cells[:2], cell.IsInteger) })
		moreEven := tr.score > best.score && (tr.width <= best.width || numbered)
		return moreEven || numbered && !all(best.rows.column(0), cell.IsNumber)
	}
	return false
}
