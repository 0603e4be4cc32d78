package graphio

import (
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
func namedColumns(h heading, needsWeights bool) (columns, error) {
	byRole := map[role][]int{}
	for i, name := range h.names {
		role := roleOf(name)
		if role == unknownRole && i > 1 && all(h.body.column(i), looksLikeTime) {
			role = timeRole
		}
		if i == 0 && h.hasIndex() || name == "" && len(h.body.column(i)) == 0 || name == "__index_level_0__" {
			continue
		}
		byRole[role] = append(byRole[role], i)
	}
	take := func(roles ...role) int {
		for _, role := range roles {
			if places := byRole[role]; len(places) > 0 {
				// Of user_name and user_id, the second tells users apart.
				best := max(0, slices.IndexFunc(places, func(i int) bool { return role != unknownRole && slices.Contains(words(h.names[i]), "id") }))
				byRole[role] = slices.Delete(slices.Clone(places), best, best+1)
				return places[best]
			}
		}
		return -1
	}
	c := columns{top: take(topRole), bottom: take(bottomRole), weight: -1}
	if c.top < 0 || c.bottom < 0 {
		spare := []role{topRole, bottomRole, unknownRole}
		if len(h.names) == 2 {
			spare = append(spare, timeRole, weightRole)
		}
		named := max(c.top, c.bottom)
		if named < 0 {
			named = take(spare...)
		}
		other := take(spare...)
		c.top, c.bottom = min(named, other), max(named, other)
		if err := h.placeWeight(&c, byRole[unknownRole], needsWeights && len(byRole[weightRole]) == 0); err != nil {
			return c, err
		}
	}
	c.time = take(timeRole)
	weights := byRole[weightRole]
	if plain := columnNamed(h.names, "weight"); slices.Contains(weights, plain) {
		weights = []int{plain}
	}
	if len(weights) > 1 && needsWeights {
		return c, fmt.Errorf("both %s and %s could be the weight: pass --columns or --unweighted", quote(h.names[weights[0]]), quote(h.names[weights[1]]))
	}
	if len(weights) > 0 {
		c.weight = weights[0]
	}
	return c, nil
}

// placeWeight checks sides that were picked by position, and takes the next of the
// remaining columns for the weight if one is wanted.
func (h heading) placeWeight(c *columns, rest []int, wanted bool) error {
	numeric := func(i int) bool { return most(h.body.column(i), looksLikeAmount) }
	switch {
	case c.top < 0, len(rest) > 0 && len(h.body.column(rest[0])) > 0 && !numeric(rest[0]) && numeric(c.top) != numeric(c.bottom):
		return fmt.Errorf("it is not clear which two of the columns %s hold the names: pass --columns", listNames(h.names))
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
		return distinct(h.body.column(0)) && !most(h.body.column(2), looksLikeAmount)
	}
	return false
}

// unnamedColumns are top, bottom and weight, unless the cells speak against it.
func unnamedColumns(body rows, width int, d dialect, needsWeights bool) (columns, error) {
	c := columns{top: 0, bottom: 1, weight: -1, time: -1}
	if width > 4 && (!most(body.column(2), isNumber) || all(body.column(3), isNumber) && all(body.column(4), isNumber)) {
		return c, fmt.Errorf("the rows have %d fields and no header: pass --columns, --format adjlist or --format matrix", width)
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
		case i == 2 && (d.delimiter == " " || distinct(body.column(0)) || most(body.column(3), isNumber)):
			return c, fmt.Errorf("line %d has %s where a weight would be: pass --columns to pick the columns, or --format adjlist if a row lists a node's neighbors",
				body[0].line, quote(append(cells, "")[0]))
		}
	}
	return c, nil
}

// looksLikeMatrix reports whether the rows are more likely an incidence matrix than
// edges: all is numbers past a column of distinct names, and many are zero.
func (h heading) looksLikeMatrix(width int) bool {
	body := h.body
	if h.names == nil && len(body) > 2 && !isNumber(body[0].cells[0]) { // it may be a header of numbers
		body = body[1:]
	}
	if width < 3 || len(body) == 0 || namesBothSides(h.names) {
		return false
	}
	zeros := make([]int, width)
	for _, row := range body {
		for i, cell := range row.cells[:min(width, len(row.cells))] {
			if weight, err := matrixCell([]byte(cell), notation{usual: '.'}); i > 0 && err != nil && !isNumber(cell) || i > 1 && looksLikeTime(cell) {
				return false
			} else if err == nil && weight == 0 {
				zeros[i]++
			}
		}
	}
	firsts, total := body.column(0), 0
	for _, n := range zeros[1:] {
		total += n
	}
	sparse := 3*total >= len(body)*(width-1) && zeros[1] > 0 && total > zeros[1] && len(body) > 1
	if !distinct(firsts) {
		return sparse && 3*zeros[0] >= len(body)
	}
	if h.names == nil {
		return sparse || h.body[0].cells[0] == "" && len(body) > 1
	}
	described := slices.ContainsFunc(h.names[1:], func(name string) bool { return roleOf(name) != unknownRole })
	return sparse && (!described || width > 4) || !described && !h.hasIndex() && (width > 3 || h.names[0] == "")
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
