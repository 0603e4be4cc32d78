// Package collect gathers the names and edges that the readers of all formats find, and builds the graph.
//
// A file either names its nodes, which the [Collector] then numbers in order of first
// appearance, or numbers them itself and declares their names at the end.
package collect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/graphio/internal/source"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph"
	"github.com/twomode-go/twomode/pkg/progress"
)

// Options are the settings that the readers of all formats obey.
type Options struct {
	Weights     bool // if false, the weights are left unread, whatever they hold
	Times       bool // must be there
	TimesIfAny  bool
	SkipBadRows bool
	Progress    progress.Func
}

// A Collector gathers the names and edges of one or more files into a graph. It lasts for one call of the reader.
type Collector struct {
	Options
	Ctx         context.Context
	Top, Bottom NameTable // number the nodes of files that name them
	Skipped     int       // bad rows
	Notes       []string  // for the summary

	source  *source.Source // of the file being read
	lists   edgeLists
	graphs  []*bigraph.Graph // from files that number their own nodes, and what came before those
	listed  int              // edges in all the files, with repeats
	before  int              // of those, the ones from earlier files
	checked int              // of those, the ones that memory has been checked for
}

// Close deletes any temporary file.
func (c *Collector) Close() { c.lists.spill.close() }

// ErrNoEdges is the error of a file that holds no edge.
var ErrNoEdges = errors.New("the file holds no edges")

// ErrNoTimes is the error of a file that has no times, when they are wanted.
var ErrNoTimes = fault.Errorf("the file has no time column: name one as the fourth of %v",
	fault.Setting{Option: "Columns"})

// AddFile calls read, which must add the edges of a source, and refuses a file that has none.
func (c *Collector) AddFile(s *source.Source, read func() error) error {
	c.source, c.before = s, c.listed
	skipped := c.Skipped
	if err := read(); err != nil || c.listed > c.before {
		return err
	}
	if skipped < c.Skipped {
		return fmt.Errorf("%w, only %s", ErrNoEdges, phrase.Count(c.Skipped-skipped, "bad row"))
	}
	return ErrNoEdges
}

// Note adds a phrase to the summary, unless it is there already.
func (c *Collector) Note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(c.Notes, note) {
		c.Notes = append(c.Notes, note)
	}
}

// NoteCount adds a count to the summary, unless it is 0.
func (c *Collector) NoteCount(n int, noun string) {
	if n > 0 {
		c.Note("%s", phrase.Count(n, noun))
	}
}

// SkipBadRows is the setting under which a bad row is no error.
var SkipBadRows = fault.Setting{Option: "SkipBadRows", Value: true}

// BadRow returns the error of a row, or nil if it has none or is counted as skipped.
func (c *Collector) BadRow(err error) error { return badRow(err, c.SkipBadRows, &c.Skipped) }

func badRow(err error, skip bool, skipped *int) error {
	if err == nil || scan.IsFatal(err) {
		return err
	}
	if skip {
		*skipped++
		return nil
	}
	return fault.Errorf("%w (%v skips such rows)", err, SkipBadRows)
}

const (
	// checkInterval is how many edges are read between two checks of memory, which ask the system.
	checkInterval = 1 << 20
	// forecastShare discounts the edges that the unread part of a file would hold at the
	// rate so far, since names tend to grow longer down a file.
	forecastShare = 0.7
)

// AddList keeps a copy of a list of edges. Now and then it checks that there is memory
// for the graph, and for the edges that the unread part of the file is likely to hold.
func (c *Collector) AddList(list bigraph.EdgeList, read source.Position) error {
	list = Trimmed(list)
	c.listed += len(list.Top)
	if err := c.lists.add(list); err != nil {
		return err
	}
	if c.listed < c.checked+checkInterval {
		return nil
	}
	c.checked = c.listed
	edgesPerByte := float64(c.listed-c.before) / float64(max(1, read.Done))
	coming := forecastShare * edgesPerByte * float64(max(0, read.Size-read.Done))
	bytesPerEdge := 4.0
	if list.Weights != nil {
		bytesPerEdge += 4
	}
	if list.Times != nil {
		bytesPerEdge += 8
	}
	return memory.Check("reading the network", (coming+float64(c.listed))*bytesPerEdge)
}

// AddEdge appends an edge to a list that has weights.
func AddEdge(list *bigraph.EdgeList, top, bottom int, weight float32) {
	list.Top = append(list.Top, int32(top))
	list.Bottom = append(list.Bottom, int32(bottom))
	list.Weights = append(list.Weights, weight)
}

// AddGraph adds a finished graph, for which its file listed so many edges.
func (c *Collector) AddGraph(g *bigraph.Graph, listed int) {
	c.graphs = append(c.graphs, g)
	c.listed += listed
}

// EditLast replaces the graph that was added or declared last by a part of it.
func (c *Collector) EditLast(edit func(*bigraph.Graph) *bigraph.Graph) {
	last := &c.graphs[len(c.graphs)-1]
	edited := edit(*last)
	c.listed -= (*last).NumEdges() - edited.NumEdges()
	*last = edited
}

// The peak memory of reading a file that declares its size: names, their table and row
// offsets for a node, and a list entry and its place in the graph for an edge.
const (
	bytesPerDeclaredNode = 100
	bytesPerDeclaredEdge = 20
)

// CheckDeclared refuses numbers of nodes and edges that a header claims and no memory can hold.
func CheckDeclared(tops, bottoms, edges int) error {
	size := fmt.Sprintf("%d × %d nodes and %d edges", tops, bottoms, edges)
	if min(tops, bottoms, edges) < 0 {
		return source.Damaged(fmt.Errorf("it claims %s", size))
	}
	if most := max(tops, bottoms); most > bigraph.MaxNodes {
		return &fault.TooLargeError{What: "nodes on a side", Size: float64(most), Limit: bigraph.MaxNodes}
	}
	need := bytesPerDeclaredNode*float64(tops+bottoms) + bytesPerDeclaredEdge*float64(edges)
	return memory.Check("a network of "+size, need)
}

// Declare names the nodes of the lists so far, for a file that numbers its own, and makes them a graph.
func (c *Collector) Declare(top, bottom *bigraph.Names) error {
	g, err := c.lists.graph(c.Ctx, top, bottom, c.Progress)
	c.graphs = append(c.graphs, g)
	return err
}

// DeclareListed is Declare for names that a file lists, and may have listed twice.
func (c *Collector) DeclareListed(tops, bottoms []string) error {
	top, topErr := DistinctNames(c.Ctx, tops)
	bottom, bottomErr := DistinctNames(c.Ctx, bottoms)
	if err := cmp.Or(topErr, bottomErr); err != nil {
		return err
	}
	return c.Declare(top, bottom)
}

// largeTables is the size in bytes from which the name tables are worth a forced collection,
// so that the graph's rows can take their place. It takes some two million names.
const largeTables = 64 << 20

// Flush makes a graph of the named edges so far. A file that numbers its own nodes must follow a Flush.
func (c *Collector) Flush() error {
	if c.lists.edges == 0 {
		return nil
	}
	freed := c.Top.tableBytes() + c.Bottom.tableBytes()
	top, topErr := c.Top.names()
	bottom, bottomErr := c.Bottom.names()
	if err := cmp.Or(topErr, bottomErr); err != nil {
		return err
	}
	c.noteLookalike(top)
	c.noteLookalike(bottom)
	if freed >= largeTables {
		runtime.GC()
	}
	return c.Declare(top, bottom)
}

// noteLookalike points out the first name that is another but for no-break spaces, as text from a web page has.
func (c *Collector) noteLookalike(names *bigraph.Names) {
	const noBreak = "\u00a0"
	if text, _ := rawgraph.Packed(names); !strings.Contains(text, noBreak) {
		return
	}
	for node := range names.Len() {
		name := names.Name(node)
		if !strings.Contains(name, noBreak) {
			continue
		}
		plain := strings.ReplaceAll(name, noBreak, " ")
		if _, found := names.Index(plain); found {
			c.Note("%s and %s are two nodes, as one has a no-break space", phrase.Quote(plain), phrase.Quote(name))
			return
		}
	}
}

// Graph returns the graph of all the files, and how many of their edges repeated a pair.
func (c *Collector) Graph() (g *bigraph.Graph, merged int, err error) {
	if err := c.Flush(); err != nil {
		return nil, 0, err
	}
	if g, err = bigraph.Union(c.graphs...); err != nil {
		return nil, 0, err
	}
	return g, c.listed - g.NumEdges(), nil
}
