package table

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// parse is the RowParser of an edge list.
func (l *edgeLayout) parse(b *collect.Batch) error {
	if b.Marked || b.Err != nil || len(b.Fields) < l.width || b.Filled > l.maxWidth {
		return l.irregularRow(b)
	}
	if l.mayBeHeader(b.Field(l.Top)) && slices.Equal(b.Strings()[:l.width], l.names[:l.width]) {
		b.Headers++
		return nil
	}
	for i := range l.conditions {
		if holds, err := l.conditions[i].holds(&b.Scanner); !holds {
			if err == nil {
				b.Exclude(l.conditions[i].text)
			}
			return err
		}
	}
	var topBuffer, bottomBuffer [1]scan.Span // Most cells hold one name, which then needs no allocation.
	tops, bottoms := append(topBuffer[:0], b.Fields[l.Top]), append(bottomBuffer[:0], b.Fields[l.Bottom])
	if !l.sides[0].isSimple(b.Text, tops[0]) || !l.sides[1].isSimple(b.Text, bottoms[0]) {
		var topErr, bottomErr error
		tops, topErr = l.sides[0].cut(tops[:0], &b.Scanner, b.Fields[l.Top])
		bottoms, bottomErr = l.sides[1].cut(bottoms[:0], &b.Scanner, b.Fields[l.Bottom])
		if err := cmp.Or(topErr, bottomErr); err != nil {
			return err
		}
		if len(tops)*len(bottoms) > maxRowPairs {
			return errManyPairs
		}
	}
	weight, time, err := l.values(b)
	if err != nil {
		return err
	}
	for _, top := range tops {
		for _, bottom := range bottoms {
			b.AddEdge(top, bottom)
			l.addValues(b, weight, time)
		}
	}
	if l.plain {
		l.parsePlain(b)
	}
	return nil
}

// isSimple reports whether a field is surely one name that needs no further check.
func (n *nameColumn) isSimple(text []byte, field scan.Span) bool {
	name := text[field.Lo:field.Hi]
	if uint(len(name)-1) >= collect.MaxName || cell.MayBeMissing(name) {
		return false
	}
	return n.separator == nil || name[0] != '[' && bytes.IndexByte(name, n.separator[0]) < 0
}

// values reads the weight and the time of the current row, where the layout has them.
func (l *edgeLayout) values(b *collect.Batch) (weight float32, time float64, err error) {
	if l.Weight >= 0 {
		if weight, err = l.weights.read(b.Field(l.Weight)); err != nil {
			if len(b.Field(l.Weight)) == 0 {
				return 0, 0, l.adviseOnLists(l.adviseOnWeight(err))
			}
			return 0, 0, l.adviseOnWeight(err)
		}
	}
	if l.Time >= 0 {
		time, err = l.clock.Time(b.Field(l.Time))
		if err != nil && !l.options.Times {
			return weight, collect.NoTime, nil
		}
	}
	return weight, time, err
}

func (l *edgeLayout) addValues(b *collect.Batch, weight float32, time float64) {
	if l.Weight >= 0 {
		b.Edges.Weights = append(b.Edges.Weights, weight)
	}
	if l.Time >= 0 {
		b.Edges.Times = append(b.Edges.Times, time)
	}
}

// mayBeHeader is a quick test for a repeat of the header, by the cell of the top side.
func (l *edgeLayout) mayBeHeader(top []byte) bool {
	if !l.mayRepeat {
		return false
	}
	name := l.names[l.Top]
	return len(top) == len(name) && top[0] == name[0] && string(top) == name
}

// irregularRow explains a row that is not of the table's form, unless it is a comment.
func (l *edgeLayout) irregularRow(b *collect.Batch) error {
	if b.Marked {
		isText := func(i int) bool { return !cell.IsNumber(string(b.Field(i))) }
		fits := len(b.Fields) >= l.width && b.Filled <= l.maxWidth && !slices.ContainsFunc(l.numeric, isText)
		multiline := b.Line > b.RowLine // As a comment, it would end at its first line.
		if fits || multiline {
			return errMarked
		}
		b.Ignored++
		return nil
	}
	if b.Err != nil {
		return b.Err
	}
	return l.adviseOnLists(b.WidthError(l.width))
}

// adviseOnLists adds that the rows of a ragged file with no header may be lists.
func (l *edgeLayout) adviseOnLists(err error) error {
	if l.names != nil || l.options.Format != "" || l.options.Columns != nil {
		return err
	}
	return fault.Errorf("%w; rows that are lists need %v or %v", err, asAdjacency, asBaskets)
}
