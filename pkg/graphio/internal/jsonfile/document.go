package jsonfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/nodelink"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/graphio/internal/source"
)

// A Document is a file that is one JSON object.
type Document struct{ root gjson.Result }

// ReadDocument takes a file of about size bytes into memory, and checks it.
func ReadDocument(r io.Reader, size int64) (Document, error) {
	text, err := source.ReadAll(r, size)
	if err != nil {
		return Document{}, err
	}
	if failure := scan.CheckEncoding(text); failure != nil {
		return Document{}, &scan.Error{Unit: "line", Line: failure.Line, Err: failure.Err}
	}
	if err := check(view(text)); scan.IsFatal(err) {
		return Document{}, err
	} else if err != nil {
		return Document{}, syntaxError(text)
	}
	return Document{gjson.Parse(view(text))}, nil
}

// syntaxError says where and why text is not JSON, which gjson does not.
func syntaxError(text []byte) error {
	err := json.Unmarshal(text, new(struct{}))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return &scan.Error{Unit: "line", Line: 1 + scan.LineEnds(text[:syntax.Offset]), Err: source.Damaged(err)}
	}
	return source.Damaged(errSyntax)
}

// members returns the values of an object by their keys, in one pass over it.
func members(object gjson.Result) map[string]gjson.Result {
	if !object.IsObject() {
		return nil
	}
	return object.Map()
}

func isBIOM(root gjson.Result) bool { return root.Get("matrix_type").Exists() }

// tablesIn returns the members of an object that are arrays of records.
func tablesIn(object gjson.Result) map[string]gjson.Result {
	tables := members(object)
	maps.DeleteFunc(tables, func(_ string, value gjson.Result) bool { return !isTable(value) })
	return tables
}

func isTable(value gjson.Result) bool { return value.IsArray() && value.Get("0").Type == gjson.JSON }

// Format is "biom", "nodelink", or "" for anything else.
func (d Document) Format() string {
	switch {
	case !d.root.IsObject():
		return ""
	case isBIOM(d.root):
		return "biom"
	case d.root.Get("nodes").IsArray() && (d.root.Get("links").IsArray() || d.root.Get("edges").IsArray()):
		return "nodelink"
	}
	return ""
}

// Records returns a record a line: those of the array that the document holds. Where it holds several, name picks one.
func (d Document) Records(s *source.Source, name string) (*scan.Text, error) {
	var records gjson.Result
	if tables := tablesIn(d.root); len(tables) > 0 {
		names := slices.Sorted(maps.Keys(tables))
		if len(names) == 1 {
			name = names[0]
		}
		records = tables[name]
		if !records.Exists() {
			return nil, fault.Errorf("the file has the tables %s: pass one, as in %v",
				phrase.List(names), fault.Setting{Option: "Sheet", Value: names[0]})
		}
	}
	if namesApart := d.root.Get("columns.0").Type == gjson.String; namesApart || !records.Exists() {
		return nil, errors.New("the JSON is not records, a BIOM table, or nodes and links: " +
			"save a record for each edge, as pandas does with to_json(orient=\"records\")")
	}
	return Items(s, strings.NewReader(records.Raw)), nil
}

// ReadNodeLink reads an object of nodes and links. Nodes that have no id are known by their name or their place.
func (d Document) ReadNodeLink(c *collect.Collector, sides string) (err error) {
	var network nodelink.Network
	parts := members(d.root)
	links := parts["links"]
	if !links.IsArray() {
		links = parts["edges"]
	}
	byName := links.Get("0.source").Type == gjson.String
	parts["nodes"].ForEach(func(place, record gjson.Result) bool {
		id := textOf(record.Get("id"))
		if id == "" && byName {
			id = textOf(record.Get("name"))
		}
		var node int32
		node, err = network.Node(cmp.Or(id, strconv.Itoa(int(place.Int()))))
		flatten("", record, func(key string, value gjson.Result) {
			if key != "id" && err == nil {
				err = network.Set(node, key, joined(value, "|"))
			}
		})
		return err == nil
	})
	if err != nil {
		return err
	}
	links.ForEach(func(place, link gjson.Result) bool {
		var from, to, weight string
		flatten("", link, func(key string, value gjson.Result) {
			switch {
			case key == "source":
				from = textOf(value)
			case key == "target":
				to = textOf(value)
			case nodelink.IsWeight(key) && (weight == "" || key != "value"):
				weight = textOf(value)
			}
		})
		if err = cmp.Or(c.BadRow(network.AddEdge(c, from, to, weight)), c.Ctx.Err()); err != nil {
			err = &scan.Error{Unit: "link", Line: int(place.Int()) + 1, Err: err}
		}
		return err == nil
	})
	if err != nil {
		return err
	}
	return network.AddTo(c, "JSON nodes and links", sides)
}
