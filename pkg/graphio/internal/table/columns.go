package table

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// Columns are the places of what an edge needs in a row, or -1 for none.
type Columns struct{ Top, Bottom, Weight, Time int }

// givenColumns looks up the columns that the options name.
func givenColumns(given, names []string, width int) (Columns, error) {
	if len(given) < 2 || len(given) > 4 || given[0] == "" || given[1] == "" {
		return Columns{}, fault.Errorf("%v takes TOP,BOTTOM or TOP,BOTTOM,WEIGHT",
			setting("Columns", nil))
	}
	places := []int{-1, -1, -1, -1}
	for i, name := range given {
		if name == "" {
			continue
		}
		at := columnNamed(names, name)
		if number, err := strconv.Atoi(strings.TrimSpace(name)); at < 0 && err == nil && number <= width {
			at = number - 1
		}
		switch {
		case at < 0 && names != nil:
			return Columns{}, fault.Errorf("%v names %s, but the columns are %s",
				setting("Columns", nil), phrase.Quote(name), phrase.List(names))
		case at < 0:
			return Columns{}, fault.Errorf("%v names %s, but the file has no header and its columns are 1 to %d",
				setting("Columns", nil), phrase.Quote(name), width)
		case slices.Contains(places, at):
			return Columns{}, fault.Errorf("%v names %s twice",
				setting("Columns", nil), phrase.Quote(name))
		}
		places[i] = at
	}
	return Columns{places[0], places[1], places[2], places[3]}, nil
}

// namedColumns picks the columns by their usual names, and the rest by position.
func namedColumns(h heading, needsWeights bool) (c Columns, err error) {
	byRole := h.byRole()
	tops, bottoms, rest := byRole[topRole], byRole[bottomRole], byRole[unknownRole]
	c = Columns{Weight: -1, Time: append(byRole[timeRole], -1)[0]}
	stem := func(i int) string { return usualStem(h.names[i]) }
	if weights := prefer(byRole[weightRole], func(i int) bool { return stem(i) != "" }); len(weights) > 0 && needsWeights {
		if c.Weight, err = h.only(prefer(weights, func(i int) bool { return stem(i) == "weight" }), "the weight"); err != nil {
			return c, err
		}
	}
	if len(tops) > 0 && len(bottoms) > 0 {
		c.Top, c.Bottom, err = h.namedSides(tops, bottoms)
		return c, err
	}
	sides := slices.Concat(tops, bottoms, rest)
	if len(h.names) == 2 {
		sides, c.Weight = []int{0, 1}, -1
	}
	if len(sides) < 2 {
		return c, h.errSides()
	}
	c.Top, c.Bottom = min(sides[0], sides[1]), max(sides[0], sides[1])
	return c, h.placeWeight(&c, slices.DeleteFunc(rest, func(i int) bool { return i == c.Top || i == c.Bottom }), needsWeights && c.Weight < 0)
}

// byRole sorts the columns, but for an index and empty ones, by what their names say.
func (h heading) byRole() map[role][]int {
	byRole := map[role][]int{}
	for i, name := range h.names {
		role := roleOf(name)
		if role == unknownRole && i > 1 && all(h.body.column(i), cell.LooksLikeTime) {
			role = timeRole
		}
		if isIndex := i == 0 && h.hasIndex() || name == "__index_level_0__"; !isIndex && (name != "" || len(h.body.column(i)) > 0) {
			byRole[role] = append(byRole[role], i)
		}
	}
	return byRole
}

// prefer keeps the columns that pass a test, if any do.
func prefer(places []int, test func(int) bool) []int {
	if !slices.ContainsFunc(places, test) {
		return places
	}
	return slices.DeleteFunc(slices.Clone(places), func(i int) bool { return !test(i) })
}

// only returns the first of the candidates, unless their usual names differ.
func (h heading) only(places []int, what string) (int, error) {
	first := h.names[places[0]]
	for _, i := range places[1:] {
		if usualStem(h.names[i]) != usualStem(first) || roleOf(first) == weightRole {
			return -1, fault.Errorf("both %s and %s could be %s: pass %v",
				phrase.Quote(first), phrase.Quote(h.names[i]), what, setting("Columns", nil))
		}
	}
	return places[0], nil
}

// namedSides chooses among several usual names: those that go together, and else
// those that end in id, since user_id tells users apart where user_name may not.
func (h heading) namedSides(tops, bottoms []int) (top, bottom int, err error) {
	is := func(stem string) func(int) bool { return func(i int) bool { return usualStem(h.names[i]) == stem } }
	for _, pair := range [][2]string{{"top", "bottom"}, {"user", "item"}, {"source", "target"}, {"src", "dst"}, {"from", "to"}} {
		if slices.ContainsFunc(tops, is(pair[0])) && slices.ContainsFunc(bottoms, is(pair[1])) {
			tops, bottoms = prefer(tops, is(pair[0])), prefer(bottoms, is(pair[1]))
		}
	}
	isID := func(i int) bool { return strings.HasSuffix(strings.Join(words(h.names[i]), ""), "id") }
	top, topErr := h.only(prefer(prefer(tops, is("user")), isID), "the top side")
	bottom, err = h.only(prefer(prefer(bottoms, is("item")), isID), "the bottom side")
	return top, bottom, cmp.Or(topErr, err)
}

func (h heading) errSides() error {
	return fault.Errorf("it is not clear which two of the columns %s hold the names: pass %v",
		phrase.List(h.names), setting("Columns", nil))
}

// placeWeight checks sides that were picked by position, and takes the next of the
// remaining columns for the weight if one is wanted.
func (h heading) placeWeight(c *Columns, rest []int, wanted bool) error {
	numeric := func(i int) bool { return most(h.body.column(i), cell.LooksLikeAmount) }
	switch {
	case len(rest) > 0 && len(h.body.column(rest[0])) > 0 && !numeric(rest[0]) && numeric(c.Top) != numeric(c.Bottom):
		return h.errSides()
	case !wanted || len(rest) == 0 || !numeric(rest[0]):
		return nil
	case all(h.body.column(rest[0]), cell.LooksLikeYear):
		return fault.Errorf("the column %s may hold weights or years: pass %v, with or without it",
			phrase.Quote(h.names[rest[0]]), setting("Columns", nil))
	}
	c.Weight = rest[0]
	return nil
}

// hasIndex reports whether the first column only numbers the rows, as pandas and R have it.
func (h heading) hasIndex() bool {
	if len(h.names) < 3 || !all(h.body.column(0), cell.IsInteger) {
		return false
	}
	switch strings.Join(words(h.names[0]), "") {
	case "", "unnamed", "index", "row":
		return true
	case "id", "no", "nr":
		return distinct(h.body.column(0)) && (!most(h.body.column(2), cell.LooksLikeAmount) || len(h.names) > 3 && countsUp(h.body.column(0)))
	}
	return false
}

// unnamedColumns are top, bottom and weight, unless the cells speak against it.
func unnamedColumns(body rows, width int, d scan.Dialect, needsWeights bool) (Columns, error) {
	c := Columns{Top: 0, Bottom: 1, Weight: -1, Time: -1}
	if width > 4 && (!most(body.column(2), cell.IsNumber) || all(body.column(3), cell.IsNumber) && all(body.column(4), cell.IsNumber)) {
		return c, fault.Errorf("the rows have %d fields and no header: pass %v, %v or %v",
			width, setting("Columns", nil), setting("Format", "adjlist"), setting("Format", "matrix"))
	}
	// networkx ends each row in a dictionary.
	if width == 3 && all(body.column(2), func(text string) bool { return text == "{}" }) {
		return c, nil
	}
	if width == 4 && all(body.column(2), func(text string) bool { return text == "{'weight':" }) {
		c.Weight = 3
		return c, nil
	}
	for i := 2; i < min(width, 4); i++ {
		switch cells := body.column(i); {
		case most(cells, cell.LooksLikeTime):
			if c.Time < 0 {
				c.Time = i
			}
		case c.Weight >= 0:
			if all(cells, cell.IsNumber) { // KONECT's fourth column
				c.Time = i
			}
		case all(cells, cell.LooksLikeYear) && len(cells) > 1 && needsWeights:
			return c, fault.Errorf("column %d may hold weights or years: pass %v or %v",
				i+1, setting("Columns", []string{"1", "2", strconv.Itoa(i + 1)}), setting("Columns", []string{"1", "2"}))
		case slices.ContainsFunc(cells, cell.LooksLikeAmount) || all(cells, isMissing):
			c.Weight = i
		case i == 2 && (d.Delimiter == " " || distinct(body.column(0)) || most(body.column(3), cell.IsNumber) || all(body.column(0), cell.LooksLikeTime)):
			return c, fault.Errorf("line %d has %s where a weight would be: pass %v to pick the columns, or %v if a row lists a node's neighbors",
				body[0].line, phrase.Quote(append(cells, "")[0]), setting("Columns", nil), setting("Format", "adjlist"))
		}
	}
	return c, nil
}

// describe says, for the summary, what is read from each column.
func (c Columns) describe(names []string, width int) string {
	name := func(i int) string {
		if names != nil && names[i] != "" {
			return phrase.Quote(names[i])
		}
		return fmt.Sprint("column ", i+1)
	}
	var parts, unused []string
	places := []int{c.Top, c.Bottom, c.Weight, c.Time}
	for i, role := range []string{"top", "bottom", "weight", "time"} {
		if places[i] >= 0 {
			parts = append(parts, role+" = "+name(places[i]))
		}
	}
	for i := range width {
		if !slices.Contains(places, i) {
			unused = append(unused, name(i))
		}
	}
	if len(unused) > 4 {
		unused = []string{phrase.Count(len(unused), "column")}
	}
	if len(unused) > 0 {
		parts = append(parts, "unused: "+strings.Join(unused, ", "))
	}
	return strings.Join(parts, ", ")
}
