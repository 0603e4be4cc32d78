package graphio

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
)

// A batch is the edges of one chunk, with keys for names.
type batch struct {
	scanner
	tops, bottoms []key
	degrees       []int32 // how many of the bottoms go with each of the tops
	weights       []float32
	times         []float64
	skipped       int
	headers       int // repeats of the header
	failure       *lineError
}

// addEdge adds a top name only once to a run of edges that share it, as a sorted file's do.
func (b *batch) addEdge(top, bottom span) {
	b.bottoms = append(b.bottoms, keyOf(b.text, bottom))
	k := keyOf(b.text, top)
	if last := len(b.tops) - 1; last >= 0 && k.mayBe(b.tops[last]) && (!k.long() || sameName(k.longName(b.text), b.tops[last].longName(b.text))) {
		b.degrees[last]++
		return
	}
	b.tops, b.degrees = append(b.tops, k), append(b.degrees, 1)
}

// A rowParser adds a batch's current row to it, and perhaps some that follow, or
// returns an error and adds nothing.
type rowParser func(*batch) error

// A fatal error is one that skipping the row would not settle, such as an ambiguity.
type fatal struct{ error }

func (b *batch) parse(chunk []byte, last bool, parse rowParser, skipBad bool) {
	b.tops, b.bottoms, b.degrees, b.weights, b.times = b.tops[:0], b.bottoms[:0], b.degrees[:0], b.weights[:0], b.times[:0]
	b.skipped, b.headers = 0, 0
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

// A pipeline parses the chunks of a text on all cores. Each chunk then takes its
// turn at numbering its top names, and again its bottom names, so that nodes are
// numbered in the order of the file while both sides are worked on at once.
type pipeline struct {
	*collector
	text  *text
	parse rowParser

	reading sync.Mutex
	drained bool
	turns   [2]chan struct{} // closed when the latest chunk has had each turn

	// Guarded by the first turn.
	open              []byte // a row that the previous chunk left unfinished
	comments, headers int
	tops              slab[int32]
	nodes             []int32 // scratch

	// Guarded by the second.
	bottoms slab[int32]
	weights slab[float32]
}

// maxParsers is enough to keep the numbering busy.
const maxParsers = 8

// parseRows reads the rest of a text into the collector.
func (c *collector) parseRows(t *text, d dialect, parse rowParser) error {
	p := &pipeline{collector: c, text: t, parse: parse, turns: [2]chan struct{}{make(chan struct{}), make(chan struct{})}}
	close(p.turns[0])
	close(p.turns[1])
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

// step takes one chunk through. A chunk that fails never passes its turn on, so
// the error that is reported is the first in the file.
func (p *pipeline) step(b *batch, quit <-chan struct{}) (more bool, err error) {
	p.reading.Lock()
	if p.drained {
		p.reading.Unlock()
		return false, nil
	}
	chunk, err := p.text.next(b.text)
	last, stored := p.text.ended, *p.meter
	previous, own := p.turns, [2]chan struct{}{make(chan struct{}), make(chan struct{})}
	p.turns, p.drained = own, last || err != nil
	p.reading.Unlock()

	if err == nil {
		b.parse(chunk, last, p.parse, p.options.SkipBadRows)
	}
	if !await(previous[0], quit) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	var list bigraph.EdgeList
	if list.Top, err = p.numberTops(b); err != nil {
		return false, err
	}
	close(own[0])
	weighted := slices.ContainsFunc(b.weights, func(w float32) bool { return w != 1 })
	if !await(previous[1], quit) {
		return false, nil
	}
	if weighted {
		list.Weights = append(p.weights.take(len(b.weights))[:0], b.weights...)
	}
	list.Times, list.Bottom = append(list.Times, b.times...), p.bottoms.take(len(b.bottoms))
	if err := p.bottom.number(list.Bottom, b.bottoms, b.text); err != nil {
		return false, err
	}
	if err := p.addList(list, stored); err != nil {
		return false, err
	}
	close(own[1])
	return true, nil
}

func await(turn, quit <-chan struct{}) bool {
	select {
	case <-turn:
		return true
	case <-quit:
		return false
	}
}

// numberTops is the first turn, and returns the top node of each edge.
func (p *pipeline) numberTops(b *batch) ([]int32, error) {
	if len(p.open) > 0 { // the chunk began within quotes, so it was parsed amiss
		b.parse(slices.Concat(p.open, b.text[:b.end]), b.last, p.parse, p.options.SkipBadRows)
	}
	if b.failure != nil {
		return nil, p.text.at(b.failure)
	}
	p.open = append(p.open[:0], b.rest()...)
	p.text.line += b.line
	p.comments += b.ignored
	p.headers += b.headers
	p.summary.Skipped += b.skipped
	tops := p.tops.take(len(b.bottoms))
	p.nodes = slices.Grow(p.nodes[:0], len(b.tops))
	nodes, rest := p.nodes[:len(b.tops)], tops
	err := p.top.number(nodes, b.tops, b.text)
	for i, degree := range b.degrees {
		for j := range rest[:degree] {
			rest[j] = nodes[i]
		}
		rest = rest[degree:]
	}
	return tops, err
}

// A slab deals out small arrays from large ones, which take fewer page faults.
type slab[T any] struct {
	free  []T
	taken int
}

func (s *slab[T]) take(n int) []T {
	if s.taken += n; n > len(s.free) {
		s.free = memory.Make[T](max(n, min(8*s.taken, 1<<21)))
	}
	taken := s.free[:n:n]
	s.free = s.free[n:]
	return taken
}
