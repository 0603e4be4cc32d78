package metric

import (
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/fault"
	"github.com/twomode-go/twomode/pkg/internal/wedge"
)

// A Pair is two top nodes, A before B, and their number of common neighbors.
type Pair struct{ A, B, Common int }

// Pairs calls visit with each pair of top nodes that has at least minCommon common
// neighbors, and at least one: in order, one at a time, and without storing them.
func Pairs(ctx context.Context, g *bigraph.Graph, minCommon int, visit func(Pair)) error {
	return wedge.Sweep[[]Pair]{
		Gather: func(batch *[]Pair, row wedge.Row) {
			for i, other := range row.Others {
				*batch = append(*batch, Pair{int(row.Node), int(other), int(row.Common[i])})
			}
		},
		Emit: func(batch *[]Pair) error {
			for _, pair := range *batch {
				visit(pair)
			}
			*batch = (*batch)[:0]
			return nil
		},
	}.Run(ctx, wedge.NewIndex(g, wedge.Query{Least: minCommon, Sorted: true}))
}

// A DegreePair counts the pairs of nodes that have two degrees.
type DegreePair struct {
	Smaller int   `json:"smaller_degree"`
	Larger  int   `json:"larger_degree"`
	Count   int64 `json:"count"`
}

// DegreePairs are in rising order of the smaller degree, and then of the larger.
// As a series they are points of those two degrees, with Count as height.
type DegreePairs []DegreePair

// PairsByDegree counts the pairs of top nodes with at least minCommon common
// neighbors by their degrees, as the paper's Fig. 1b does. A count that
// would take a core more than about a quarter of an hour is a [*fault.TooLargeError].
func PairsByDegree(ctx context.Context, g *bigraph.Graph, minCommon int) (DegreePairs, error) {
	index := wedge.NewIndex(g, wedge.Query{Least: minCommon})
	if index.TotalWork() >= wedge.MaxWork {
		return nil, fault.Errorf(
			"the pairs with %d or more common neighbors would take too long to count: raise %v (%w)",
			index.Least, fault.Setting{Option: "MinCommon"},
			&fault.TooLargeError{What: "steps", Size: index.TotalWork(), Limit: wedge.MaxWork})
	}
	classes := wedge.DegreeClasses(g)
	n := len(classes.Degrees)
	counts := make([]int64, n*n)
	err := wedge.Sweep[[]int64]{
		Unordered: true,
		Gather: func(part *[]int64, row wedge.Row) {
			if len(row.Others) == 0 {
				return
			}
			*part = grown(*part, n*n)
			byClass := (*part)[int(classes.Of[row.Node])*n:]
			for _, other := range row.Others {
				byClass[classes.Of[other]]++
			}
		},
		Emit: func(part *[]int64) error {
			for at, count := range *part {
				counts[min(at/n, at%n)*n+max(at/n, at%n)] += count
			}
			return nil
		},
	}.Run(ctx, index)
	if err != nil {
		return nil, err
	}
	pairs := DegreePairs{}
	for at, count := range counts {
		if count > 0 {
			pairs = append(pairs, DegreePair{classes.Degrees[at/n], classes.Degrees[at%n], count})
		}
	}
	return pairs, nil
}

// Len is the number of points.
func (pairs DegreePairs) Len() int { return len(pairs) }

// XY returns the two degrees.
func (pairs DegreePairs) XY(i int) (x, y float64) {
	return float64(pairs[i].Smaller), float64(pairs[i].Larger)
}

// XYZ returns the two degrees and the count.
func (pairs DegreePairs) XYZ(i int) (x, y, z float64) {
	x, y = pairs.XY(i)
	return x, y, float64(pairs[i].Count)
}
