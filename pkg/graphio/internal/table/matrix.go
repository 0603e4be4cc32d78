package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/phrase"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// read adds the edges of a matrix, in which 0, an empty cell or NA is no edge.
func (m *matrixLayout) read(c *collect.Collector, t *Sheet) error {
	if c.Times {
		return errors.New("a matrix has no times")
	}
	if err := c.Flush(); err != nil {
		return err
	}
	m.note(c, t)
	t.Skip(m.above.last, m.above.end)
	var tops []string
	attributes := make([]bigraph.Attribute, len(m.texts))
	for i, place := range m.texts {
		attributes[i].Name = cmp.Or(m.name(place), m.label(place))
	}
	err := c.ParseText(t.Text, m.dialect, m.parse, func(b *collect.Batch) error {
		for i := range b.Edges.Top {
			b.Edges.Top[i] += int32(len(tops))
		}
		for texts := range slices.Chunk(b.RowTexts, 1+len(m.texts)) {
			tops = append(tops, cmp.Or(texts[0], strconv.Itoa(len(tops)+1)))
			for i, value := range texts[1:] {
				attributes[i].Values = append(attributes[i].Values, value)
			}
		}
		return c.AddList(b.Edges, b.Read)
	})
	if err != nil {
		return err
	}
	bottoms := make([]string, len(m.values))
	for node, place := range m.values {
		bottoms[node] = cmp.Or(m.name(place), strconv.Itoa(node+1))
	}
	top, topErr := collect.DistinctNames(c.Ctx, tops)
	if topErr != nil && m.nameColumn >= 0 && t.Options.Columns == nil {
		topErr = fault.Errorf("%w, or number the rows with %v", topErr, setting("Columns", []string{"0"}))
	}
	bottom, bottomErr := collect.DistinctNames(c.Ctx, bottoms)
	if err := cmp.Or(topErr, bottomErr); err != nil {
		return err
	}
	if top, err = collect.Describe(top, attributes); err != nil {
		return err
	}
	if err := c.Declare(top, bottom); err != nil {
		return err
	}
	return c.EditLast(func(g *bigraph.Graph) (*bigraph.Graph, error) {
		g = dropTotal(c, g, bigraph.Top, "a row of totals left out")
		return dropTotal(c, g, bigraph.Bottom, "a column of totals left out"), nil
	})
}

// note tells the summary what was chosen.
func (m *matrixLayout) note(c *collect.Collector, t *Sheet) {
	columns, rows := "numbered columns", "numbered rows"
	if m.names != nil {
		columns = "named columns"
	}
	if m.nameColumn >= 0 {
		rows = "named rows"
		c.SetNouns(nounOf(m.name(m.nameColumn)), "")
	}
	c.Note("%s matrix, %s, %s", t.describe(m.dialect), columns, rows)
	if len(m.texts) > 0 {
		var names []string
		for _, place := range m.texts {
			names = append(names, cmp.Or(m.name(place), m.label(place)))
		}
		c.Note("attributes: %s", phrase.List(names))
	}
	c.NoteCount(m.titles, "title row")
}

// parse is the RowParser of a matrix. It counts the rows from the start of the batch.
func (m *matrixLayout) parse(b *collect.Batch) error {
	fits := len(b.Fields) >= m.width && b.Filled <= m.width
	switch {
	case b.Marked && fits:
		return errMarked
	case b.Marked:
		b.Ignored++
		return nil
	case b.Err != nil:
		return b.Err
	case !fits:
		return b.WidthError(m.width)
	}
	name := ""
	if m.nameColumn >= 0 {
		if err := m.rowNames.check(&b.Scanner, b.Fields[m.nameColumn]); err != nil {
			return err
		}
		name = string(b.Field(m.nameColumn))
	}
	top, edges, missing := len(b.RowTexts)/(1+len(m.texts)), b.Edges, 0
	for bottom, place := range m.values {
		text := b.Field(place)
		if len(text) == 0 || len(text) == 1 && text[0] == '0' && m.weights.kinds == nil { // as most are
			continue
		}
		weight, err := m.weight(text)
		switch {
		case err == nil && weight != 0:
			collect.AddEdge(&edges, top, bottom, weight)
		case err == nil:
		case cell.LooksMissing(string(text)):
			missing++
		case errors.Is(err, cell.ErrNegative):
			return scan.Advised("a negative weight",
				fault.Errorf("column %d: %w: pass %v to leave out such cells", place+1, err, netReturns))
		default:
			return fmt.Errorf("column %d: %w", place+1, err)
		}
	}
	b.Edges, b.Missing = edges, b.Missing+missing
	b.RowTexts = append(b.RowTexts, name)
	for _, place := range m.texts {
		b.RowTexts = append(b.RowTexts, string(b.Field(place)))
	}
	return nil
}

func (m *matrixLayout) weight(text []byte) (float32, error) {
	if weight, isTruth := truthValue(text); isTruth && m.weights.kinds == nil {
		return weight, nil
	}
	return m.weights.read(text)
}

// truthValue reads true as 1 and false as 0, in any case.
func truthValue(text []byte) (weight float32, isTruth bool) {
	if len(text) == len("true") && bytes.EqualFold(text, []byte("true")) {
		return 1, true
	}
	return 0, len(text) == len("false") && bytes.EqualFold(text, []byte("false"))
}

// totalTolerance allows for totals that were rounded to four or five digits.
const totalTolerance = 1e-4

// dropTotal removes the last node of a side if it is named as a total is, and weighs as much as all the others.
func dropTotal(c *collect.Collector, g *bigraph.Graph, side bigraph.Side, note string) *bigraph.Graph {
	last := g.Names(side).Len() - 1
	totals := []string{"total", "totals", "grand total", "sum", "all"}
	if last < 2 || !slices.Contains(totals, strings.ToLower(g.Names(side).Name(last))) {
		return g
	}
	nodes := [2][]int32{g.TopNodes(), g.Transpose().TopNodes()}
	nodes[side] = nodes[side][:last]
	others := g.Subgraph(nodes[bigraph.Top], nodes[bigraph.Bottom])
	if sum := others.TotalWeight(); math.Abs(g.TotalWeight()-2*sum) > totalTolerance*sum {
		return g
	}
	c.Note("%s", note)
	return others
}
