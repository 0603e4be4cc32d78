package table

import (
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// plainEnd marks the bytes that a name can start or end with and need no second
// look: no space, quote, comment mark or part of a longer character.
var plainEnd = func() (plain [256]bool) {
	for c := byte('!'); c <= '~'; c++ {
		plain[c] = c != '"' && c != '\'' && !scan.IsCommentMark(c)
	}
	return plain
}()

// isPlain reports whether parsePlain applies: the columns are top, bottom and weight, in that order.
func (l *edgeLayout) isPlain(d scan.Dialect) bool {
	return len(d.Delimiter) == 1 && l.Top == 0 && l.Bottom == 1 && (l.Weight < 0 || l.Weight == 2) && l.Time < 0
}

// parsePlain does the work of split and parse in one loop, for as long as the rows
// hold nothing that needs thought. It leaves the first other row to them.
func (l *edgeLayout) parsePlain(b *collect.Batch) {
	text, delimiter := b.Text, b.Delimiter[0]
	pattern := uint64(delimiter) * scan.Ones
	for at := b.At; at < b.End && plainEnd[text[at]]; at = b.At {
		topEnd := scan.Find(text, at, pattern)
		if text[topEnd] != delimiter || topEnd == at || !plainEnd[text[topEnd-1]] || !plainEnd[text[topEnd+1]] {
			return
		}
		bottomEnd := scan.Find(text, topEnd+1, pattern)
		if bottomEnd == topEnd+1 || !plainEnd[text[bottomEnd-1]] || bottomEnd-at > collect.MaxName || l.mayBeHeader(text[at:topEnd]) {
			return
		}
		end, weightEnd := bottomEnd, 0
		for column := 2; column < l.width; column++ {
			if text[end] != delimiter || !plainEnd[text[end+1]] {
				return
			}
			if end = scan.Find(text, end+1, pattern); column == 2 {
				weightEnd = end
			}
		}
		if text[end] != '\n' && text[end] != '\r' {
			return
		}
		if l.Weight >= 0 {
			weight, err := l.Notation.Weight(text[bottomEnd+1 : weightEnd])
			if err != nil {
				return
			}
			b.Edges.Weights = append(b.Edges.Weights, weight)
		}
		b.AddEdge(scan.Span{Lo: int32(at), Hi: int32(topEnd)}, scan.Span{Lo: int32(topEnd + 1), Hi: int32(bottomEnd)})
		b.EndLine(end)
	}
}
