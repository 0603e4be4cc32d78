package collect

import (
	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/graphio/internal/source"
)

// A Batch is the edges of one chunk of text.
type Batch struct {
	scan.Scanner
	Read  source.Position // how far the file had been read
	Edges bigraph.EdgeList

	Tally
	Entries  int      // of a MatrixMarket file, good or bad
	RowTexts []string // the name and the attributes of each row of a matrix
	Headers  int      // repeats of the header

	// Where the file names its nodes, the edges have keys until they are numbered.
	tops, bottoms []Key
	degrees       []int32 // how many of the bottoms go with each of the tops

	failure *scan.ChunkError
}

// AddEdge adds an edge between two names in the batch's text. A run of edges that
// share their top name, as a sorted file has, takes only one key for it.
func (b *Batch) AddEdge(top, bottom scan.Span) {
	b.bottoms = append(b.bottoms, KeyOf(b.Text, bottom))
	if last := len(b.tops) - 1; last >= 0 && b.tops[last].matches(b.Text, top) {
		b.degrees[last]++
		return
	}
	b.tops, b.degrees = append(b.tops, KeyOf(b.Text, top)), append(b.degrees, 1)
}

// AddTop adds a top node, which need have no edge.
func (b *Batch) AddTop(top scan.Span) {
	b.tops, b.degrees = append(b.tops, KeyOf(b.Text, top)), append(b.degrees, 0)
}

// AddNumberedTop adds a top node that is named by how many such there have been.
func (b *Batch) AddNumberedTop() { b.tops, b.degrees = append(b.tops, Key{}), append(b.degrees, 0) }

// AddNeighbor adds an edge from the top node that was added last.
func (b *Batch) AddNeighbor(bottom scan.Span) {
	b.bottoms = append(b.bottoms, KeyOf(b.Text, bottom))
	b.degrees[len(b.degrees)-1]++
}

// A RowParser adds a batch's current row to it, and perhaps some that follow, or
// returns an error and adds nothing.
type RowParser func(*Batch) error

// parse replaces the batch's edges by those of a chunk. It stops at the first row that is an error.
func (b *Batch) parse(chunk []byte, last bool, parse RowParser, skipBadRows bool) {
	e := b.Edges
	*b = Batch{
		Scanner:  b.Scanner,
		Read:     b.Read,
		Edges:    bigraph.EdgeList{Top: e.Top[:0], Bottom: e.Bottom[:0], Weights: e.Weights[:0], Times: e.Times[:0]},
		RowTexts: b.RowTexts[:0],
		tops:     b.tops[:0],
		bottoms:  b.bottoms[:0],
		degrees:  b.degrees[:0],
		failure:  scan.CheckEncoding(chunk),
	}
	b.Reset(chunk, last)
	for b.failure == nil && b.Next() {
		err := parse(b)
		if err == nil {
			continue
		}
		if err = b.badRow(err, skipBadRows); err != nil {
			b.failure = &scan.ChunkError{Line: b.RowLine, Err: err}
		}
	}
}
