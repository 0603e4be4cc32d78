package kernel

import "math/bits"

// Tails copies to dst, in no particular order within a row, the columns above floor of
// some sparse rows whose columns rise. Those of rows[i] end at ends[i]. It may write
// Lanes places further, and dst is trusted to have the room.
func Tails(dst []int32, ends []int, offsets []int64, columns, rows []int32, floor int32) {
	tails(dst, ends[:len(rows)], offsets, columns, rows, floor)
}

// FetchRows prefetches both ends of some sparse rows.
func FetchRows(offsets []int64, columns, rows []int32) { fetchRows(offsets, columns, rows) }

// Fetch prefetches the values at some places.
func Fetch(values, places []int32) { fetch(values, places) }

// Harvest lists the counts that reach least, with their places counted from first, and
// returns their number. It sets all the counts to 0. They must be a multiple of Lanes.
func Harvest(places, values, counts []int32, first, least int32) int {
	return harvest(places[:len(counts)], values[:len(counts)], counts, first, least)
}

// BitTile is how many rows of a matrix of bits lie together. A row has 32 bits in
// each plane, and its word in plane p is matrix[(row/BitTile·planes + p)·BitTile + row%BitTile].
const BitTile = 64

// A BitTerm picks some bits of one plane.
type BitTerm = struct {
	Plane, Mask uint32
	Weight      float64
}

// CountBits adds to each row's count its bits that the terms pick. The rows must fill
// their tiles, and the terms are trusted to be within range.
func CountBits(counts []int32, matrix []uint32, planes int, terms []BitTerm) {
	countBits(counts, matrix[:len(counts)*planes], planes, terms)
}

// WeighBits is CountBits that adds, term by term, the number of bits times the weight.
func WeighBits(sums []float64, matrix []uint32, planes int, terms []BitTerm) {
	weighBits(sums, matrix[:len(sums)*planes], planes, terms)
}

var (
	fetchRows = func([]int64, []int32, []int32) {}
	fetch     = func(_, _ []int32) {}
	tails     = tailsGo
	harvest   = harvestGo
	countBits = countBitsGo
	weighBits = weighBitsGo
)

func tailsGo(dst []int32, ends []int, offsets []int64, columns, rows []int32, floor int32) {
	n := 0
	for i, row := range rows {
		list := columns[offsets[row]:offsets[row+1]]
		for at := len(list) - 1; at >= 0 && list[at] > floor; at-- {
			dst[n] = list[at]
			n++
		}
		ends[i] = n
	}
}

func harvestGo(places, values, counts []int32, first, least int32) (n int) {
	for i, count := range counts {
		places[n], values[n] = first+int32(i), count
		n += int(uint32(least-1-count) >> 31) // count ≥ least, without a branch
	}
	clear(counts)
	return n
}

func countBitsGo(counts []int32, matrix []uint32, planes int, terms []BitTerm) {
	for row := 0; row < len(counts); row += BitTile {
		tile := (*[BitTile]int32)(counts[row:])
		for _, term := range terms {
			for i, word := range (*[BitTile]uint32)(matrix[row*planes+int(term.Plane)*BitTile:]) {
				tile[i] += int32(bits.OnesCount32(word & term.Mask))
			}
		}
	}
}

func weighBitsGo(sums []float64, matrix []uint32, planes int, terms []BitTerm) {
	for row := 0; row < len(sums); row += BitTile {
		tile := (*[BitTile]float64)(sums[row:])
		for _, term := range terms {
			for i, word := range (*[BitTile]uint32)(matrix[row*planes+int(term.Plane)*BitTile:]) {
				tile[i] += float64(term.Weight * float64(bits.OnesCount32(word&term.Mask)))
			}
		}
	}
}
