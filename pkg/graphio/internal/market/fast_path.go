package market

import (
	"encoding/binary"
	"math/bits"

	"github.com/twomode-go/twomode/pkg/graphio/internal/cell"
	"github.com/twomode-go/twomode/pkg/graphio/internal/collect"
	"github.com/twomode-go/twomode/pkg/graphio/internal/scan"
)

// parsePlain reads on for as long as the rows are valid, and have single spaces between
// short numbers. It leaves the first other row to parseEntry.
func (r *reader) parsePlain(b *collect.Batch) {
	text, edges := b.Text, b.Edges
	for b.At < b.End {
		row, end := shortInteger(text, b.At)
		if text[end] != ' ' {
			break
		}
		column, end := shortInteger(text, end+1)
		weight, err := float32(1), error(nil)
		if !r.pattern {
			if text[end] != ' ' {
				break
			}
			start := end + 1
			end = scan.Find(text, start, ' '*scan.Ones)
			weight, err = cell.Point.Weight(text[start:end])
		}
		if err != nil || text[end] != '\n' && text[end] != '\r' || !r.holds(row-1, column-1) {
			break
		}
		if !r.options.Weights {
			weight = 1
		}
		collect.AddEdge(&edges, row-1, column-1, weight)
		b.Entries++
		b.EndLine(end)
	}
	b.Edges = edges
}

// shortInteger reads up to eight digits at once, by adding neighbors in pairs, fours and eights.
func shortInteger(text []byte, at int) (n, end int) {
	word := binary.LittleEndian.Uint64(text[at:]) ^ '0'*scan.Ones
	notDigits := (word + (0x80-10)*scan.Ones | word) & (scan.Ones << 7)
	length := bits.TrailingZeros64(notDigits) / 8
	word <<= 64 - 8*uint(length)
	word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
	word = (word*100 + word>>16) & 0x0000ffff0000ffff
	return int(uint32(word*10000 + word>>32)), at + length
}
