package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// ReadLabels gives names the labels and attributes in a table.
func ReadLabels(c *collect.Collector, t *Sheet, names *bigraph.Names, side bigraph.Side) (_ *bigraph.Names, err error) {
	if t.Columnar != nil {
		t.Text = t.Columnar.Rows(0, sequence(0, len(t.Names)))
	}
	if t.head, err = t.Head(); err != nil {
		return nil, err
	}
	d, err := t.dialect(false)
	if err != nil {
		return nil, err
	}
	isNode := func(text string) bool { return findNode(names, text) >= 0 }
	h := t.labelHeading(t.sample(d, maxSample), isNode)
	if len(h.names) < 2 {
		return nil, errors.New("a table of labels needs a column of names and a column of labels")
	}
	// The names are in the first column, unless that is only an index.
	key := 0
	hasNodes := func(i int) bool { return slices.ContainsFunc(h.body.column(i), isNode) }
	if len(h.names) > 2 && (h.names[0] == "" || !hasNodes(0)) && hasNodes(1) {
		key = 1
	}
	columns := make([]bigraph.Attribute, len(h.names))
	for i, name := range h.names {
		columns[i] = bigraph.Attribute{Name: name, Values: make([]string, names.Len())}
	}
	t.Skip(h.above.last, h.above.end)
	found := 0
	err = t.Each(c.Ctx, d, func(s *scan.Scanner) error {
		if len(s.Fields) <= key || !isNode(string(s.Field(key))) {
			return nil
		}
		if s.Err != nil {
			return c.BadRow(s.Err)
		}
		if len(s.Fields) < key+2 || s.Filled > len(columns) {
			return c.BadRow(s.WidthError(len(columns)))
		}
		cells := s.Strings()
		node := findNode(names, cells[key])
		if columns[key].Values[node] != "" {
			if columns[key+1].Values[node] != cells[key+1] {
				return c.BadRow(fmt.Errorf("%s has had another label above", phrase.Quote(cells[key])))
			}
			return nil
		}
		for i, text := range cells[:s.Filled] {
			columns[i].Values[node] = strings.ReplaceAll(text, ListMark, "|")
		}
		found++
		return nil
	})
	if err != nil {
		return nil, err
	}
	if found == 0 {
		return nil, fmt.Errorf("its first column names no %s node, such as %s", side, phrase.Quote(names.Name(0)))
	}
	c.Note("labels for %d of %s", found, phrase.Count(names.Len(), side.String()+" node"))
	columns = columns[key+1:]
	label := max(0, slices.IndexFunc(h.names[key+1:], collect.IsLabelName))
	labels := columns[label].Values
	attributes := slices.Delete(columns, label, label+1)
	for _, own := range names.Attributes() { // from the network's file
		if !slices.ContainsFunc(attributes, func(a bigraph.Attribute) bool { return a.Name == own.Name }) {
			attributes = append(attributes, own)
		}
	}
	return names.WithLabels(labels, attributes...)
}

// findNode returns the node of a name, or -1. A whole number matches with or without the .0
// that pandas gives a column in which some value is missing.
func findNode(names *bigraph.Names, name string) int {
	node, found := names.Index(name)
	if whole := cell.Whole(name); !found && whole != name {
		node, found = names.Index(whole)
	} else if !found && cell.IsInteger(name) {
		node, found = names.Index(name + ".0")
	}
	if !found {
		return -1
	}
	return node
}

// labelHeading finds the header of a table of labels, or makes one up.
func (t *Sheet) labelHeading(sample rows, isNode func(string) bool) heading {
	if t.Names != nil {
		return heading{names: t.Names, body: sample}
	}
	sample = slices.DeleteFunc(sample, func(r row) bool { return r.filled < 2 || r.marked && !isNode(r.cells[0]) })
	if len(sample) == 0 {
		return heading{}
	}
	first := sample[0]
	isUsual := func(name string) bool { return collect.IsLabelName(name) || isKeyName(name) }
	if !isNode(first.cells[0]) && (slices.ContainsFunc(first.cells, isUsual) || isHeader(first.cells, sample[1:])) {
		return heading{names: first.cells[:first.filled], above: first, body: sample[1:]}
	}
	h := heading{body: sample}
	width, _ := sample.width()
	for i := range width {
		h.names = append(h.names, fmt.Sprint("column ", i+1))
	}
	return h
}
