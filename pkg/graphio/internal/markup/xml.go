// Package markup reads GraphML, GEXF and GML, and writes GraphML.
package markup

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/nodelink"
)

// maxDepth is the deepest that elements or lists may nest. Real files go about ten deep.
const maxDepth = 1 << 10

var (
	errDeep        = &fault.TooLargeError{What: "levels of nesting", Limit: maxDepth}
	errSecondGraph = errors.New("a second graph starts here: save each in a file of its own")
)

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

	keys               []*key
	nodeKeys, edgeKeys map[string]*key // by id, which GEXF numbers apart for each
	class              string          // the owner of GEXF's current declarations

	depth  int      // of the open element; the root has 1
	owners []string // the open nodes and edges: "node" or "edge"
	nodes  []int32  // the open nodes
	edge   struct{ source, target, weight string }
	data   *key // of the open data element
}

// ReadXML reads GraphML or GEXF of about size bytes.
func ReadXML(c *collect.Collector, text io.Reader, size int64, sides string) error {
	document, err := readDocument(text, size)
	if err != nil {
		return err
	}
	r := &xmlReader{c: c, nodeKeys: map[string]*key{}, edgeKeys: map[string]*key{}}
	if err := walk(c.Ctx, document, r); err != nil {
		return err
	}
	return r.network.AddTo(c, r.format, sides)
}

// owner is the innermost open node or edge: "node", "edge" or "".
func (r *xmlReader) owner() string {
	if len(r.owners) == 0 {
		return ""
	}
	return r.owners[len(r.owners)-1]
}

// key finds a key of the owner by its id, or returns nil.
func (r *xmlReader) key(id string) *key {
	switch r.owner() {
	case "node":
		return r.nodeKeys[id]
	case "edge":
		return r.edgeKeys[id]
	}
	return nil
}

func (r *xmlReader) start(e *element) error {
	r.depth++
	if r.depth == 1 {
		r.format = map[string]string{"graphml": "GraphML", "gexf": "GEXF"}[e.name]
		if r.format == "" {
			return fmt.Errorf("it is XML of the kind <%.40s>, and not GraphML or GEXF: "+
				"save the network as one of those", e.name)
		}
	}
	switch e.name {
	case "edge":
		r.owners = append(r.owners, "edge")
		r.edge.source, r.edge.target = e.attribute("source"), e.attribute("target")
		r.edge.weight = e.attribute("weight")
	case "data":
		r.data = r.key(e.attribute("key"))
	case "attvalue":
		return r.set(r.key(cmp.Or(e.attribute("for"), e.attribute("id"))), e.attribute("value"))
	case "node":
		return r.startNode(e)
	case "key":
		return r.declare(e.attribute("id"), e.attribute("for"), e.attribute("attr.name"))
	case "attributes":
		r.class = e.attribute("class")
	case "attribute":
		return r.declare(e.attribute("id"), r.class, e.attribute("title"))
	case "hyperedge":
		return errors.New("hyperedges are not read: save each as a node that is joined to its members")
	case "graph":
		if r.depth == 2 {
			r.graphs++
		}
		if r.graphs > 1 {
			return errSecondGraph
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
		r.nodeKeys[id] = k
	}
	if k.forEdges {
		r.edgeKeys[id] = k
	}
	r.keys = append(r.keys, k)
	return nil
}

func (r *xmlReader) startNode(e *element) error {
	node, err := r.network.Node(e.attribute("id"))
	if err != nil {
		return err
	}
	r.owners, r.nodes = append(r.owners, "node"), append(r.nodes, node)
	if label := e.attribute("label"); label != "" {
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
		r.edge.weight = strings.Clone(value)
	}
	return nil
}

func (r *xmlReader) end(name, text string) error {
	r.depth--
	switch name {
	case "edge":
		r.owners = r.owners[:len(r.owners)-1]
		for _, k := range r.keys {
			if r.edge.weight == "" && k.forEdges && nodelink.IsWeight(k.name) {
				r.edge.weight = k.defaultValue
			}
		}
		return r.c.BadRow(r.network.AddEdge(r.c, r.edge.source, r.edge.target, r.edge.weight))
	case "data":
		return r.set(r.data, text)
	case "NodeLabel": // yEd's
		return r.set(&key{name: "label"}, text)
	case "node":
		r.owners, r.nodes = r.owners[:len(r.owners)-1], r.nodes[:len(r.nodes)-1]
	case "default":
		if len(r.keys) > 0 {
			r.keys[len(r.keys)-1].defaultValue = strings.Clone(strings.TrimSpace(text))
		}
	}
	return nil
}
