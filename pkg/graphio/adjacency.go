package graphio

import "slices"

// readAdjacency reads rows of a top node and its bottom nodes. A top node may have
// no neighbors, and may have several rows.
func (c *collector) readAdjacency(t *sheet) error {
	d, err := t.dialect(true)
	if err != nil {
		return err
	}
	sample := t.sample(d, minSample)
	d.settleMarks(sample)
	body := sample.unmarked()
	numeric := all(body.column(1), isNumber)
	c.note("%s adjacency list", t.describe(d))
	if len(body) > 0 && (t.options.Header == Yes || t.options.Header == Detect && namesBothSides(body[0].cells[:min(2, len(body[0].cells))])) {
		c.note("header")
		t.skip(body[0].last, body[0].end)
	}
	return c.parseNamed(t.text, d, func(b *batch) error {
		switch {
		case b.marked && (b.filled < 2 || numeric && !isNumber(string(b.field(1)))):
			b.ignored++
			return nil
		case b.marked:
			return errMarked
		}
		return b.addNeighbors()
	})
}

func (b *batch) addNeighbors() error {
	switch {
	case b.fault != nil:
		return b.fault
	case len(b.field(0)) == 0:
		return errEmptyName
	case slices.ContainsFunc(b.fields, func(name span) bool { return name.hi-name.lo > maxName }):
		return errLongName
	}
	before := len(b.bottoms)
	for _, name := range b.fields[1:] {
		if name.lo < name.hi {
			b.bottoms = append(b.bottoms, keyOf(b.text, name))
		}
	}
	b.tops, b.degrees = append(b.tops, keyOf(b.text, b.fields[0])), append(b.degrees, int32(len(b.bottoms)-before))
	return nil
}
