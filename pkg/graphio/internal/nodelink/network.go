// Package nodelink makes a bipartite graph of a network that has one set of nodes, as
// GraphML, GEXF and GML files do.
//
// The side of each node comes from an attribute such as networkx's bipartite, or else from
// the edges, where they leave no doubt.
package nodelink

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph"
)

// A Network is nodes with ids and attributes, and edges that may join any two of them.
type Network struct {
	// NameAttribute names the nodes if their ids only number them. The attribute "name" does so in any format.
	NameAttribute string

	ids        []string
	numbers    map[string]int32
	attributes []bigraph.Attribute // a column ends at its last value
	edges      bigraph.EdgeList    // from Top to Bottom
}

// maxAttributes is the most attributes that nodes may have, as each takes memory for every node.
const maxAttributes = 1 << 10

// Node returns the number of the node with an id, which it adds if it is new.
func (n *Network) Node(id string) (int32, error) {
	if node, found := n.numbers[id]; found {
		return node, nil
	}
	if id == "" {
		return 0, scan.Because("a missing name", errors.New("the id of a node is missing"))
	}
	if n.numbers == nil {
		n.numbers = map[string]int32{}
	}
	id = strings.Clone(id)
	n.numbers[id] = int32(len(n.ids))
	n.ids = append(n.ids, id)
	return n.numbers[id], nil
}

// Set gives a node a value of an attribute.
func (n *Network) Set(node int32, attribute, value string) error {
	at := slices.IndexFunc(n.attributes, func(a bigraph.Attribute) bool { return a.Name == attribute })
	if at < 0 {
		if len(n.attributes) == maxAttributes {
			return scan.Fatal(&fault.TooLargeError{What: "attributes of nodes", Limit: maxAttributes})
		}
		at = len(n.attributes)
		n.attributes = append(n.attributes, bigraph.Attribute{Name: strings.Clone(attribute)})
	}
	column := &n.attributes[at]
	if err := grow(column, int(node)+1); err != nil {
		return err
	}
	column.Values[node] = strings.Clone(strings.TrimSpace(value))
	return nil
}

// IsWeight reports whether an attribute of edges is their weight.
func IsWeight(attribute string) bool {
	return strings.EqualFold(attribute, "weight") || attribute == "value"
}

// AddEdge joins two nodes by their ids. A weight that is empty is 1.
func (n *Network) AddEdge(c *collect.Collector, source, target, weight string) error {
	w := float32(1)
	weight = strings.TrimSpace(weight)
	if weight != "" && c.Weights {
		var err error
		if w, err = cell.Point.Weight([]byte(weight)); err != nil {
			return c.AdviseOnWeight(err)
		}
	}
	from, fromErr := n.Node(source)
	to, toErr := n.Node(target)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return err
	}
	collect.AddEdge(&n.edges, int(from), int(to), w)
	return nil
}

// AddTo divides the nodes into sides, as Options.Sides of graphio asks, and gives the graph to a collector.
func (n *Network) AddTo(c *collect.Collector, format, sides string) error {
	if len(n.edges.Top) == 0 {
		return nil
	}
	for i := range n.attributes {
		if err := grow(&n.attributes[i], len(n.ids)); err != nil {
			return err
		}
	}
	p, err := n.partition(c, sides)
	if err != nil {
		return err
	}
	c.Note("%s, %s", format, p.how)
	g, listed, err := n.graph(c, p)
	if err == nil {
		c.AddGraph(g, listed)
	}
	return err
}

// grow pads an attribute with empty values until it has the given number.
func grow(column *bigraph.Attribute, values int) error {
	if more := values - len(column.Values); more > 0 {
		if err := memory.Check("keeping the attributes", float64(more)*float64(unsafe.Sizeof(""))); err != nil {
			return scan.Fatal(err)
		}
		column.Values = append(column.Values, make([]string, more)...)
	}
	return nil
}

// graph builds the graph of a partition, and counts the edges that went into it. Where every
// edge is also listed backward, the two are one edge.
func (n *Network) graph(c *collect.Collector, p partition) (*bigraph.Graph, int, error) {
	var members [2][]int32
	var places [2][]int32 // of each node among the members
	for side := range members {
		places[side] = make([]int32, len(n.ids))
		for node, mask := range p.sides {
			if mask&(1<<side) != 0 {
				places[side][node] = int32(len(members[side]))
				members[side] = append(members[side], int32(node))
			}
		}
	}
	if lone := countIf(p.sides, 0); lone > 0 {
		c.Note("%s with no edge and no side left out", phrase.Count(lone, "node"))
	}
	var forward, backward bigraph.EdgeList
	for i, from := range n.edges.Top {
		to, list := n.edges.Bottom[i], &forward
		if p.sides[from]&onTop == 0 || p.sides[to]&onBottom == 0 {
			from, to, list = to, from, &backward
		}
		if p.sides[from]&onTop == 0 || p.sides[to]&onBottom == 0 {
			err := fmt.Errorf("an edge joins %s and %s, which are not of different sides by %s",
				phrase.Quote(n.ids[to]), phrase.Quote(n.ids[from]), p.how)
			if err := c.BadRow(scan.Because("an edge within a side", err)); err != nil {
				return nil, 0, err
			}
			continue
		}
		collect.AddEdge(list, int(places[bigraph.Top][from]), int(places[bigraph.Bottom][to]), n.edges.Weights[i])
		if n.edges.Times != nil {
			list.Times = append(list.Times, n.edges.Times[i])
		}
	}
	top, topErr := n.names(c.Ctx, members[bigraph.Top], p)
	bottom, bottomErr := n.names(c.Ctx, members[bigraph.Bottom], p)
	if err := cmp.Or(topErr, bottomErr); err != nil {
		return nil, 0, err
	}
	top, bottom = top.WithNoun(c.Nouns()[bigraph.Top]), bottom.WithNoun(c.Nouns()[bigraph.Bottom])
	// With times, a list has an entry for each event, so its length says nothing of its edges.
	if len(forward.Top) == len(backward.Top) || forward.Times != nil && backward.Times != nil {
		one, oneErr := rawgraph.FromEdges(c.Ctx, top, bottom, forward)
		other, otherErr := rawgraph.FromEdges(c.Ctx, top, bottom, backward)
		if oneErr == nil && otherErr == nil && sameEdges(one.Rows(), other.Rows()) {
			c.Note("every edge is also listed backward, and counts once")
			return one, len(forward.Top), nil
		}
	}
	g, err := rawgraph.FromEdges(c.Ctx, top, bottom, forward, backward)
	return g, len(forward.Top) + len(backward.Top), err
}

func sameEdges(a, b bigraph.Rows) bool {
	return slices.Equal(a.Offsets, b.Offsets) && slices.Equal(a.Neighbors, b.Neighbors) &&
		slices.Equal(a.Weights, b.Weights)
}

func countIf[T comparable](values []T, value T) (n int) {
	for _, other := range values {
		if other == value {
			n++
		}
	}
	return n
}

// names names the members of a side, and gives them the attributes that say more than their name and side.
func (n *Network) names(ctx context.Context, members []int32, p partition) (*bigraph.Names, error) {
	pick := func(values []string) []string {
		picked := make([]string, len(members))
		for i, node := range members {
			picked[i] = values[node]
		}
		return picked
	}
	texts := pick(n.ids)
	numbered := !slices.ContainsFunc(texts, func(id string) bool { return !isSerial(id) })
	var attributes []bigraph.Attribute
	for _, column := range n.attributes {
		values := pick(column.Values)
		isName := numbered && (column.Name == "name" || column.Name == n.NameAttribute) && !slices.Contains(values, "")
		if isName && len(slices.Compact(slices.Sorted(slices.Values(values)))) == len(values) {
			texts, numbered = values, false
		}
		attributes = append(attributes, bigraph.Attribute{Name: column.Name, Values: values})
	}
	attributes = slices.DeleteFunc(attributes, func(a bigraph.Attribute) bool {
		isEmpty := countIf(a.Values, "") == len(a.Values)
		return isEmpty || slices.Equal(a.Values, texts) || slices.Contains(p.attributes, a.Name)
	})
	for i, a := range attributes { // twomode's own GraphML renames those that would clash with its keys.
		attributes[i].Name = strings.TrimSuffix(a.Name, "_attribute")
	}
	names, err := collect.DistinctNames(ctx, texts)
	if err != nil {
		return nil, err
	}
	return collect.Describe(names, attributes)
}

// isSerial reports whether an id is one that a program made up: 7, igraph's n7, or twomode's top:NAME.
func isSerial(id string) bool {
	isOurs := strings.HasPrefix(id, "top:") || strings.HasPrefix(id, "bottom:")
	return isOurs || cell.IsInteger(strings.TrimPrefix(id, "n"))
}
