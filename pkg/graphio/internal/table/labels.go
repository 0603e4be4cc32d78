package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// ReadLabels gives names the labels and attributes in a table.
func ReadLabels(c *collect.Collector, t *Sheet, names *bigraph.Names, side bigraph.Side) (*bigraph.Names, error) {
	d, err := t.dialect(false)
	if err != nil {
		return nil, err
	}
	isNode := func(text string) bool { _, found := names.Index(text); return found }
	h := labelHeading(t.sample(d, maxSample), isNode)
	if len(h.names) < 2 {
		return nil, errors.New("a table of labels needs a column of names and a column of labels")
	}
	// The names are in the first column, unless that is only an index.
	nameColumn := 0
	if len(h.names) > 2 && (h.names[0] == "" || !slices.ContainsFunc(h.body.column(0), isNode)) && slices.ContainsFunc(h.body.column(1), isNode) {
		nameColumn = 1
	}
	table := make([]bigraph.Attribute, len(h.names))
	for i, name := range h.names {
		table[i] = bigraph.Attribute{Name: name, Values: make([]string, names.Len())}
	}
	t.Skip(h.above.last, h.above.end)
	found := 0
	err = t.Each(c.Ctx, d, func(s *scan.Scanner) error {
		if len(s.Fields) <= nameColumn || !isNode(string(s.Field(nameColumn))) {
			return nil
		}
		if s.Err != nil {
			return c.BadRow(s.Err)
		}
		if len(s.Fields) < nameColumn+2 || s.Filled > len(table) {
			return c.BadRow(s.WidthError(len(table)))
		}
		cells := append(s.Strings(), make([]string, len(table))...)
		node, _ := names.Index(cells[nameColumn])
		if table[nameColumn].Values[node] != "" {
			if table[nameColumn+1].Values[node] != cells[nameColumn+1] {
				return c.BadRow(fmt.Errorf("%s has had another label above", phrase.Quote(cells[nameColumn])))
			}
			return nil
		}
		for i, column := range table {
			column.Values[node] = cells[i]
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
	table = table[nameColumn+1:]
	label := max(0, slices.IndexFunc(table, func(column bigraph.Attribute) bool { return isLabelName(column.Name) }))
	labels := table[label].Values
	return names.WithLabels(labels, slices.Delete(table, label, label+1)...)
}

func isLabelName(name string) bool {
	return slices.Contains([]string{"label", "title", "name", "displayname"}, strings.Join(words(name), ""))
}

// labelHeading finds the header of a table of labels, or makes one up.
func labelHeading(sample rows, isNode func(string) bool) heading {
	sample = slices.DeleteFunc(sample, func(r row) bool { return r.filled < 2 || r.marked && !isNode(r.cells[0]) })
	if len(sample) == 0 {
		return heading{}
	}
	first := sample[0]
	if !isNode(first.cells[0]) && (slices.ContainsFunc(first.cells, isLabelName) || isHeader(first.cells, sample[1:])) {
		return heading{names: first.cells[:first.filled], body: sample[1:], above: first}
	}
	h := heading{body: sample}
	width, _ := sample.width()
	for i := range width {
		h.names = append(h.names, fmt.Sprint("column ", i+1))
	}
	return h
}
