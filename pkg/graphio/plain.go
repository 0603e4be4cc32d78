package graphio

// plainEnd marks the bytes that a name can start or end with and need no second
// look: no space, quote, comment mark or part of a longer character.
var plainEnd = func() (plain [256]bool) {
	for c := byte('!'); c <= '~'; c++ {
		plain[c] = c != '"' && c != '\'' && !isCommentMark(c)
	}
	return plain
}()

// isPlain reports whether parsePlain applies: the columns are top, bottom and weight, in that order.
func (l *edgeLayout) isPlain(d dialect) bool {
	return len(d.delimiter) == 1 && l.top == 0 && l.bottom == 1 && (l.weight < 0 || l.weight == 2) && l.time < 0
}

// parsePlain does the work of split and parse in one loop, for as long as the rows
// hold nothing that needs thought. It leaves the first other row to them.
func (l *edgeLayout) parsePlain(b *batch) {
	text, delimiter := b.text, b.delimiter[0]
	pattern := uint64(delimiter) * ones
	for at := b.at; at < b.end && plainEnd[text[at]]; at = b.at {
		topEnd := stop(text, at, pattern)
		if text[topEnd] != delimiter || topEnd == at || !plainEnd[text[topEnd-1]] || !plainEnd[text[topEnd+1]] {
			return
		}
		bottomEnd := stop(text, topEnd+1, pattern)
		if bottomEnd == topEnd+1 || !plainEnd[text[bottomEnd-1]] || bottomEnd-at > maxName || l.mayBeHeader(text[at:topEnd]) {
			return
		}
		end, weightEnd := bottomEnd, 0
		for column := 2; column < l.width; column++ {
			if text[end] != delimiter || !plainEnd[text[end+1]] {
				return
			}
			if end = stop(text, end+1, pattern); column == 2 {
				weightEnd = end
			}
		}
		if text[end] != '\n' && text[end] != '\r' {
			return
		}
		if l.weight >= 0 {
			weight, err := l.parseWeight(text[bottomEnd+1 : weightEnd])
			if err != nil {
				return
			}
			b.edges.Weights = append(b.edges.Weights, weight)
		}
		b.addEdge(span{int32(at), int32(topEnd)}, span{int32(topEnd + 1), int32(bottomEnd)})
		b.endLine(end)
	}
}
