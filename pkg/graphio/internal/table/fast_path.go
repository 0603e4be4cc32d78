package table

import (
	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// plainEnd marks the bytes that a name can start or end with and need no second
// look: no space, quote, comment mark or part of a longer character.
var plainEnd = func() (plain [256]bool) {
	for c := byte('!'); c <= '~'; c++ {
		plain[c] = c != '"' && !scan.IsCommentMark(c)
	}
	return plain
}()

// isPlain reports whether parsePlain applies: a row starts with one top name and one
// bottom name, any weight is a number that follows them, and no row is left out.
func (l *edgeLayout) isPlain(d scan.Dialect) bool {
	inOrder := l.Top == 0 && l.Bottom == 1 && (l.Weight < 0 || l.Weight == 2)
	single := l.sides[0].separator == nil && l.sides[1].separator == nil
	simple := single && l.weights.kinds == nil && l.conditions == nil
	return len(d.Delimiter) == 1 && d.Split == nil && inOrder && simple
}

// parsePlain does the work of the scanner and of parse in one loop, for as long as the rows
// have no quotes, spaces around cells or errors. It leaves the first other row to them.
func (l *edgeLayout) parsePlain(b *collect.Batch) {
	text, delimiter := b.Text, b.Delimiter[0]
	pattern := uint64(delimiter) * scan.Ones
	for at := b.At; at < b.End && plainEnd[text[at]]; at = b.At {
		topEnd := scan.Find(text, at, pattern)
		if text[topEnd] != delimiter || topEnd == at || !plainEnd[text[topEnd-1]] || !plainEnd[text[topEnd+1]] {
			return
		}
		bottomEnd := scan.Find(text, topEnd+1, pattern)
		if bottomEnd == topEnd+1 || !plainEnd[text[bottomEnd-1]] || bottomEnd-at > collect.MaxName {
			return
		}
		top, bottom := text[at:topEnd], text[topEnd+1:bottomEnd]
		if cell.MayBeMissing(top) || cell.MayBeMissing(bottom) || l.mayBeHeader(top) {
			return
		}
		var weight float32
		var time float64
		var err error
		end := bottomEnd
		for column := 2; column < l.width; column++ {
			start := end + 1
			if text[end] != delimiter || !plainEnd[text[start]] {
				return
			}
			end = scan.Find(text, start, pattern)
			switch column {
			case l.Weight:
				weight, err = l.weights.Weight(text[start:end])
			case l.Time:
				time, err = l.clock.Time(text[start:end])
			}
			if err != nil {
				return
			}
		}
		if text[end] != '\n' && text[end] != '\r' {
			return
		}
		l.addValues(b, weight, time)
		b.AddEdge(scan.Span{Lo: int32(at), Hi: int32(topEnd)}, scan.Span{Lo: int32(topEnd + 1), Hi: int32(bottomEnd)})
		b.EndLine(end)
	}
}
