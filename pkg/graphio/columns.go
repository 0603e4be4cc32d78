package graphio

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// columns are the places of what an edge needs in a row, or -1 for none.
type columns struct{ top, bottom, weight, time int }

// givenColumns looks up the columns that the options name.
func givenColumns(given, names []string, width int) (columns, error) {
	if len(given) < 2 || len(given) > 4 || given[0] == "" || given[1] == "" {
		return columns{}, errors.New("--columns takes TOP,BOTTOM or TOP,BOTTOM,WEIGHT")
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
			return columns{}, fmt.Errorf("--columns names %s, but the columns are %s", quote(name), listNames(names))
		case at < 0:
			return columns{}, fmt.Errorf("--columns names %s, but the file has no header and its columns are 1 to %d", quote(name), width)
		case slices.Contains(places, at):
			return columns{}, fmt.Errorf("--columns names %s twice", quote(name))
		}
		places[i] = at
	}
	return columns{places[0], places[1], places[2], places[3]}, nil
}

func listNames(names []string) string {
	const shown = 12
	var quoted []string
	for _, name := range names[:min(shown, len(names))] {
		quoted = append(quoted, quote(name))
	}
	if len(names) > shown {
		quoted = append(quoted, fmt.Sprint(len(names)-shown, " more"))
	}
	return strings.Join(quoted, ", ")
}

// namedColumns picks the columns by their usual names, and the rest by position.
func namedColumns(h heading, needsWeights bool) (c columns, err error) {
	byRole := h.byRole()
	tops, bottoms, rest := byRole[topRole], byRole[bottomRole], byRole[unknownRole]
	c = columns{weight: -1, time: append(byRole[timeRole], -1)[0]}
	stem := func(i int) string { return usualStem(h.names[i]) }
	if weights := prefer(byRole[weightRole], func(i int) bool { return stem(i) != "" }); len(weights) > 0 && needsWeights {
		if c.weight, err = h.only(prefer(weights, func(i int) bool { return stem(i) == "weight" }), "the weight"); err != nil {
			return c, err
		}
	}
	if len(tops) > 0 && len(bottoms) > 0 {
		c.top, c.bottom, err = h.namedSides(tops, bottoms)
		return c, err
	}
	sides := slices.Concat(tops, bottoms, rest)
	if len(h.names) == 2 {
		sides, c.weight = []int{0, 1}, -1
	}
	if len(sides) < 2 {
		return c, h.errSides()
	}
	c.top, c.bottom = min(sides[0], sides[1]), max(sides[0], sides[1])
	return c, h.placeWeight(&c, slices.DeleteFunc(rest, func(i int) bool { return i == c.top || i == c.bottom }), needsWeights && c.weight < 0)
}

// byRole sorts the columns, but for an index and empty ones, by what their names say.
func (h heading) byRole() map[role][]int {
	byRole := map[role][]int{}
	for i, name := range h.names {
		role := roleOf(name)
		if role == unknownRole && i > 1 && all(h.body.column(i), looksLikeTime) {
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
			return -1, fmt.Errorf("both %s and %s could be %s: pass --columns", quote(first), quote(h.names[i]), what)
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
	return fmt.Errorf("it is not clear which two of the columns %s hold the names: pass --columns", listNames(h.names))
}

// placeWeight checks sides that were picked by position, and takes the next of the
// remaining columns for the weight if one is wanted.
func (h heading) placeWeight(c *columns, rest []int, wanted bool) error {
	numeric := func(i int) bool { return most(h.body.column(i), looksLikeAmount) }
	switch {
	case len(rest) > 0 && len(h.body.column(rest[0])) > 0 && !numeric(rest[0]) && numeric(c.top) != numeric(c.bottom):
		return h.errSides()
	case !wanted || len(rest) == 0 || !numeric(rest[0]):
		return nil
	case all(h.body.column(rest[0]), looksLikeYear):
		return fmt.Errorf("the column %s may hold weights or years: pass --columns, with or without it", quote(h.names[rest[0]]))
	}
	c.weight = rest[0]
	return nil
}

// hasIndex reports whether the first column only numbers the rows, as pandas and R have it.
func (h heading) hasIndex() bool {
	if len(h.names) < 3 || !all(h.body.column(0), isInteger) {
		return false
	}
	switch strings.Join(words(h.names[0]), "") {
	case "", "unnamed", "index", "row":
		return true
	case "id", "no", "nr":
		return distinct(h.body.column(0)) && (!most(h.body.column(2), looksLikeAmount) || len(h.names) > 3 && countsUp(h.body.column(0)))
	}
	return false
}

// unnamedColumns are top, bottom and weight, unless the cells speak against it.
func unnamedColumns(body rows, width int, d dialect, needsWeights bool) (columns, error) {
	c := columns{top: 0, bottom: 1, weight: -1, time: -1}
	if width > 4 && (!most(body.column(2), isNumber) || all(body.column(3), isNumber) && all(body.column(4), isNumber)) {
		return c, fmt.Errorf("the rows have %d fields and no header: pass --columns, --format adjlist or --format matrix", width)
	}
	// networkx ends each row in a dictionary.
	if width == 3 && all(body.column(2), func(cell string) bool { return cell == "{}" }) {
		return c, nil
	}
	if width == 4 && all(body.column(2), func(cell string) bool { return cell == "{'weight':" }) {
		c.weight = 3
		return c, nil
	}
	for i := 2; i < min(width, 4); i++ {
		switch cells := body.column(i); {
		case most(cells, looksLikeTime):
			if c.time < 0 {
				c.time = i
			}
		case c.weight >= 0:
			if all(cells, isNumber) { // KONECT's fourth column
				c.time = i
			}
		case all(cells, looksLikeYear) && len(cells) > 1 && needsWeights:
			return c, fmt.Errorf("column %d may hold weights or years: pass --columns 1,2,%[1]d or --columns 1,2", i+1)
		case slices.ContainsFunc(cells, looksLikeAmount) || all(cells, isMissing):
			c.weight = i
		case i == 2 && (d.delimiter == " " || distinct(body.column(0)) || most(body.column(3), isNumber) || all(body.column(0), looksLikeTime)):
			return c, fmt.Errorf("line %d has %s where a weight would be: pass --columns to pick the columns, or --format adjlist if a row lists a node's neighbors",
				body[0].line, quote(append(cells, "")[0]))
		}
	}
	return c, nil
}

// describe says, for the summary, what is read from each column.
func (c columns) describe(names []string, width int) string {
	name := func(i int) string {
		if names != nil && names[i] != "" {
			return quote(names[i])
		}
		return fmt.Sprint("column ", i+1)
	}
	var parts, unused []string
	places := []int{c.top, c.bottom, c.weight, c.time}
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
		unused = []string{count(len(unused), "column")}
	}
	if len(unused) > 0 {
		parts = append(parts, "unused: "+strings.Join(unused, ", "))
	}
	return strings.Join(parts, ", ")
}
