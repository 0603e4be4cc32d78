package table

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// A role is what a column's name says that it holds.
type role uint8

const (
	unknownRole role = iota
	topRole
	bottomRole
	weightRole
	timeRole
)

var usualNames = sync.OnceValue(func() map[string]role {
	roles := map[string]role{}
	for role, names := range map[role]string{
		topRole: `top source src from head left node1 id1 fromnode sourcenode user uid reviewer customer client member
			person author actor buyer visitor session student voter investor plant`,
		bottomRole: `bottom target tgt dst dest destination to tail right node2 id2 tonode targetnode item iid product movie film book
			isbn asin song track artist paper article business venue group event page tag game anime course pollinator
			club company organization repo`,
		weightRole: `weight wt rating rate score count value strength frequency freq plays playcount stars quantity qty amount
			clicks views visits overall`,
		timeRole: `time timestamp ts date datetime unixtime epoch year month day created updated when`,
	} {
		for name := range strings.FieldsSeq(names) {
			roles[name] = role
		}
	}
	return roles
})

// words divides a name such as "userId", "User-ID" or RecBole's "user_id:token".
func words(name string) []string {
	name, _, _ = strings.Cut(name, ":")
	var spaced strings.Builder
	previous := ' '
	for _, c := range name {
		if unicode.IsUpper(c) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		previous = c
		spaced.WriteRune(unicode.ToLower(c))
	}
	return strings.FieldsFunc(spaced.String(), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
}

// usualStem is the usual name that a whole name comes to, such as user for User-ID, or "".
func usualStem(name string) string {
	joined := strings.Join(words(name), "")
	for _, suffix := range []string{"", "s", "id", "ids", "idx", "index", "name", "key", "code", "no", "title"} {
		if stem, found := strings.CutSuffix(joined, suffix); found && usualNames()[stem] != unknownRole {
			return stem
		}
	}
	return ""
}

func usualRole(name string) role { return usualNames()[usualStem(name)] }

// roleOf is the role of a name known to be in a header, such as Book-Rating or date_added.
func roleOf(name string) role {
	role, parts := usualRole(name), words(name)
	if role != unknownRole || len(parts) == 0 {
		return role
	}
	if last := parts[len(parts)-1]; usualNames()[last] >= weightRole {
		return usualNames()[last]
	} else if last == "at" || usualNames()[parts[0]] == timeRole {
		return timeRole
	}
	if usualNames()[parts[0]] == weightRole {
		return weightRole
	}
	return unknownRole
}

func namesBothSides(cells []string) bool {
	has := func(r role) bool {
		return slices.ContainsFunc(cells, func(text string) bool { return usualRole(text) == r })
	}
	return has(topRole) && has(bottomRole)
}

func isMissing(text string) bool {
	return slices.Contains([]string{"", "na", "n/a", "#n/a", "null", "none", "nil", `\n`, "-", "?"}, strings.ToLower(text))
}

// isHeader reports whether cells name the columns of the rows below: they are
// usual names, or text above numbers.
func isHeader(cells []string, below rows) bool {
	usual := countIf(cells, func(text string) bool { return usualRole(text) != unknownRole })
	stem := func(text string) string { return strings.TrimRight(text, "0123456789") }
	if first := stem(cells[0]); first != "" && first != cells[0] && slices.ContainsFunc(below.column(0), func(text string) bool { return stem(text) == first }) {
		return false // node1 above node7 is data
	}
	if namesBothSides(cells) {
		return true
	}
	if numbered := slices.DeleteFunc(slices.Clone(cells), func(text string) bool { return text == "" }); countsUp(numbered) {
		// pandas numbers the columns that have no names.
		return numbered[0] == "0" && len(below) > 0 && (cells[0] == "" || !slices.ContainsFunc(append(below.column(0), below.column(1)...), cell.IsNumber))
	}
	aboveNumbers := false
	for i, text := range cells {
		column := below.column(i)
		if text != "" && (cell.IsNumber(text) || cell.LooksLikeTime(text) || slices.Contains(column, text)) {
			return false
		}
		isText := !isMissing(text) && !cell.LooksLikeAmount(text)
		aboveNumbers = aboveNumbers || isText && (most(column, cell.IsNumber) && (i > 1 || all(column, cell.IsNumber)) || all(column, cell.LooksLikeTime))
	}
	return aboveNumbers || usual > 1 || usual == 1 && len(below) > 0
}

// countsUp reports whether cells are 0, 1, 2 and so on, or 1, 2, 3.
func countsUp(cells []string) bool {
	for i, text := range cells {
		if cells[0] == "1" {
			i++
		}
		if text != strconv.Itoa(i) {
			return false
		}
	}
	return len(cells) > 1
}

// A heading is what stands above the data.
type heading struct {
	names  []string // nil without a header
	titles int      // rows above the header or the data
	body   rows
	above  row // the last row that is not data
}

// maxTitles is the most rows that are looked through for a header.
const maxTitles = 20

// heading divides the sample into titles, a header and the body.
func (t *Sheet) heading(d scan.Dialect, sample rows) heading {
	if t.Columnar != nil {
		if len(sample) == 0 || sample[0].line > 1 { // the names of the columns are blank
			return heading{body: sample}
		}
		return heading{names: sample[0].cells, body: sample[1:], above: sample[0]}
	}
	titles := 0
	for at, current := range sample[:min(len(sample), maxTitles)] {
		below := sample[at+1:].unmarked()
		if names := t.header(current, below); names != nil {
			return heading{names, titles, below, current}
		}
		if !current.marked {
			if !mayBeTitle(current, below) {
				break
			}
			titles++
		}
	}
	h := heading{body: sample.unmarked()}
	// With no header below it, only a lone cell above an empty row is a title.
	if len(h.body) > 1 && h.body[0].filled == 1 && h.body[1].line > h.body[0].last+1 {
		h = heading{titles: 1, body: h.body[1:], above: h.body[0]}
	}
	if len(h.body) > 0 && t.Options.Header != scan.No { // numpy.savetxt writes its header as a comment
		s := &scan.Scanner{Dialect: d}
		s.Reset([]byte(strings.TrimLeft(h.body[0].comment, "#%")+"\n"), true)
		if s.Next() && len(s.Fields) == len(h.body[0].cells) && namesBothSides(s.Strings()) {
			h.names = s.Strings()
		}
	}
	return h
}

// mayBeTitle reports whether a row would be a title if a header followed: it is not
// as wide as the table, or a header of usual names comes next.
func mayBeTitle(current row, below rows) bool {
	if len(below) == 0 {
		return false
	}
	fitsTable := current.filled > 1 && slices.ContainsFunc(below[len(below)/2:], func(r row) bool { return r.filled == current.filled })
	return !fitsTable || namesBothSides(below[0].cells)
}

// header returns the names of the columns if a row gives them.
func (t *Sheet) header(current row, below rows) []string {
	cells := slices.Clone(current.cells)
	if current.marked {
		cells[0] = cells[0][1:]
	}
	usual := namesBothSides(cells)
	switch {
	case t.Options.Header == scan.No, current.filled < 2, current.marked && !usual:
		return nil
	case len(below) > 0 && namesBothSides(below[0].cells) && (!usual || below[0].filled != current.filled):
		return nil // it is a title
	}
	width, agreeing := below.width()
	// R gives the column of row names no cell in the header.
	if shifted := append([]string{""}, cells...); len(shifted) == width && agreeing == len(below) && below[0].filled == width {
		firsts := below.column(0)
		numbered := all(firsts, cell.IsInteger) && t.Head[current.end] == '"' || len(firsts) > 2 && countsUp(firsts)
		if distinct(firsts) && (!usual || numbered) && isHeader(shifted, below) && !isHeader(below[0].cells, below[1:]) {
			return shifted
		}
	}
	fits := usual || len(below) == 0 ||
		current.filled <= width && slices.ContainsFunc(below[len(below)/2:], func(r row) bool { return r.filled <= current.filled })
	if fits && (t.Options.Header == scan.Yes || t.namedInColumns(cells) || isHeader(cells, below)) {
		return cells
	}
	if t.Options.Header == scan.Yes && below[0].line == current.last+1 && !isHeader(below[0].cells, below[1:]) {
		return cells // rather than take a row of data for the header
	}
	return nil
}

// namedInColumns reports whether the options pick a column by one of these names.
func (t *Sheet) namedInColumns(cells []string) bool {
	return slices.ContainsFunc(t.Options.Columns, func(name string) bool { return !cell.IsInteger(name) && columnNamed(cells, name) >= 0 })
}

// columnNamed finds a name in a header, exactly or else case aside.
func columnNamed(names []string, name string) int {
	if name = strings.TrimSpace(name); name == "" {
		return -1
	}
	if at := slices.Index(names, name); at >= 0 {
		return at
	}
	return slices.IndexFunc(names, func(text string) bool {
		untyped, _, _ := strings.Cut(text, ":")
		return strings.EqualFold(text, name) || strings.EqualFold(untyped, name)
	})
}
