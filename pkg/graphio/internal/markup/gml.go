package markup

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"html"
	"io"
	"strings"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/nodelink"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/graphio/internal/source"
)

// A gmlReader reads the Graph Modelling Language: keys, each with a number, a string or a [ list ] of further keys.
type gmlReader struct {
	c       *collect.Collector
	tokens  *bufio.Scanner
	line    int
	network nodelink.Network
	graphs  int
	fields  [][2]string // of the node or edge being read
}

// ReadGML reads a graph. A node is named by its label, as networkx has it, if its id is a number.
func ReadGML(c *collect.Collector, text io.Reader, sides string) error {
	r := &gmlReader{c: c, tokens: bufio.NewScanner(text), line: 1}
	r.network.NameAttribute = "label"
	r.tokens.Buffer(make([]byte, 1<<16), scan.MaxLine)
	r.tokens.Split(r.split)
	err := r.readList(0, "")
	if errors.Is(r.tokens.Err(), bufio.ErrTooLong) {
		err = &fault.TooLargeError{What: "bytes in a value", Limit: scan.MaxLine}
	} else if r.tokens.Err() != nil {
		err = r.tokens.Err()
	}
	if err != nil {
		return &scan.Error{Unit: "line", Line: r.line, Err: err}
	}
	return r.network.AddTo(c, "GML", sides)
}

// split is the bufio.SplitFunc. A token is a bracket, a word, or a string with its quotes.
func (r *gmlReader) split(data []byte, atEOF bool) (advance int, token []byte, err error) {
	start := 0
	for start < len(data) && (data[start] <= ' ' || data[start] == '#') {
		if data[start] != '#' {
			start++
		} else if length := bytes.IndexAny(data[start:], "\r\n"); length >= 0 {
			start += length
		} else if atEOF {
			start = len(data)
		} else {
			break
		}
	}
	end := start + tokenLength(data[start:], atEOF)
	r.line += bytes.Count(data[:end], []byte("\n"))
	if end == start {
		return start, nil, nil
	}
	if data[start] == '"' {
		if failure := scan.CheckEncoding(data[start:end]); failure != nil {
			return 0, nil, failure.Err
		}
	}
	return end, data[start:end], nil
}

// tokenLength is the length of the token that data starts with, or 0 if it may not be whole.
func tokenLength(data []byte, atEOF bool) int {
	switch {
	case len(data) == 0, data[0] == '#':
		return 0
	case data[0] == '[', data[0] == ']':
		return 1
	case data[0] == '"':
		if length := bytes.IndexByte(data[1:], '"'); length >= 0 {
			return length + 2
		}
		return 0
	}
	for i, c := range data {
		if c <= ' ' || c == '[' || c == ']' {
			return i
		}
	}
	if atEOF {
		return len(data)
	}
	return 0
}

// readList reads the keys of a list to its end. At depth 0 the list is the file.
func (r *gmlReader) readList(depth int, name string) error {
	if depth == maxDepth {
		return errDeep
	}
	for r.tokens.Scan() {
		key := r.tokens.Text()
		if key == "]" && depth > 0 {
			return nil
		}
		if key == "[" || key == "]" || key[0] == '"' || !r.tokens.Scan() || r.tokens.Bytes()[0] == ']' {
			return source.Damaged(fmt.Errorf("%s is not a key with a value", phrase.Quote(key)))
		}
		if value := r.tokens.Bytes(); value[0] == '[' {
			if err := r.readInner(depth+1, key); err != nil {
				return err
			}
		} else if depth == 2 && (name == "node" || name == "edge") {
			r.fields = append(r.fields, [2]string{key, unquote(value)})
		}
		if len(r.fields) > scan.MaxFields {
			return scan.ErrManyFields
		}
	}
	if depth > 0 {
		return source.Damaged(io.ErrUnexpectedEOF)
	}
	return nil
}

// readInner reads a list that is the value of a key, and adds it if it is a node or an edge of the graph.
func (r *gmlReader) readInner(depth int, key string) error {
	if depth == 1 && key == "graph" {
		r.graphs++
		if r.graphs > 1 {
			return errSecondGraph
		}
	}
	if depth == 2 {
		r.fields = r.fields[:0]
	}
	if err := r.readList(depth, key); err != nil || depth != 2 {
		return err
	}
	switch key {
	case "edge":
		weight := cmp.Or(r.field("weight"), r.field("value"))
		return r.c.BadRow(r.network.AddEdge(r.c, r.field("source"), r.field("target"), weight))
	case "node":
		node, err := r.network.Node(r.field("id"))
		for _, field := range r.fields {
			if field[0] != "id" && err == nil {
				err = r.network.Set(node, field[0], field[1])
			}
		}
		return err
	}
	return nil
}

func (r *gmlReader) field(key string) string {
	for _, field := range r.fields {
		if strings.EqualFold(field[0], key) {
			return field[1]
		}
	}
	return ""
}

// unquote is the text of a value. A string escapes as HTML does.
func unquote(value []byte) string {
	if value[0] != '"' {
		return strings.ToValidUTF8(string(value), "\ufffd")
	}
	return html.UnescapeString(string(value[1 : len(value)-1]))
}
