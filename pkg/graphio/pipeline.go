package graphio

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A batch is the edges of one chunk.
type batch struct {
	scanner
	stored meter // how far the file had been read
	edges  bigraph.EdgeList

	// Where the file names its nodes, the edges have keys until they are numbered.
	tops, bottoms []key
	degrees       []int32 // how many of the bottoms go with each of the tops

	entries  int      // of a MatrixMarket file, good or bad
	rowNames []string // of a matrix
	skipped  int
	headers  int // repeats of the header
	failure  *lineError
}

// addEdge adds a top name only once to a run of edges that share it, as a sorted file's do.
func (b *batch) addEdge(top, bottom span) {
	b.bottoms = append(b.bottoms, keyOf(b.text, bottom))
	if last := len(b.tops) - 1; last >= 0 && b.tops[last].names(b.text, top) {
		b.degrees[last]++
		return
	}
	b.tops, b.degrees = append(b.tops, keyOf(b.text, top)), append(b.degrees, 1)
}

// A rowParser adds a batch's current row to it, and perhaps some that follow, or
// returns an error and adds nothing.
type rowParser func(*batch) error

// A fatal error is one that skipping the row would not settle, such as an ambiguity.
type fatal struct{ error }

func (b *batch) parse(chunk []byte, last bool, parse rowParser, skipBad bool) {
	b.edges = bigraph.EdgeList{Top: b.edges.Top[:0], Bottom: b.edges.Bottom[:0], Weights: b.edges.Weights[:0], Times: b.edges.Times[:0]}
	b.tops, b.bottoms, b.degrees, b.rowNames = b.tops[:0], b.bottoms[:0], b.degrees[:0], b.rowNames[:0]
	b.entries, b.skipped, b.headers = 0, 0, 0
	b.reset(chunk, last)
	for b.failure = checkEncoding(chunk); b.failure == nil && b.next(); {
		if err := parse(b); err != nil {
			if err = excuse(err, skipBad, &b.skipped); err != nil {
				b.failure = &lineError{b.rowLine, err}
			}
		}
	}
}

// excuse returns the error of a bad row, or else counts the row as skipped.
func excuse(err error, skipBad bool, skipped *int) error {
	if _, isFatal := errors.AsType[fatal](err); isFatal {
		return err
	}
	if skipBad {
		*skipped++
		return nil
	}
	return fmt.Errorf("%w (--skip-bad-rows skips such rows)", err)
}

// A stage is work on each batch that must be done in the order of the file.
type stage func(*batch) error

// A pipeline parses the chunks of a text on all cores. Each chunk then takes its
// turn at each stage, so that the stages too are at work at once.
type pipeline struct {
	*collector
	text   *text
	parse  rowParser
	stages []stage

	reading sync.Mutex
	drained bool
	turns   []chan struct{} // closed when the latest chunk has had each turn

	// Guarded by the first turn.
	open              []byte // a row that the previous chunk left unfinished
	comments, headers int
}

// maxParsers is enough to keep the stages busy.
const maxParsers = 8

// parseText takes the rest of a text through a pipeline.
func (c *collector) parseText(t *text, d dialect, parse rowParser, stages ...stage) error {
	p := &pipeline{collector: c, text: t, parse: parse, stages: stages}
	for _, turn := range p.nextTurns() {
		close(turn)
	}
	group, ctx := errgroup.WithContext(c.ctx)
	for range min(parallel.Workers(), maxParsers) {
		group.Go(func() (err error) {
			b := &batch{scanner: scanner{dialect: d}}
			for more := true; more && err == nil; {
				more, err = p.step(b, ctx.Done())
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	c.noteCount(p.comments, "comment line")
	c.noteCount(p.headers, "repeated header")
	return c.ctx.Err()
}

func (p *pipeline) nextTurns() []chan struct{} {
	p.turns = make([]chan struct{}, len(p.stages))
	for i := range p.turns {
		p.turns[i] = make(chan struct{})
	}
	return p.turns
}

// step takes one chunk through. A chunk that fails never passes its turn on, so
// the error that is reported is the first in the file.
func (p *pipeline) step(b *batch, quit <-chan struct{}) (more bool, err error) {
	p.reading.Lock()
	if p.drained {
		p.reading.Unlock()
		return false, nil
	}
	chunk, err := p.text.next(b.text)
	last, previous := p.text.ended, p.turns
	own := p.nextTurns()
	b.stored, p.drained = *p.meter, last || err != nil
	p.reading.Unlock()

	if err == nil {
		b.parse(chunk, last, p.parse, p.options.SkipBadRows)
	}
	for i, stage := range p.stages {
		select {
		case <-previous[i]:
		case <-quit:
			return false, nil
		}
		if i == 0 && err == nil {
			err = p.settle(b)
		}
		if err == nil {
			err = stage(b)
		}
		if err != nil {
			return false, err
		}
		close(own[i])
	}
	return true, nil
}

// settle joins a batch to those before it.
func (p *pipeline) settle(b *batch) error {
	if len(p.open) > 0 { // the chunk began within quotes, so it was parsed amiss
		b.parse(slices.Concat(p.open, b.text[:b.end]), b.last, p.parse, p.options.SkipBadRows)
	}
	if b.failure != nil {
		return p.text.at(b.failure)
	}
	p.open = append(p.open[:0], b.rest()...)
	p.text.line += b.line
	p.comments += b.ignored
	p.headers += b.headers
	p.summary.Skipped += b.skipped
	return nil
}

// parseNamed reads rows that name their nodes. Each side is numbered in a stage of its own.
func (c *collector) parseNamed(t *text, d dialect, parse rowParser) error {
	var nodes []int32
	numberTops := func(b *batch) error {
		nodes, b.edges.Top = sized(nodes, len(b.tops)), sized(b.edges.Top, len(b.bottoms))
		err := c.top.number(nodes, b.tops, b.text)
		rest := b.edges.Top
		for i, degree := range b.degrees {
			for j := range rest[:degree] {
				rest[j] = nodes[i]
			}
			rest = rest[degree:]
		}
		return err
	}
	numberBottoms := func(b *batch) error {
		b.edges.Bottom = sized(b.edges.Bottom, len(b.bottoms))
		if err := c.bottom.number(b.edges.Bottom, b.bottoms, b.text); err != nil {
			return err
		}
		return c.addList(b.edges, b.stored)
	}
	return c.parseText(t, d, parse, numberTops, numberBottoms)
}
