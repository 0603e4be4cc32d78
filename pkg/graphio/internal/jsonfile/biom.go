package jsonfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/graphio/internal/source"
)

// ReadBIOM reads a table of the Biological Observation Matrix format, version 1.0. Its rows, the
// observations, are the top nodes and its samples the bottom ones. Their metadata become attributes.
func (d Document) ReadBIOM(c *collect.Collector) error {
	parts := members(d.root)
	top, topErr := biomSide(c.Ctx, parts["rows"])
	bottom, bottomErr := biomSide(c.Ctx, parts["columns"])
	if err := cmp.Or(topErr, bottomErr); err != nil {
		return err
	}
	kind := strings.ToLower(strings.TrimSpace(parts["matrix_type"].Str))
	if kind != "sparse" && kind != "dense" {
		return source.Damaged(errors.New("its matrix_type is neither sparse nor dense"))
	}
	var edges bigraph.EdgeList
	add := func(row, column int, value string) error {
		if uint(row) >= uint(top.Len()) || uint(column) >= uint(bottom.Len()) {
			return fmt.Errorf("its row and column are not numbers within the table of %d × %d", top.Len(), bottom.Len())
		}
		if value == "null" || value == "NaN" {
			c.Missing++
			return nil
		}
		weight, err := cell.Point.Weight([]byte(value))
		if err == nil && weight > 0 { // An abundance of 0 is an absence, however it is stored.
			collect.AddEdge(&edges, row, column, weight)
		}
		return err
	}
	var err error
	parts["data"].ForEach(func(place, entry gjson.Result) bool {
		// The numbers of an array that is known to be valid JSON lie between its commas.
		numbers := strings.TrimSuffix(strings.TrimPrefix(entry.Raw, "["), "]")
		if kind == "sparse" {
			row, rest, _ := strings.Cut(numbers, ",")
			column, value, _ := strings.Cut(rest, ",")
			err = c.BadRow(add(index(row), index(column), strings.TrimSpace(value)))
		} else {
			for column, value := range strings.Split(numbers, ",") {
				err = cmp.Or(err, add(int(place.Num), column, strings.TrimSpace(value)))
			}
		}
		if err != nil {
			err = &scan.Error{Unit: "entry", Line: int(place.Num) + 1, Err: err}
		}
		return err == nil
	})
	if err := cmp.Or(err, c.AddList(edges, source.Position{})); err != nil {
		return err
	}
	c.Note("BIOM, top = observations, bottom = samples")
	c.SetNouns("observations", "samples")
	return c.Declare(top, bottom)
}

// index is the whole number in text, or -1.
func index(text string) int {
	n, err := strconv.Atoi(cell.Whole(strings.TrimSpace(text)))
	if err != nil {
		return -1
	}
	return n
}

// maxMetadata is the most keys of metadata that are kept, as each takes memory for every node.
const maxMetadata = 1 << 10

func biomSide(ctx context.Context, entries gjson.Result) (*bigraph.Names, error) {
	all := entries.Array()
	ids := make([]string, len(all))
	var attributes []bigraph.Attribute
	var err error
	for node, entry := range all {
		ids[node] = textOf(entry.Get("id"))
		if ids[node] == "" {
			return nil, source.Damaged(errors.New("a row or a column has no id"))
		}
		if metadata := entry.Get("metadata"); metadata.IsObject() {
			flatten("", metadata, func(key string, value gjson.Result) {
				at := slices.IndexFunc(attributes, func(a bigraph.Attribute) bool { return a.Name == key })
				if at < 0 && len(attributes) == maxMetadata {
					err = &fault.TooLargeError{What: "attributes of nodes", Limit: maxMetadata}
					return
				}
				if at < 0 {
					column := bigraph.Attribute{Name: strings.Clone(key), Values: make([]string, len(all))}
					at = len(attributes)
					attributes = append(attributes, column)
				}
				attributes[at].Values[node] = strings.Clone(joined(value, "; "))
			})
		}
	}
	names, namesErr := collect.DistinctNames(ctx, ids)
	if err := cmp.Or(err, namesErr); err != nil {
		return nil, err
	}
	return collect.Describe(names, attributes)
}
