package graphio

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph"
)

// A collector gathers the names and edges of one or more files into a graph.
type collector struct {
	ctx         context.Context
	options     Options
	meter       *meter // of the file being read
	top, bottom nameTable
	lists       edgeLists
	whole       []*bigraph.Graph // from files that number their own nodes, and what came before those
	listed      int              // edges in all the files
	before      int              // of those, the ones from earlier files
	checked     int              // of those, the ones that memory has been checked for
	summary     Summary
}

func (c *collector) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(c.summary.Notes, note) {
		c.summary.Notes = append(c.summary.Notes, note)
	}
}

func (c *collector) noteCount(n int, noun string) {
	if n > 0 {
		c.note("%s", count(n, noun))
	}
}

// tolerate returns the error of a row, if it has one and is not to be skipped.
func (c *collector) tolerate(err error) error {
	if err == nil {
		return nil
	}
	return excuse(err, c.options.SkipBadRows, &c.summary.Skipped)
}

// addList keeps a copy of a list of edges. Now and then it checks that there is memory
// for the graph, and for the edges that the unread part of the file is likely to hold.
func (c *collector) addList(list bigraph.EdgeList, read meter) error {
	list, c.listed = trimmed(list), c.listed+len(list.Top)
	if err := c.lists.add(list); err != nil {
		return err
	}
	if c.listed < c.checked+1<<20 {
		return nil
	}
	c.checked = c.listed
	const caution = 0.7 // names tend to grow longer down a file
	coming := caution * float64(c.listed-c.before) * float64(max(0, read.size-read.done)) / float64(max(1, read.done))
	perEdge := 4.0
	if list.Weights != nil {
		perEdge += 4
	}
	if list.Times != nil {
		perEdge += 8
	}
	return memory.Check("reading the network", (coming+float64(c.listed))*perEdge)
}

// checkDeclared refuses numbers of nodes and edges that a header claims and no memory can hold.
func checkDeclared(tops, bottoms, edges int) error {
	if min(tops, bottoms, edges) < 0 || max(tops, bottoms) > bigraph.MaxNodes {
		return fmt.Errorf("it claims %d × %d nodes and %d edges, and the limit is %d nodes a side", tops, bottoms, edges, bigraph.MaxNodes)
	}
	return memory.Check(fmt.Sprintf("a network of %d × %d nodes and %d edges", tops, bottoms, edges), 100*float64(tops+bottoms)+20*float64(edges))
}

// declare names the nodes of the lists so far, for a file that numbers its own, and makes them a graph.
func (c *collector) declare(top, bottom *bigraph.Names) error {
	g, err := c.lists.graph(c.ctx, top, bottom, c.options.Progress)
	c.whole = append(c.whole, g)
	return err
}

// declareListed is declare for names that a file lists, and may have listed twice.
func (c *collector) declareListed(tops, bottoms []string) error {
	top, topErr := distinctNames(c.ctx, tops)
	bottom, bottomErr := distinctNames(c.ctx, bottoms)
	if err := cmp.Or(topErr, bottomErr); err != nil {
		return err
	}
	return c.declare(top, bottom)
}

// seal makes a graph of the named edges so far, so that other numbers can be used in the lists.
func (c *collector) seal() error {
	if c.lists.edges == 0 {
		return nil
	}
	top, topErr := c.top.names()
	bottom, bottomErr := c.bottom.names()
	if err := cmp.Or(topErr, bottomErr); err != nil {
		return err
	}
	c.noteLookalike(top)
	c.noteLookalike(bottom)
	if top.Len()+bottom.Len() > 1<<18 {
		runtime.GC() // so that the rows take the place of the name tables
	}
	return c.declare(top, bottom)
}

// noteLookalike points out the first name that is another but for no-break spaces, as text from a web page has.
func (c *collector) noteLookalike(names *bigraph.Names) {
	const noBreak = "\u00a0"
	if text, _ := rawgraph.Packed(names); !strings.Contains(text, noBreak) {
		return
	}
	for node := range names.Len() {
		if plain := strings.ReplaceAll(names.Name(node), noBreak, " "); plain != names.Name(node) {
			if _, found := names.Index(plain); found {
				c.note("%s and %s are two nodes, as one has a no-break space", quote(plain), quote(names.Name(node)))
				return
			}
		}
	}
}

func addEdge(list *bigraph.EdgeList, top, bottom int, weight float32) {
	list.Top, list.Bottom, list.Weights = append(list.Top, int32(top)), append(list.Bottom, int32(bottom)), append(list.Weights, weight)
}

func (c *collector) graph() (*bigraph.Graph, error) {
	if err := c.seal(); err != nil {
		return nil, err
	}
	g, err := bigraph.Union(c.whole...)
	if err != nil {
		return nil, err
	}
	c.summary.Merged = c.listed - g.NumEdges()
	return g, nil
}

// refine applies the options that concern a finished graph.
func (c *collector) refine(g *bigraph.Graph) (*bigraph.Graph, error) {
	if c.options.MinWeight > 0 {
		all := g.NumEdges()
		if g = withoutLight(g, float32(c.options.MinWeight)); g.NumEdges() == 0 {
			return nil, fmt.Errorf("no edge weighs as much as --min-weight %v", c.options.MinWeight)
		}
		c.summary.Light = all - g.NumEdges()
	}
	if c.options.Unweighted {
		g = g.Unweighted()
	}
	c.summary.Top, c.summary.Bottom, c.summary.Edges = g.NumTop(), g.NumBottom(), g.NumEdges()
	if c.options.TopLabels == "" && c.options.BottomLabels == "" {
		return g, nil
	}
	top, topErr := c.label(g.TopNames(), c.options.TopLabels, bigraph.Top)
	bottom, bottomErr := c.label(g.BottomNames(), c.options.BottomLabels, bigraph.Bottom)
	if err := cmp.Or(topErr, bottomErr); err != nil {
		return nil, err
	}
	return g.Renamed(top, bottom)
}

// withoutLight drops the edges under a weight, and the nodes that lose their last edge.
func withoutLight(g *bigraph.Graph, least float32) *bigraph.Graph {
	heavy := g.FilterEdges(func(_ int, edge bigraph.Edge) bool { return edge.Weight >= least })
	survivors := func(side bigraph.Side) (nodes []int32) {
		before := sync.OnceValue(func() []int { return g.Degrees(side) })
		for node, after := range heavy.Degrees(side) {
			if after > 0 || before()[node] == 0 {
				nodes = append(nodes, int32(node))
			}
		}
		return nodes
	}
	return heavy.Subgraph(survivors(bigraph.Top), survivors(bigraph.Bottom))
}
