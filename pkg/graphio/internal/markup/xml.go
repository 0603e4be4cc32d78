// Package markup reads GraphML, GEXF and GML, and writes GraphML.
package markup

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/nodelink"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/graphio/internal/source"
)

// maxDepth is the deepest that elements or lists may nest. Real files go about ten deep.
const maxDepth = 1 << 10

var errDeep = &fault.TooLargeError{What: "levels of nesting", Limit: maxDepth}

// A key declares an attribute of nodes or edges.
type key struct {
	name         string
	defaultValue string
	forNodes     bool
	forEdges     bool
}

// An xmlReader reads GraphML and GEXF, which differ only in how they spell attributes:
//
//	<key id="k" for="node" attr.name="type"/>  <node id="a"><data key="k">gene</data></node>
//	<attribute id="k" title="type"/>           <node id="a" label="A"><attvalue for="k" value="gene"/></node>
type xmlReader struct {
	c       *collect.Collector
	network nodelink.Network
	format  string
	graphs  int

	keys  []*key
	byID  map[[2]string]*key // by owner and id, since GEXF numbers those of nodes and of edges apart
	class string             // the owner of GEXF's current declarations

	open  []string // the elements that the reader is in
	nodes []int32  // those of them that are nodes
	edge  struct{ source, target, weight string }
	data  *key // of the open data element
	text  []byte
}

// ReadXML reads GraphML or GEXF. Unless the text has been decoded already, it is in the encoding that it declares.
func ReadXML(c *collect.Collector, text io.Reader, decoded bool, sides string) error {
	limited := &tokenLimiter{r: text}
	decoder := xml.NewDecoder(bufio.NewReaderSize(limited, 1<<16))
	decoder.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if decoded {
			return r, nil
		}
		declared, err := scan.NewText(r, label)
		if err != nil {
			return nil, errors.New("it is not known")
		}
		return declared.Rest(), nil
	}
	r := &xmlReader{c: c, byID: map[[2]string]*key{}}
	for {
		limited.read = 0
		token, err := decoder.RawToken() // Token would copy each, to resolve name spaces that do not matter here.
		if errors.Is(err, io.EOF) && len(r.open) == 0 {
			return r.network.AddTo(c, r.format, sides)
		}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			err = source.Damaged(errors.New(syntax.Msg))
		} else if errors.Is(err, io.EOF) {
			err = source.Damaged(io.ErrUnexpectedEOF)
		} else if err == nil {
			err = r.take(token)
		}
		if err != nil {
			line, _ := decoder.InputPos()
			return &scan.Error{Unit: "line", Line: line, Err: err}
		}
	}
}

// A tokenLimiter refuses a tag or a text that is longer than a line may be.
type tokenLimiter struct {
	r    io.Reader
	read int // since the last token
}

func (l *tokenLimiter) Read(p []byte) (int, error) {
	if l.read > scan.MaxLine {
		return 0, &fault.TooLargeError{What: "bytes in a tag or a text", Limit: scan.MaxLine}
	}
	n, err := l.r.Read(p)
	l.read += n
	return n, err
}

func (r *xmlReader) take(token xml.Token) error {
	switch token := token.(type) {
	case xml.StartElement:
		if len(r.open) == maxDepth {
			return errDeep
		}
		r.open, r.text = append(r.open, token.Name.Local), r.text[:0]
		return r.start(token)
	case xml.CharData:
		if len(r.text) <= scan.MaxLine {
			r.text = append(r.text, token...)
		}
	case xml.EndElement:
		last := len(r.open) - 1
		if last < 0 || r.open[last] != token.Name.Local {
			return source.Damaged(fmt.Errorf("</%.40s> closes no element", token.Name.Local))
		}
		r.open = r.open[:last]
		return r.end(token.Name.Local)
	}
	return nil
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// owner is the innermost open node or edge: "node", "edge" or "".
func (r *xmlReader) owner() string {
	for i := len(r.open) - 1; i >= 0; i-- {
		if r.open[i] == "node" || r.open[i] == "edge" {
			return r.open[i]
		}
	}
	return ""
}

func (r *xmlReader) start(e xml.StartElement) error {
	if len(r.open) == 1 {
		r.format = map[string]string{"graphml": "GraphML", "gexf": "GEXF"}[e.Name.Local]
		if r.format == "" {
			return fmt.Errorf("it is XML of the kind <%.40s>, and not GraphML or GEXF: save the network as one of those", e.Name.Local)
		}
	}
	switch e.Name.Local {
	case "edge":
		r.edge.source, r.edge.target = attribute(e, "source"), attribute(e, "target")
		r.edge.weight = attribute(e, "weight")
	case "data":
		r.data = r.byID[[2]string{r.owner(), attribute(e, "key")}]
	case "attvalue":
		return r.set(r.byID[[2]string{r.owner(), cmp.Or(attribute(e, "for"), attribute(e, "id"))}], attribute(e, "value"))
	case "node":
		return r.startNode(e)
	case "key":
		return r.declare(attribute(e, "id"), attribute(e, "for"), attribute(e, "attr.name"))
	case "attributes":
		r.class = attribute(e, "class")
	case "attribute":
		return r.declare(attribute(e, "id"), r.class, attribute(e, "title"))
	case "hyperedge":
		return errors.New("hyperedges are not read: save each as a node that is joined to its members")
	case "graph":
		if len(r.open) == 2 {
			if r.graphs++; r.graphs > 1 {
				return errors.New("a second graph starts here: save each in a file of its own")
			}
		}
	}
	return nil
}

// maxKeys is the most attributes that a file may declare.
const maxKeys = 1 << 12

func (r *xmlReader) declare(id, owner, name string) error {
	if len(r.keys) == maxKeys {
		return &fault.TooLargeError{What: "declared attributes", Limit: maxKeys}
	}
	anyOwner := owner == "" || owner == "all"
	k := &key{name: cmp.Or(name, id), forNodes: anyOwner || owner == "node", forEdges: anyOwner || owner == "edge"}
	if k.forNodes {
		r.byID[[2]string{"node", id}] = k
	}
	if k.forEdges {
		r.byID[[2]string{"edge", id}] = k
	}
	r.keys = append(r.keys, k)
	return nil
}

func (r *xmlReader) startNode(e xml.StartElement) error {
	node, err := r.network.Node(attribute(e, "id"))
	if err != nil {
		return err
	}
	r.nodes = append(r.nodes, node)
	if label := attribute(e, "label"); label != "" {
		err = r.network.Set(node, "label", label)
	}
	for _, k := range r.keys {
		if k.forNodes && k.defaultValue != "" && err == nil {
			err = r.network.Set(node, k.name, k.defaultValue)
		}
	}
	return err
}

// set gives the open node or edge a value of a key, which may be nil.
func (r *xmlReader) set(k *key, value string) error {
	switch {
	case k == nil:
	case r.owner() == "node":
		return r.network.Set(r.nodes[len(r.nodes)-1], k.name, value)
	case nodelink.IsWeight(k.name) && (r.edge.weight == "" || k.name != "value"):
		r.edge.weight = value
	}
	return nil
}

func (r *xmlReader) end(name string) error {
	switch name {
	case "edge":
		for _, k := range r.keys {
			if r.edge.weight == "" && k.forEdges && nodelink.IsWeight(k.name) {
				r.edge.weight = k.defaultValue
			}
		}
		return r.c.BadRow(r.network.AddEdge(r.c, r.edge.source, r.edge.target, r.edge.weight))
	case "data":
		return r.set(r.data, string(r.text))
	case "NodeLabel": // yEd's
		return r.set(&key{name: "label"}, string(r.text))
	case "node":
		r.nodes = r.nodes[:len(r.nodes)-1]
	case "default":
		if len(r.keys) > 0 {
			r.keys[len(r.keys)-1].defaultValue = string(bytes.TrimSpace(r.text))
		}
	}
	return nil
}
