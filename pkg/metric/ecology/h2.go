package ecology

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
)

// H2 is H2′, the specialization of a whole web (Blüthgen, Menzel and Blüthgen):
//
//	H2′ = (Hmax − H)/(Hmax − Hmin)
//
// H is the entropy of the weights. Hmax and Hmin are the entropies of the most even and the most
// concentrated tables with the same node totals. It is 0 if partners are used in proportion to
// their totals, and 1 if the nodes keep as far apart as they can.
//
// The two tables are found greedily, as in R's bipartite. If the weights are counts, the even table has
// whole numbers too, and a web of more than 2²⁴ cells is a [*fault.TooLargeError].
func H2(g *bigraph.Graph) (float64, error) {
	bounds, err := newEntropyBounds(g)
	if err != nil {
		return 0, err
	}
	return bounds.h2(g), nil
}

// entropyBounds are Hmin and Hmax, which depend on the node totals alone.
type entropyBounds struct{ least, most float64 }

// maxCells bounds the table that is searched for Hmax, to some seconds and 400 MB.
const maxCells = 1 << 24

func newEntropyBounds(g *bigraph.Graph) (entropyBounds, error) {
	rows, columns := totals(g)
	isZero := func(total float64) bool { return total == 0 }
	rows, columns = slices.DeleteFunc(rows, isZero), slices.DeleteFunc(columns, isZero)
	bounds := entropyBounds{least: entropy(concentratedTable(rows, columns))}
	switch cells := float64(len(rows)) * float64(len(columns)); {
	case !hasCounts(g):
		bounds.most = entropy(rows) + entropy(columns)
	case cells > maxCells:
		return bounds, &fault.TooLargeError{What: "cells for H2′ of counts", Size: cells, Limit: maxCells}
	default:
		bounds.most = entropy(evenTable(rows, columns))
	}
	return bounds, nil
}

func (b entropyBounds) h2(g *bigraph.Graph) float64 {
	h := math.Log(float64(g.NumEdges()))
	if g.Weighted() {
		h = entropy(g.Rows().Weights)
	}
	least, most := min(b.least, h), max(b.most, h) // a greedy bound can be passed
	return ratio(most-h, most-least)
}

// ratio divides two differences of entropies. It is NaN if the divisor is 0 but for rounding.
func ratio(part, whole float64) float64 {
	const rounding = 1e-12
	if !(whole > rounding) {
		return math.NaN()
	}
	return min(part/whole, 1)
}

// entropy is −Σ p ln p over the shares p of some amounts.
func entropy[T float32 | float64](amounts []T) float64 {
	var total, sum float64
	for _, amount := range amounts {
		total += float64(amount)
		sum += xLogX(float64(amount))
	}
	return math.Log(total) - sum/total
}

func xLogX(x float64) float64 {
	if x == 0 || x == 1 { // the commonest counts
		return 0
	}
	return x * math.Log(x)
}

// concentratedTable returns the cells that come of always giving as much as possible to
// the row and the column that have the most left.
func concentratedTable(rowTotals, columnTotals []float64) (cells []float64) {
	largestFirst := func(a, b float64) bool { return a > b }
	rows, columns := newHeap(slices.Clone(rowTotals), largestFirst), newHeap(slices.Clone(columnTotals), largestFirst)
	for len(rowTotals) > 0 && min(rows.first(), columns.first()) > 0 {
		cell := min(rows.first(), columns.first())
		cells = append(cells, cell)
		rows.replaceFirst(rows.first() - cell)
		columns.replaceFirst(columns.first() - cell)
	}
	return cells
}

// evenTable returns whole numbers near the expected r·c/total. It rounds those down, and gives each event
// that is left to a cell whose row and column both lack some: the one with the lowest count, and of
// those the one that is furthest below its expectation.
func evenTable(rowTotals, columnTotals []float64) []float64 {
	total, width := floats.Sum(rowTotals), len(columnTotals)
	rowLacks, columnLacks := slices.Clone(rowTotals), slices.Clone(columnTotals)
	type cell struct {
		expected    float64
		row, column int32
	}
	counts, cells := make([]float64, 0, len(rowTotals)*width), make([]cell, 0, len(rowTotals)*width)
	for row, r := range rowTotals {
		for column, c := range columnTotals {
			expected := r * c / total
			count := math.Floor(expected)
			counts, cells = append(counts, count), append(cells, cell{expected, int32(row), int32(column)})
			rowLacks[row] -= count
			columnLacks[column] -= count
		}
	}
	slices.SortFunc(cells, func(a, b cell) int { return cmp.Compare(a.expected, b.expected) })

	// Raise the lowest cells one level at a time. Those that can still take more are cells[first:end].
	for first, end, level := 0, 0, 0.0; first < len(cells); level++ {
		if first == end {
			level = math.Floor(cells[end].expected)
		}
		for end < len(cells) && cells[end].expected < level+1 {
			end++
		}
		open := end
		for _, c := range slices.Backward(cells[first:end]) {
			if rowLacks[c.row] > 0 && columnLacks[c.column] > 0 {
				counts[int(c.row)*width+int(c.column)]++
				rowLacks[c.row]--
				columnLacks[c.column]--
				open--
				cells[open] = c
			}
		}
		first = open
	}
	return counts
}
