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
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/source"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph"
)

// A Collector gathers the names and edges of one or more files into a graph. It lasts for one call of the reader.
type Collector struct {
	Options
	Tally
	Ctx         context.Context
	Top, Bottom NameTable // number the nodes of files that name them
	Notes       []string  // for the summary
	// Checks are made on the graph of all the files.
	Checks []func(*bigraph.Graph) error

	source  *source.Source // of the file being read
	lists   edgeLists
	graphs  []*bigraph.Graph // from files that number their own nodes, and what came before those
	listed  int              // edges in all the files, with repeats
	before  int              // of those, the ones from earlier files
	checked int              // of those, the ones that memory has been checked for
	counted int              // top nodes that are named by their count
	nouns   [2]string
	timed   bool // the lists have times
	untimed bool // some edge has NoTime

	returns    bigraph.EdgeList // the edges of negative weight that go with the lists, made positive
	returned   []*bigraph.Graph // the earlier ones
	returnRows int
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
	skipped, excluded := Total(c.Skipped), Total(c.Excluded)
	switch err := read(); {
	case err != nil || c.listed > c.before:
		return err
	case Total(c.Excluded) > excluded: // Another file may have the rows that are wanted.
		return nil
	case Total(c.Skipped) > skipped:
		return fmt.Errorf("%w, only %s", ErrNoEdges, phrase.Count(Total(c.Skipped)-skipped, "bad row"))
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

// BadRow returns the error of a row, or nil if it has none or is counted as skipped.
func (c *Collector) BadRow(err error) error { return c.badRow(err, c.SkipBadRows) }

// Nouns returns what the two sides are, in the plural, as far as the files have said.
func (c *Collector) Nouns() [2]string { return c.nouns }

// SetNouns says what the two sides are, where no earlier file has.
func (c *Collector) SetNouns(top, bottom string) {
	c.nouns = [2]string{cmp.Or(c.nouns[bigraph.Top], top), cmp.Or(c.nouns[bigraph.Bottom], bottom)}
}

// Listed is the number of edges that the files have listed so far, with repeats.
func (c *Collector) Listed() int { return c.listed }

// NoTime is the time of an edge whose row has none that can be read, under TimesIfAny. The graph then has no times.
const NoTime = math.MaxFloat64

// ExpectTimes says whether the lists that follow have times, as those of one graph all must or must not.
func (c *Collector) ExpectTimes(timed bool) error {
	if timed == c.timed {
		return nil
	}
	c.timed = timed
	return c.Flush()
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
	c.listed += len(list.Top)
	c.untimed = c.untimed || slices.Contains(list.Times, NoTime)
	if c.Net {
		list = c.setReturnsAside(list)
	}
	list = Trimmed(list)
	if err := c.lists.add(list); err != nil {
		return err
	}
	if c.listed < c.checked+checkInterval {
		return nil
	}
	c.checked = c.listed
	edgesPerByte := float64(c.listed-c.before) / float64(max(1, read.Done))
	coming := forecastShare * edgesPerByte * float64(max(0, read.Size-read.Done))
	return memory.Check("reading the network", (coming+float64(c.listed))*bytesPerEdge(list))
}

// bytesPerEdge is the memory that an edge of a list takes in a graph.
func bytesPerEdge(list bigraph.EdgeList) float64 {
	const neighborBytes, weightBytes, timeBytes = 4, 4, 8
	size := float64(neighborBytes)
	if list.Weights != nil {
		size += weightBytes
	}
	if list.Times != nil {
		size += timeBytes
	}
	return size
}

// AddEdge appends an edge to a list that has weights.
func AddEdge(list *bigraph.EdgeList, top, bottom int, weight float32) {
	list.Top = append(list.Top, int32(top))
	list.Bottom = append(list.Bottom, int32(bottom))
	list.Weights = append(list.Weights, weight)
}

// AddGraph adds a finished graph. Listed is the number of edges in its file, with repeats.
func (c *Collector) AddGraph(g *bigraph.Graph, listed int) {
	c.graphs = append(c.graphs, g)
	c.listed += listed
}

// EditLast replaces the graph of the file that was read last, and that of any returns that it has not yet flushed.
func (c *Collector) EditLast(edit func(*bigraph.Graph) (*bigraph.Graph, error)) error {
	earlierReturns := len(c.returned)
	if err := c.Flush(); err != nil {
		return err
	}
	last := &c.graphs[len(c.graphs)-1]
	edited, err := edit(*last)
	if err != nil {
		return err
	}
	c.listed -= (*last).NumEdges() - edited.NumEdges()
	*last = edited
	if len(c.returned) > earlierReturns {
		c.returned[earlierReturns], err = edit(c.returned[earlierReturns])
	}
	return err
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
	top, bottom = top.WithNoun(c.nouns[bigraph.Top]), bottom.WithNoun(c.nouns[bigraph.Bottom])
	g, err := c.lists.graph(c.Ctx, top, bottom, c.Progress)
	c.graphs = append(c.graphs, g)
	if err != nil || len(c.returns.Top) == 0 {
		return err
	}
	returned, err := rawgraph.FromEdges(c.Ctx, top, bottom, c.returns)
	c.returned, c.returnRows = append(c.returned, returned), c.returnRows+len(c.returns.Top)
	c.returns = bigraph.EdgeList{}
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
// so that the graph's rows can take their place. It takes over half a million names.
const largeTables = 32 << 20

// Flush makes a graph of the named edges so far. A file that numbers its own nodes must follow a Flush.
func (c *Collector) Flush() error {
	if c.lists.edges == 0 && len(c.returns.Top) == 0 {
		return nil
	}
	c.noteMissingWords()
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

// noteMissingWords points out a name that is likely to stand for none, though it is not surely so.
func (c *Collector) noteMissingWords() {
	for _, word := range []string{"NA", "N/A", "n/a", "<NA>", "NULL", "null", "None", "nan", "?", "-"} {
		if c.Top.Has(word) || c.Bottom.Has(word) {
			c.Note("%q is read as a name", word)
		}
	}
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
	if c.listed == 0 {
		return nil, 0, fault.Errorf("no row meets %v", fault.Setting{Option: "Where"})
	}
	if g, err = bigraph.Union(c.graphs...); err != nil {
		return nil, 0, err
	}
	for _, check := range c.Checks {
		if err := check(g); err != nil {
			return nil, 0, err
		}
	}
	if c.Missing > 0 {
		c.Note("%s left out", phrase.Count(c.Missing, "missing cell"))
	}
	merged = c.listed - c.returnRows - g.NumEdges()
	if g, err = c.finish(g); err != nil {
		return nil, 0, err
	}
	return g, merged, nil
}

// finish subtracts the returns, and drops times that are not all there.
func (c *Collector) finish(g *bigraph.Graph) (_ *bigraph.Graph, err error) {
	if c.returnRows > 0 {
		if g, err = c.subtractReturns(g); err != nil {
			return nil, err
		}
	}
	if !c.untimed {
		return g, nil
	}
	c.Note("times not read, as some are missing or unclear")
	rows := g.Rows()
	rows.Times = nil
	return bigraph.FromRows(g.TopNames(), g.BottomNames(), rows)
}
