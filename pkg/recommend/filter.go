package recommend

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// findAllowed marks the nodes that may be listed. It is nil if all may.
func (q *query) findAllowed() ([]bool, error) {
	if q.Candidates == nil && len(q.Deny)+len(q.Only)+len(q.Except) == 0 {
		return nil, nil
	}
	names := q.view.BottomNames()
	allowed := slices.Repeat([]bool{q.Candidates == nil}, names.Len())
	candidates, _, err := q.findKnown(q.Side.Other(), "candidates", q.Candidates)
	if err != nil {
		return nil, err
	}
	for _, node := range candidates {
		allowed[node] = true
	}
	denied, _, err := q.findKnown(q.Side.Other(), "denied nodes", q.Deny)
	if err != nil {
		return nil, err
	}
	for _, node := range denied {
		allowed[node] = false
	}
	if err := keepTagged(allowed, names, q.Only, true); err != nil {
		return nil, err
	}
	return allowed, keepTagged(allowed, names, q.Except, false)
}

// keepTagged leaves allowed only the nodes that have, or else lack, one of the values of each attribute.
func keepTagged(allowed []bool, names *bigraph.Names, tags []Tag, wanted bool) error {
	values := map[string][]string{}
	for _, tag := range tags {
		values[tag.Attribute] = append(values[tag.Attribute], tag.Value)
	}
	for _, attribute := range slices.Sorted(maps.Keys(values)) {
		cells, err := cellsOf(names, attribute)
		if err != nil {
			return err
		}
		found := false
		for node, cell := range cells {
			has := slices.ContainsFunc(values[attribute], func(value string) bool { return holds(cell, value) })
			allowed[node] = allowed[node] && has == wanted
			found = found || has
		}
		if !found {
			return fmt.Errorf("no node has the %s %q: one has %q", attribute, values[attribute][0], slices.Max(cells))
		}
	}
	return nil
}

func cellsOf(names *bigraph.Names, attribute string) ([]string, error) {
	var known []string
	for _, a := range names.Attributes() {
		if strings.EqualFold(a.Name, attribute) && len(a.Values) > 0 {
			return a.Values, nil
		}
		known = append(known, a.Name)
	}
	if known == nil {
		return nil, fmt.Errorf("the listed nodes have no attribute %q, nor any other: read them from a file of labels",
			attribute)
	}
	return nil, fmt.Errorf("the listed nodes have no attribute %q: use one of %s", attribute, strings.Join(known, ", "))
}

// holds reports whether value is a cell, or one of its parts.
func holds(cell, value string) bool {
	for part := range strings.FieldsFuncSeq(cell, func(c rune) bool { return c == '|' || c == ';' || c == ',' }) {
		if strings.EqualFold(strings.TrimSpace(part), value) {
			return true
		}
	}
	return strings.EqualFold(cell, value)
}
