package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
)

// Columns are the places of what an edge needs in a row, or -1 for none.
type Columns struct{ Top, Bottom, Weight, Time int }

func (c Columns) places() []int { return []int{c.Top, c.Bottom, c.Weight, c.Time} }

// findColumn looks up a column that an option gives by its name, or by its number from 1.
func findColumn(option, name string, names []string, width int) (int, error) {
	if at := columnNamed(names, name); at >= 0 {
		return at, nil
	}
	if number, err := strconv.Atoi(strings.TrimSpace(name)); err == nil && number >= 1 && number <= width {
		return number - 1, nil
	}
	if names == nil {
		return 0, fault.Errorf("%v names %s, but the file has no header and its columns are 1 to %d",
			setting(option, nil), phrase.Quote(name), width)
	}
	return 0, fault.Errorf("%v names %s, but the columns are %s",
		setting(option, nil), phrase.Quote(name), phrase.List(names))
}

// givenColumns looks up the columns that the options name. A time that they leave out is found by its usual name.
func (h heading) givenColumns(given []string, width int) (Columns, error) {
	if len(given) < 2 || len(given) > 4 || given[0] == "" || given[1] == "" {
		return Columns{}, fault.Errorf("%v takes TOP,BOTTOM[,WEIGHT[,TIME]]", setting("Columns", nil))
	}
	places := []int{-1, -1, -1, -1}
	for i, name := range given {
		if name == "" {
			continue
		}
		at, err := findColumn("Columns", name, h.names, width)
		if err != nil {
			return Columns{}, err
		}
		if slices.Contains(places, at) {
			return Columns{}, fault.Errorf("%v names %s twice", setting("Columns", nil), phrase.Quote(name))
		}
		places[i] = at
	}
	c := Columns{places[0], places[1], places[2], places[3]}
	if c.Time < 0 {
		isGiven := func(i int) bool { return slices.Contains(places, i) }
		c.Time = h.timeAmong(slices.DeleteFunc(h.dataColumns(width), isGiven))
	}
	return c, nil
}

// safeColumns picks the columns if the table can be read in only one way, and reports whether it can.
func (h heading) safeColumns(width int, wantWeights bool) (Columns, bool) {
	places := h.dataColumns(width)
	if tops, bottoms := namedSides(h.names); len(tops) == 1 && len(bottoms) == 1 {
		rest := slices.DeleteFunc(places, func(i int) bool { return i == tops[0] || i == bottoms[0] })
		weight, sure := h.namedWeight(rest)
		// In a wide export, such as a bibliography, a column that few rows fill is there for other records.
		unused := len(rest) > fewOthers && (h.mostlyMissing(tops[0]) || h.mostlyMissing(bottoms[0]))
		return Columns{tops[0], bottoms[0], weight, h.timeAmong(rest)}, !unused && (sure || !wantWeights)
	}
	if width == 2 {
		return Columns{0, 1, -1, -1}, true
	}
	if len(places) < 2 || !h.mayBeSide(places[0]) || !h.mayBeSide(places[1]) {
		return Columns{}, false
	}
	c, rest := Columns{places[0], places[1], -1, -1}, places[2:]
	if len(rest) > 0 && h.numbersRows(c.Top) {
		return c, false
	}
	switch headless := h.names == nil; {
	case len(rest) == 0:
	case len(rest) == 1 && h.isTime(rest[0]):
		c.Time = rest[0]
	case len(rest) == 1 && h.isWeight(rest[0]):
		c.Weight = rest[0]
	case len(rest) == 1 && headless && h.holdsOnly(rest[0], "{}"): // networkx ends each row in a dictionary.
	case len(rest) == 2 && headless && h.holdsOnly(rest[0], "{'weight':"):
		c.Weight = rest[1]
	case len(rest) == 2 && headless && h.isWeight(rest[0]) && (h.isTime(rest[1]) || h.holdsYears(rest[1])):
		c.Weight, c.Time = rest[0], rest[1]
	case len(rest) == 2 && headless && h.isTime(rest[0]) && h.isWeight(rest[1]):
		c.Time, c.Weight = rest[0], rest[1]
	default:
		return c, len(rest) == 1 && !wantWeights && h.holdsYears(rest[0])
	}
	return c, true
}

// fewOthers is the most columns beside the sides in a table that was made to be an edge list.
const fewOthers = 3

func (h heading) mostlyMissing(i int) bool { return 2*len(h.body.values(i)) < len(h.body) }

// dataColumns lists the columns but for an index and those that have neither a name nor a value.
func (h heading) dataColumns(width int) (places []int) {
	for i := range width {
		if !h.isIndex(i) && (h.name(i) != "" || len(h.body.column(i)) > 0 || h.names == nil && i < 3) {
			places = append(places, i)
		}
	}
	return places
}

func (h heading) name(i int) string {
	if i < len(h.names) {
		return h.names[i]
	}
	return ""
}

// isIndex reports whether a column only numbers the rows, as pandas and R have it.
func (h heading) isIndex(i int) bool {
	if len(h.names) < 3 || i > 1 {
		return false
	}
	name := strings.Join(words(h.name(i)), "")
	isUnnamed := name == "unnamed" || i == 0 && (name == "" || name == "index" || name == "row")
	return isUnnamed && all(h.body.column(i), cell.IsInteger) && distinct(h.body.column(i))
}

// minNumbered is how many rows must count up by one before that is more than chance.
const minNumbered = 8

// numbersRows reports whether a column counts up from 0 or 1.
func (h heading) numbersRows(i int) bool {
	return len(h.body) >= minNumbered && countsUp(h.body.column(i))
}

func (h heading) holdsOnly(i int, value string) bool {
	return all(h.body.column(i), func(text string) bool { return text == value })
}

func (h heading) holdsYears(i int) bool {
	return len(h.body) > 1 && all(h.body.values(i), cell.LooksLikeYear)
}

// mayBeSide reports whether nothing says that a column holds weights or times.
func (h heading) mayBeSide(i int) bool {
	if role := roleOf(h.name(i)); role == weightRole || role == timeRole {
		return false
	}
	values := h.body.values(i)
	return !most(values, cell.IsFraction) && !most(values, cell.LooksLikeDate)
}

func (h heading) isTime(i int) bool {
	switch role := roleOf(h.name(i)); {
	case role == timeRole:
		return true
	case role == weightRole, isKeyName(h.name(i)):
		return false
	}
	return most(h.body.values(i), cell.LooksLikeTime)
}

// isWeight reports whether a column that follows the sides holds weights: numbers, or what should have been.
func (h heading) isWeight(i int) bool {
	switch role := roleOf(h.name(i)); {
	case role == weightRole:
		return true
	case role == attributeRole, isKeyName(h.name(i)), h.isTime(i), h.holdsYears(i):
		return false
	case role != unknownRole && !strings.HasSuffix(strings.ToLower(h.name(i)), "s"):
		return false // "order" is an id, where "orders" is a count.
	}
	values := slices.DeleteFunc(h.body.column(i), cell.LooksMissing)
	return 2*countIf(values, cell.LooksLikeAmount) >= len(values)
}

// namedWeight finds the weight among the columns that are not sides, and reports whether that is clear.
func (h heading) namedWeight(rest []int) (weight int, sure bool) {
	if len(rest) == 1 && h.isWeight(rest[0]) && len(h.body.values(rest[0])) > 0 {
		return rest[0], true
	}
	// Among many columns, a name that only ends as a weight's does, such as Page count, is a fact about a node.
	isUsual := func(i int) bool { return usualRole(h.name(i)) == weightRole }
	named := slices.DeleteFunc(slices.Clone(rest), func(i int) bool {
		return roleOf(h.name(i)) != weightRole || len(rest) > fewOthers && !isUsual(i)
	})
	named = prefer(named, isUsual)
	named = prefer(named, func(i int) bool { return usualStem(h.name(i)) == "weight" })
	if len(named) == 0 {
		return -1, true
	}
	return named[0], len(named) == 1
}

// timeAmong picks the time from some columns, or -1. A whole date beats a year or a month.
func (h heading) timeAmong(places []int) int {
	times := slices.DeleteFunc(slices.Clone(places), func(i int) bool { return !h.isTime(i) })
	times = prefer(times, func(i int) bool { return roleOf(h.name(i)) == timeRole })
	times = prefer(times, func(i int) bool { return most(h.body.values(i), cell.LooksLikeTime) })
	return append(times, -1)[0]
}

// prefer keeps the columns that pass a test, if any do.
func prefer(places []int, test func(int) bool) []int {
	if !slices.ContainsFunc(places, test) {
		return places
	}
	return slices.DeleteFunc(slices.Clone(places), func(i int) bool { return !test(i) })
}

// label is how a message calls a column.
func (h heading) label(i int) string {
	if h.name(i) != "" {
		return phrase.Quote(h.name(i))
	}
	return fmt.Sprint("column ", i+1)
}

// reference is how an option names a column: by its name if that finds it, and else by its number.
func (h heading) reference(i int) string {
	name := h.name(i)
	if columnNamed(h.names, name) == i && !strings.ContainsAny(name, ",=<>!\\\r\n") && !cell.IsInteger(name) {
		return name
	}
	return strconv.Itoa(i + 1)
}

// describe says what is read from each column.
func (h heading) describe(c Columns) string {
	var parts []string
	for i, role := range []string{"top", "bottom", "weight", "time"} {
		if place := c.places()[i]; place >= 0 {
			parts = append(parts, role+" = "+h.label(place))
		}
	}
	return strings.Join(parts, ", ")
}

// maxUnused is the most unused columns that the summary names.
const maxUnused = 4

// describeUnused lists the other columns after a comma, or is "".
func (h heading) describeUnused(c Columns, width int) string {
	var unused []string
	for i := range width {
		if !slices.Contains(c.places(), i) {
			unused = append(unused, h.label(i))
		}
	}
	switch {
	case len(unused) == 0:
		return ""
	case len(unused) > maxUnused:
		return ", unused: " + phrase.Count(len(unused), "column")
	}
	return ", unused: " + strings.Join(unused, ", ")
}
