package nodelink

import (
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/internal/csr"
)

// A coloring puts the two ends of every edge on opposite sides.
type coloring struct {
	sides      []uint8 // 0 for a node with no edge
	components int     // that have an edge
	cycles     int     // edges that join nodes which were connected already
	odd        int     // the first edge that closes a cycle of odd length, or -1; if there is one, the rest is unset
}

// color is union-find in which each node also knows whether its color differs from its parent's.
// In each component, the color that more edges start from goes on top, or on a tie the first edge's.
func color(nodes int, edges bigraph.EdgeList) coloring {
	parents, flipped := make([]int32, nodes), make([]bool, nodes)
	for node := range parents {
		parents[node] = int32(node)
	}
	find := func(node int32) (root int32, differs bool) {
		for parents[node] != node {
			parent := parents[node]
			parents[node], flipped[node] = parents[parent], flipped[node] != flipped[parent] // path halving
			node, differs = parents[node], differs != flipped[node]
		}
		return node, differs
	}
	c := coloring{odd: -1}
	for i, from := range edges.Top {
		a, aDiffers := find(from)
		b, bDiffers := find(edges.Bottom[i])
		switch {
		case a != b:
			parents[b], flipped[b] = a, aDiffers == bDiffers
		case aDiffers == bDiffers:
			return coloring{odd: i}
		default:
			c.cycles++
		}
	}
	// Each edge votes for the color of its source. A component's first edge has half a vote more, to break a tie.
	const edgeVote, firstEdgeVote = 2, 3
	votes := make([]int, nodes) // by root; positive for the root's own color
	for _, from := range edges.Top {
		root, differs := find(from)
		vote := edgeVote
		if votes[root] == 0 {
			vote = firstEdgeVote
			c.components++
		}
		if differs {
			vote = -vote
		}
		votes[root] += vote
	}
	c.sides = make([]uint8, nodes)
	for node := range c.sides {
		switch root, differs := find(int32(node)); {
		case votes[root] == 0:
		case differs == (votes[root] < 0):
			c.sides[node] = onTop
		default:
			c.sides[node] = onBottom
		}
	}
	return c
}

// oneSet is the network of a graph in which a name on both sides is one node. The top nodes
// keep their numbers. It also returns the new number of each bottom node.
func oneSet(g *bigraph.Graph) (n *Network, bottoms []int) {
	n = new(Network)
	for top := range g.NumTop() {
		n.ids = append(n.ids, g.TopNames().Name(top))
	}
	bottoms = make([]int, g.NumBottom())
	for bottom := range bottoms {
		name := g.BottomNames().Name(bottom)
		node, shared := g.TopNames().Index(name)
		if !shared {
			node = len(n.ids)
			n.ids = append(n.ids, name)
		}
		bottoms[bottom] = node
	}
	n.edges = renumbered(g.Rows(), bottoms)
	return n, bottoms
}

// renumbered lists the entries of rows, with bottoms[i] in place of bottom node i.
func renumbered(rows bigraph.Rows, bottoms []int) bigraph.EdgeList {
	list := bigraph.EdgeList{Times: rows.Times}
	for index, top := range csr.RowNumbers(rows.Offsets) {
		collect.AddEdge(&list, int(top), bottoms[rows.Neighbors[index]], rows.Weight(index))
	}
	return list
}

// Recolor takes the two columns of an edge list for one set of nodes, and divides that by coloring.
func Recolor(c *collect.Collector, g *bigraph.Graph) (*bigraph.Graph, error) {
	n, bottoms := oneSet(g)
	p, err := n.partition(c, ByColoring)
	if err != nil {
		return nil, err
	}
	c.Note("%s", p.how)
	if n.edges.Times != nil { // A pair counts once in the coloring, and keeps all its events in the graph.
		n.edges = renumbered(g.Events(), bottoms)
	}
	g, _, err = n.graph(c, p)
	return g, err
}

// minCycles is how many cycles, all of even length, show that a network is bipartite.
// By chance, each is even with probability 1/2.
const minCycles = 5

// CheckListed looks at an edge list whose columns share names. It fails if, as one set of nodes,
// they are clearly of two kinds, since each side would then hold both.
func CheckListed(c *collect.Collector, g *bigraph.Graph) error {
	n, _ := oneSet(g)
	shared := phrase.Count(g.NumTop()+g.NumBottom()-len(n.ids), "name")
	coloring, backward := color(len(n.ids), n.edges), n.listedBackward(g)
	symmetric := backward == g.NumEdges() && g.NumEdges() > 2
	finding := shared + " in both columns"
	if symmetric {
		finding = "every edge also listed backward"
	}
	if coloring.odd >= 0 || !symmetric && coloring.cycles-backward/2 < minCycles {
		c.Note("%s, so each is a node on both sides", finding)
		return nil
	}
	return fault.Errorf("the file has %s, and its nodes are of two kinds: pass %v to put one kind on each side, "+
		"or %v to keep the columns as the sides", finding, byColoring, asListed)
}

// listedBackward counts the edges of the oneSet of g whose reverse is an edge too.
func (n *Network) listedBackward(g *bigraph.Graph) (count int) {
	bottoms := slices.Repeat([]int{-1}, len(n.ids)) // each node's number as a bottom node
	for index, edge := range g.Edges() {
		bottoms[n.edges.Bottom[index]] = edge.Bottom
	}
	for i, from := range n.edges.Top {
		if to := int(n.edges.Bottom[i]); to < g.NumTop() && bottoms[from] >= 0 && g.HasEdge(to, bottoms[from]) {
			count++
		}
	}
	return count
}
