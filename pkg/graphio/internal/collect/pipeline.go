package collect

import (
	"slices"
	"strconv"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A Stage is work on each batch that must be done in the order of the file.
type Stage func(*Batch) error

// A pipeline parses the chunks of a text on all cores. Each chunk then takes its
// turn at each stage, so that the stages too are at work at once.
type pipeline struct {
	*Collector
	text   *scan.Text
	parse  RowParser
	stages []Stage

	reading sync.Mutex
	drained bool
	turns   []chan struct{} // closed when the latest chunk has had each turn

	// Guarded by the first turn.
	unfinished        []byte // a row whose quote the previous chunk left open
	comments, headers int
}

// maxParsers is enough to keep the stages busy.
const maxParsers = 8

// ParseText parses the rest of a text, and takes each batch through the stages.
func (c *Collector) ParseText(t *scan.Text, d scan.Dialect, parse RowParser, stages ...Stage) error {
	p := &pipeline{Collector: c, text: t, parse: parse, stages: stages}
	for _, turn := range p.nextTurns() {
		close(turn)
	}
	group, ctx := errgroup.WithContext(c.Ctx)
	for range min(parallel.Workers(), maxParsers) {
		group.Go(func() (err error) {
			b := &Batch{Scanner: scan.Scanner{Dialect: d}}
			for more := true; more && err == nil; {
				more, err = p.step(b, ctx.Done())
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	c.NoteCount(p.comments, "comment line")
	c.NoteCount(p.headers, "repeated header")
	return c.Ctx.Err()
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
func (p *pipeline) step(b *Batch, quit <-chan struct{}) (more bool, err error) {
	p.reading.Lock()
	if p.drained {
		p.reading.Unlock()
		return false, nil
	}
	chunk, err := p.text.Next(b.Text)
	last, previous := p.text.Ended, p.turns
	own := p.nextTurns()
	b.Read = p.source.Position()
	p.drained = last || err != nil
	p.reading.Unlock()

	if err == nil {
		b.parse(chunk, last, p.parse, p.SkipBadRows)
	}
	for i, stage := range p.stages {
		select {
		case <-previous[i]:
		case <-quit:
			return false, nil
		}
		if i == 0 && err == nil {
			err = p.join(b)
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

// join adds a batch's lines and counts to those before it.
func (p *pipeline) join(b *Batch) error {
	if len(p.unfinished) > 0 { // The chunk began within quotes, so it must be parsed again.
		b.parse(slices.Concat(p.unfinished, b.Text[:b.End]), b.Last, p.parse, p.SkipBadRows)
	}
	if b.failure != nil {
		return p.text.Locate(b.failure)
	}
	p.unfinished = append(p.unfinished[:0], b.Rest()...)
	p.text.Line += b.Line
	p.comments += b.Ignored
	p.headers += b.Headers
	p.add(b.Tally)
	return nil
}

// ParseNamed reads rows that name their nodes. Each side is numbered in a stage of its own.
func (c *Collector) ParseNamed(t *scan.Text, d scan.Dialect, parse RowParser) error {
	var nodes []int32
	numberTops := func(b *Batch) error {
		if len(b.tops) > 0 && b.tops[0] == (Key{}) {
			c.nameByCount(b.tops)
		}
		nodes = Resized(nodes, len(b.tops))
		err := c.Top.Number(nodes, b.tops, b.Text)
		b.Edges.Top = Resized(b.Edges.Top, len(b.bottoms))
		rest := b.Edges.Top
		for i, degree := range b.degrees {
			for j := range rest[:degree] {
				rest[j] = nodes[i]
			}
			rest = rest[degree:]
		}
		return err
	}
	numberBottoms := func(b *Batch) error {
		b.Edges.Bottom = Resized(b.Edges.Bottom, len(b.bottoms))
		if err := c.Bottom.Number(b.Edges.Bottom, b.bottoms, b.Text); err != nil {
			return err
		}
		return c.AddList(b.Edges, b.Read)
	}
	return c.ParseText(t, d, parse, numberTops, numberBottoms)
}

// nameByCount gives keys the next numbers as their names. Those are short enough to lie in the keys.
func (c *Collector) nameByCount(keys []Key) {
	var text [2 * inlineSize]byte
	for i := range keys {
		c.counted++
		digits := strconv.AppendInt(text[:0], int64(c.counted), 10)
		keys[i] = KeyOf(text[:], scan.Span{Hi: int32(len(digits))})
	}
}
