package graphio

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/memory"
)

// A collector gathers the names and edges of one or more files into a graph.
type collector struct {
	ctx         context.Context
	options     Options
	meter       *meter // of the file being read
	top, bottom nameTable
	lists       []bigraph.EdgeList
	spill       spill            // has the lists instead, once they are long
	whole       []*bigraph.Graph // from binary files
	listed      int              // edges in the lists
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

// addList keeps a list of edges. Now and then it checks that there is memory for
// the graph, and for the edges that the unread part of the file is likely to hold.
func (c *collector) addList(list bigraph.EdgeList, read meter) error {
	if len(list.Top) > 0 {
		c.lists = append(c.lists, list)
	}
	if c.listed += len(list.Top); c.listed > heldEdges {
		if err := c.spillLists(); err != nil {
			return err
		}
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

func (c *collector) spillLists() error {
	for _, list := range c.lists {
		if err := c.spill.add(list); err != nil {
			return err
		}
	}
	c.lists = nil
	return nil
}

// A declared side is one whose nodes a file lists or counts, with or without edges.
type declared struct {
	n    int
	name func(node int) string
}

// checkDeclared refuses numbers of nodes and edges that a header claims and no memory can hold.
func checkDeclared(tops, bottoms, edges int) error {
	if min(tops, bottoms, edges) < 0 || max(tops, bottoms) > bigraph.MaxNodes {
		return fmt.Errorf("it claims %d × %d nodes and %d edges, and the limit is %d nodes a side", tops, bottoms, edges, bigraph.MaxNodes)
	}
	return memory.Check(fmt.Sprintf("a network of %d × %d nodes and %d edges", tops, bottoms, edges), 100*float64(tops+bottoms)+20*float64(edges))
}

// addDeclared keeps a list that uses a file's own node numbers, and renumbers it in place.
func (c *collector) addDeclared(top, bottom declared, list bigraph.EdgeList) error {
	if err := c.renumber(&c.top, top, list.Top); err != nil {
		return err
	}
	if err := c.renumber(&c.bottom, bottom, list.Bottom); err != nil {
		return err
	}
	return c.addList(list, meter{})
}

func (c *collector) renumber(table *nameTable, side declared, ends []int32) error {
	nodes, err := table.numberAll(c.ctx, side)
	if err != nil {
		return err
	}
	seen := make([]bool, table.len())
	for i, node := range nodes {
		if seen[node] {
			return fmt.Errorf("two nodes of one side are named %s: rename one", quote(side.name(i)))
		}
		seen[node] = true
	}
	for i, end := range ends {
		ends[i] = nodes[end]
	}
	return nil
}

func addEdge(list *bigraph.EdgeList, top, bottom int, weight float32) {
	list.Top, list.Bottom, list.Weights = append(list.Top, int32(top)), append(list.Bottom, int32(bottom)), append(list.Weights, weight)
}

func (c *collector) graph() (*bigraph.Graph, error) {
	if len(c.lists)+c.spill.edges > 0 {
		g, err := c.listedGraph()
		if err != nil {
			return nil, err
		}
		c.whole = append(c.whole, g)
	}
	g, err := bigraph.Union(c.whole...)
	if err != nil {
		return nil, err
	}
	c.lists, c.summary.Merged = nil, c.listed-g.NumEdges()
	return g, nil
}

func (c *collector) listedGraph() (*bigraph.Graph, error) {
	top, topErr := c.top.names()
	bottom, bottomErr := c.bottom.names()
	if err := cmp.Or(topErr, bottomErr); err != nil {
		return nil, err
	}
	if c.spill.edges > 0 {
		debug.FreeOSMemory()
		// Each list is read twice, and then the rows are sorted.
		built := c.options.Progress.Counter("building", 3*len(c.spill.lists))
		read := func(i int, used bigraph.EdgeList) (bigraph.EdgeList, error) {
			built.Add(1)
			return c.spill.read(i, used)
		}
		return bigraph.FromStore(c.ctx, top, bottom, bigraph.EdgeStore{Lists: len(c.spill.lists), Edges: c.spill.edges, Read: read})
	}
	if top.Len()+bottom.Len() > 1<<18 {
		runtime.GC() // so that the rows take the place of the name tables
	}
	return bigraph.FromEdgesContext(c.ctx, top, bottom, c.lists...)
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
		before := g.Degrees(side)
		for node, after := range heavy.Degrees(side) {
			if after > 0 || before[node] == 0 {
				nodes = append(nodes, int32(node))
			}
		}
		return nodes
	}
	return heavy.Subgraph(survivors(bigraph.Top), survivors(bigraph.Bottom))
}
