// Package jsonfile reads the networks that come as JSON: tables of records, in JSON Lines or in
// an array; BIOM 1.0 tables; and the nodes and links that networkx and D3 write.
package jsonfile

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/graphio/internal/table"
)

// maxDepth is the deepest that values may nest. It bounds the stack that checking them takes.
const maxDepth = 1 << 10

var errSyntax = scan.Because("invalid JSON", errors.New("it is not valid JSON"))

// check refuses text that is not one JSON value. It allows the NaN that Python writes for a missing number.
func check(text string) error {
	if len(text) > maxDepth && depthOf(text) > maxDepth {
		return scan.Fatal(&fault.TooLargeError{What: "levels of nesting", Limit: maxDepth})
	}
	if gjson.Valid(text) || gjson.Valid(strings.ReplaceAll(text, "NaN", "0")) {
		return nil
	}
	return errSyntax
}

// view is text as a string, with no copy. The bytes must not change while it is in use.
func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// IsLines reports whether the start of a file is JSON Lines: its first value takes one line, and
// is followed by another or is a flat record. A line that is not JSON may come before them.
func IsLines(start []byte) bool {
	var lines []string
	for line := range scan.Lines(start) {
		line = bytes.TrimSpace(line)
		if len(line) > 0 {
			lines = append(lines, view(line))
		}
		if len(lines) == 2 {
			break
		}
	}
	switch len(lines) {
	case 0:
		return false
	case 1:
		record := gjson.Parse(lines[0])
		return record.IsObject() && !isBIOM(record) && check(lines[0]) == nil && isFlat(record)
	}
	opensMore := strings.ContainsAny(lines[0][:1], "[{") && !strings.HasSuffix(lines[0], "}")
	return check(lines[0]) == nil || !opensMore && check(lines[1]) == nil
}

// isFlat tells a lone record from a whole table: it has a plain value, and no array of records.
func isFlat(object gjson.Result) bool {
	values := slices.Collect(maps.Values(object.Map()))
	isPlain := func(value gjson.Result) bool { return value.Type != gjson.JSON }
	return slices.ContainsFunc(values, isPlain) && !slices.ContainsFunc(values, isTable)
}

// A layout says which column each key of a record goes to. A key within an object is outer.inner.
type layout struct {
	names  []string // nil if the records are arrays, whose items go by position
	places map[string]int
}

// maxColumns is the most keys that are columns. Objects that are maps could have any number.
const maxColumns = 1 << 16

// Sheet presents a record a line as a table. Its columns are the keys of the first records.
func Sheet(t *scan.Text) (*table.Sheet, error) {
	head, err := t.Head()
	if err != nil {
		return nil, err
	}
	l := &layout{places: map[string]int{}}
	for line := range scan.Lines(head) {
		if check(view(line)) != nil || !gjson.Parse(view(line)).IsObject() {
			continue
		}
		flatten("", gjson.Parse(view(line)), func(key string, _ gjson.Result) {
			if _, found := l.places[key]; !found && len(l.names) < maxColumns {
				l.places[key] = len(l.names)
				l.names = append(l.names, key)
			}
		})
	}
	dialect := &scan.Dialect{Delimiter: "\t", Comments: scan.No, Split: l.split}
	return &table.Sheet{Text: t, Kind: "JSON", Dialect: dialect, Names: l.names}, nil
}

// flatten visits the values of a record, and of the objects within it.
func flatten(prefix string, record gjson.Result, visit func(key string, value gjson.Result)) {
	record.ForEach(func(key, value gjson.Result) bool {
		name := key.Str
		if prefix != "" {
			name = prefix + name
		}
		if value.IsObject() && len(name) <= collect.MaxName {
			flatten(name+".", value, visit)
		} else {
			visit(name, value)
		}
		return true
	})
}

// split is the Split of the sheet's dialect.
func (l *layout) split(s *scan.Scanner, line []byte) error {
	if err := check(view(line)); err != nil {
		return err
	}
	record := gjson.Parse(view(line))
	if l.names == nil && record.IsArray() {
		record.ForEach(func(_, value gjson.Result) bool {
			s.Fields = append(s.Fields, store(s, value))
			return len(s.Fields) < scan.MaxFields
		})
		return nil
	}
	if l.names == nil || !record.IsObject() {
		return scan.Because("invalid JSON", errors.New("it is not a record like the first ones"))
	}
	s.Fields = append(s.Fields, make([]scan.Span, len(l.names))...)
	next := 0 // Most records have their keys in one order.
	flatten("", record, func(key string, value gjson.Result) {
		if next == len(l.names) || l.names[next] != key {
			place, found := l.places[key]
			if !found {
				return
			}
			next = place
		}
		s.Fields[next] = store(s, value)
		next++
	})
	return nil
}

// store puts a value in the scanner's text. The items of an array are divided by table.ListMark.
func store(s *scan.Scanner, value gjson.Result) scan.Span {
	if value.IsArray() {
		return s.Store(joined(value, table.ListMark))
	}
	return s.Store(textOf(value))
}

// textOf is a string without its quotes, "" for null and NaN, and anything else as it is written.
func textOf(value gjson.Result) string {
	switch {
	case value.Type == gjson.String:
		return value.Str
	case value.Type == gjson.Null, value.Raw == "NaN":
		return ""
	}
	return value.Raw
}

// joined is textOf, with the items of an array divided by a separator.
func joined(value gjson.Result, separator string) string {
	if !value.IsArray() {
		return textOf(value)
	}
	var items []string
	for _, item := range value.Array() {
		items = append(items, textOf(item))
	}
	return strings.Join(items, separator)
}
