// Package collective holds the steps that every solver on a cluster.Team begins with.
package collective

import (
	"sort"

	"github.com/twomode-go/twomode/pkg/cluster"
)

// rowCost is the work of a row apart from its edges, in edges: its vector is scaled and orthogonalized.
const rowCost = 16

// Divide gives each rank a run of compressed rows, all of equal work. Rank r gets
// the rows from starts[r] up to starts[r+1].
func Divide(team cluster.Team, offsets []int64) (starts []int) {
	rows, ranks := len(offsets)-1, int64(team.Size())
	workBefore := func(row int) int64 { return offsets[row] + rowCost*int64(row) }
	for rank := range ranks {
		target := workBefore(rows) * rank / ranks
		starts = append(starts, sort.Search(rows, func(row int) bool { return workBefore(row) >= target }))
	}
	return append(starts, rows)
}

// Agree reports whether all ranks pass the same values.
func Agree(team cluster.Team, values ...int) bool {
	// The maximum of the negated values gives the minimum.
	var extremes []float64
	for _, value := range values {
		extremes = append(extremes, float64(value), -float64(value))
	}
	team.Reduce(cluster.Max, extremes)
	for i := range values {
		largest, smallest := extremes[2*i], -extremes[2*i+1]
		if largest != smallest {
			return false
		}
	}
	return true
}
