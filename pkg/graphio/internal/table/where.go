package table

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// A condition keeps the rows whose cell in a column passes a comparison with a value.
type condition struct {
	text     string // as it was given
	column   int
	operator string
	values   []string // = holds for any of them
	// number reads a cell for an ordering, which is of numbers or of dates.
	number func([]byte) (float64, error)
	bound  float64
}

// operators has the longer ones first, since they start with the shorter.
var operators = []string{"!=", "<=", ">=", "==", "=", "<", ">"}

// conditions parses the Where of the options. All must hold, but several = on one column are alternatives.
func (t *Sheet) conditions(d scan.Dialect, h heading, width int) (all []condition, err error) {
	for _, text := range t.Options.Where {
		c, err := t.condition(d, h, width, text)
		if err != nil {
			return nil, err
		}
		same := slices.IndexFunc(all, func(other condition) bool {
			return c.operator == "=" && other.operator == "=" && other.column == c.column
		})
		if same < 0 {
			all = append(all, c)
			continue
		}
		all[same].text += " or " + text
		all[same].values = append(all[same].values, c.values...)
	}
	return all, nil
}

func (t *Sheet) condition(d scan.Dialect, h heading, width int, text string) (c condition, err error) {
	given := setting("Where", []string{text})
	at := strings.IndexAny(text, "!=<>")
	which := slices.IndexFunc(operators, func(operator string) bool {
		return at > 0 && strings.HasPrefix(text[at:], operator)
	})
	if which < 0 {
		return c, fault.Errorf("%v is not a column, one of = != < <= > >=, and a value", given)
	}
	value := strings.TrimSpace(text[at+len(operators[which]):])
	c = condition{text: text, operator: strings.Replace(operators[which], "==", "=", 1), values: []string{value}}
	c.column, err = findColumn("Where", text[:at], h.names, width)
	if err != nil || c.operator == "=" || c.operator == "!=" {
		return c, err
	}
	sample := h.body.values(c.column)
	notation := cell.NotationOf(t.Options.Decimal, d.Delimiter, sample)
	if cell.LooksLikeDate(value) || most(sample, cell.LooksLikeTime) && cell.LooksLikeTime(value) {
		ofColumn, ofValue := cell.ClockOf(notation, sample), cell.ClockOf(cell.Point, []string{value})
		c.number = ofColumn.Time
		c.bound, err = ofValue.Time([]byte(value))
	} else {
		c.number = func(text []byte) (float64, error) { return notation.Parse(string(text), 64) }
		c.bound, err = cell.NotationOf("", "", []string{value}).Parse(value, 64)
	}
	if err != nil || math.IsNaN(c.bound) {
		return c, fault.Errorf("%v must compare with a number, or with a date such as 2024-01-31", given)
	}
	return c, nil
}

// holds reports whether the current row meets the condition.
// A missing cell or a NaN is neither less nor greater than anything.
func (c *condition) holds(s *scan.Scanner) (bool, error) {
	text := s.Field(c.column)
	if c.number == nil {
		found := slices.ContainsFunc(c.values, func(value string) bool { return sameValue(string(text), value) })
		return found == (c.operator == "="), nil
	}
	if cell.IsMissing(string(text)) {
		return false, nil
	}
	x, err := c.number(text)
	if err != nil {
		return false, scan.Because("a value that cannot be compared",
			fmt.Errorf("%s cannot be compared as in %s", phrase.Quote(string(text)), phrase.Quote(c.text)))
	}
	switch c.operator {
	case "<":
		return x < c.bound, nil
	case "<=":
		return x <= c.bound, nil
	case ">":
		return x > c.bound, nil
	}
	return x >= c.bound, nil
}

// sameValue compares as text, but for the .0 that pandas gives whole numbers.
func sameValue(a, b string) bool { return cell.Whole(a) == cell.Whole(b) }
