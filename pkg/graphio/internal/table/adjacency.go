package table

import (
	"slices"

	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// ReadAdjacency reads rows of a top node and its bottom nodes. A top node may have
// no neighbors, and may have several rows.
func ReadAdjacency(c *collect.Collector, t *Sheet) error {
	d, err := t.dialect(true)
	if err != nil {
		return err
	}
	sample := t.sample(d, minSample)
	settleMarks(&d, sample)
	body := sample.unmarked()
	numeric := all(body.column(1), cell.IsNumber)
	c.Note("%s adjacency list", t.describe(d))
	if len(body) > 0 && (t.Options.Header == scan.Yes || t.Options.Header == scan.Detect && namesBothSides(body[0].cells[:min(2, len(body[0].cells))])) {
		c.Note("header")
		t.Skip(body[0].last, body[0].end)
	}
	return c.ParseNamed(t.Text, d, func(b *collect.Batch) error {
		switch {
		case b.Marked && (b.Filled < 2 || numeric && !cell.IsNumber(string(b.Field(1)))):
			b.Ignored++
			return nil
		case b.Marked:
			return errMarked
		}
		return addNeighbors(b)
	})
}

func addNeighbors(b *collect.Batch) error {
	switch {
	case b.Err != nil:
		return b.Err
	case len(b.Field(0)) == 0:
		return errEmptyName
	case slices.ContainsFunc(b.Fields, func(name scan.Span) bool { return name.Hi-name.Lo > collect.MaxName }):
		return collect.ErrLongName
	}
	b.AddTop(b.Fields[0])
	for _, name := range b.Fields[1:] {
		if name.Lo < name.Hi {
			b.AddNeighbor(name)
		}
	}
	return nil
}
