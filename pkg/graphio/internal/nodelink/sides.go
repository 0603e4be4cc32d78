package nodelink

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
)

// The values of Options.Sides that name no attribute.
const (
	AsListed   = "listed"   // sources are on top, and targets at the bottom
	ByColoring = "coloring" // neighbors are on opposite sides
)

var (
	asListed   = fault.Setting{Option: "Sides", Value: AsListed}
	byColoring = fault.Setting{Option: "Sides", Value: ByColoring}
)

// A node's sides are a set of these bits. As listed, a node may be on both.
const (
	onTop    = 1 << bigraph.Top
	onBottom = 1 << bigraph.Bottom
)

// A partition says which side each node is on.
type partition struct {
	sides      []uint8
	how        string   // for the summary
	attributes []string // that say nothing but the side
}

// sideAttributes are the names that networkx, igraph and Gephi's users give to a node's side, the surest first.
var sideAttributes = []string{
	"bipartite", "type", "mode", "side", "partition", "node_type", "nodetype", "kind", "class", "category", "group",
}

func (n *Network) partition(c *collect.Collector, sides string) (partition, error) {
	switch sides {
	case "":
		return n.findPartition(c)
	case AsListed:
		return n.listed(), nil
	case ByColoring:
		coloring := color(len(n.ids), n.edges)
		return partition{sides: coloring.sides, how: "sides by coloring"}, n.oddCycleError(coloring)
	}
	var names []string
	for _, column := range n.attributes {
		names = append(names, column.Name)
		if !strings.EqualFold(column.Name, sides) {
			continue
		}
		if values := n.twoValues(column); values != nil {
			return n.byAttribute(c, column, values), nil
		}
		return partition{}, fmt.Errorf("the attribute %s does not have two values", phrase.Quote(column.Name))
	}
	return partition{}, fault.Errorf("%v is not %s, %s or an attribute of the nodes, which have %s",
		fault.Setting{Option: "Sides", Value: sides}, AsListed, ByColoring, cmp.Or(phrase.List(names), "none"))
}

// findPartition takes the sides from an attribute that differs across every edge, or from edges that allow only one.
func (n *Network) findPartition(c *collect.Collector) (partition, error) {
	rank := func(a bigraph.Attribute) uint { return uint(slices.Index(sideAttributes, strings.ToLower(a.Name))) }
	ranked := slices.SortedStableFunc(slices.Values(n.attributes), func(a, b bigraph.Attribute) int {
		return cmp.Compare(rank(a), rank(b))
	})
	for _, column := range ranked {
		values, usual := n.twoValues(column), rank(column) < uint(len(sideAttributes))
		const minNodes = 5 // Among fewer, a name or a label may have two values too.
		if values == nil || !usual && len(n.ids) < minNodes {
			continue
		}
		if column.Name == "bipartite" || n.crosses(column) {
			return n.byAttribute(c, column, values), nil
		}
	}
	if listed := n.listed(); !slices.Contains(listed.sides, onTop|onBottom) {
		return listed, nil
	}
	coloring := color(len(n.ids), n.edges)
	if coloring.odd < 0 && coloring.components > 1 {
		return partition{}, fault.Errorf("no attribute gives the sides, and each of the %d components could be either "+
			"way up: pass %v to put on top the nodes that most edges start from", coloring.components, byColoring)
	}
	return partition{sides: coloring.sides, how: "sides by coloring"}, n.oddCycleError(coloring)
}

func (n *Network) oddCycleError(c coloring) error {
	if c.odd < 0 {
		return nil
	}
	return fault.Errorf("the network is not bipartite, as the edge from %s to %s closes a cycle of odd length: "+
		"pass %v to put every source on top and every target at the bottom",
		phrase.Quote(n.ids[n.edges.Top[c.odd]]), phrase.Quote(n.ids[n.edges.Bottom[c.odd]]), asListed)
}

func (n *Network) listed() partition {
	sides := make([]uint8, len(n.ids))
	for i, from := range n.edges.Top {
		sides[from] |= onTop
		sides[n.edges.Bottom[i]] |= onBottom
	}
	return partition{sides: sides, how: "top = sources, bottom = targets"}
}

// twoValues returns the values that an attribute has on the nodes that have an edge, the top side's
// first, or nil unless there are two. On top is the lesser number, false, or else the first edge's source.
func (n *Network) twoValues(column bigraph.Attribute) (values []string) {
	for i, from := range n.edges.Top {
		for _, value := range [2]string{column.Values[from], column.Values[n.edges.Bottom[i]]} {
			if !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
		if len(values) > 2 {
			return nil
		}
	}
	if len(values) < 2 {
		return nil
	}
	first, second := strings.ToLower(values[0]), strings.ToLower(values[1])
	if isLesserNumber(second, first) || second == "false" || second == "top" {
		slices.Reverse(values)
	}
	return values
}

// isLesserNumber reports whether a and b are both numbers, and a < b.
func isLesserNumber(a, b string) bool {
	x, xErr := cell.Point.Parse(a, 64)
	y, yErr := cell.Point.Parse(b, 64)
	return xErr == nil && yErr == nil && x < y
}

// crosses reports whether the two ends of every edge differ in an attribute.
func (n *Network) crosses(column bigraph.Attribute) bool {
	for i, from := range n.edges.Top {
		if column.Values[from] == column.Values[n.edges.Bottom[i]] {
			return false
		}
	}
	return true
}

func (n *Network) byAttribute(c *collect.Collector, column bigraph.Attribute, values []string) partition {
	p := partition{
		sides:      make([]uint8, len(n.ids)),
		how:        fmt.Sprintf("top = %s %s", phrase.Quote(column.Name), phrase.Quote(values[0])),
		attributes: []string{column.Name},
	}
	for node, value := range column.Values {
		if side := slices.Index(values, value); side >= 0 {
			p.sides[node] = 1 << side
		}
	}
	for _, other := range n.attributes { // twomode writes the side twice, for networkx and for igraph.
		if other.Name == "type" && slices.Equal(n.twoValues(other), []string{"false", "true"}) && n.crosses(other) {
			p.attributes = append(p.attributes, other.Name)
		}
	}
	c.SetNouns(nounOf(values[0]), nounOf(values[1]))
	return p
}

// nounOf is the plural of a value such as "Gene", or "" for one such as 0, true or top.
func nounOf(value string) string {
	value = strings.ToLower(value)
	isSymbol := func(c rune) bool { return !unicode.IsLetter(c) && c != ' ' }
	isWords := len(value) > 2 && !strings.ContainsFunc(value, isSymbol)
	if !isWords || slices.Contains([]string{"true", "false", "top", "bottom", "yes"}, value) {
		return ""
	}
	return phrase.Plural(value)
}
