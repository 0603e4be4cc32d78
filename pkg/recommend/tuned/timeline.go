package tuned

import (
	"cmp"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/kernel"
	"github.com/twomode-go/twomode/pkg/internal/neighbors"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
	"github.com/twomode-go/twomode/pkg/recommend/internal/trend"
)

// trendScales are the half-lives of the trends that the ranker sees, in horizons.
var trendScales = [...]float64{1.0 / 8, 1.0 / 2, 2}

const (
	// window is how many edges before and after one count as coming with it.
	window = 10
	// backward is the weight of an edge that came before, where one that came after has 1.
	backward = 0.5
	// successorExponent discounts a successor by the degree of each end.
	successorExponent = 0.25
)

// A timeline is what an index knows of time.
type timeline struct {
	now, horizon float64
	trends       [len(trendScales)][]float32 // by bottom node, as shares of the mean
	times        bigraph.Rows                // by bottom node, its events' times in order
	successors   *neighbors.Table            // what top nodes took just after a bottom node, or just before
}

func newTimeline(g *bigraph.Graph, horizon float64) *timeline {
	t := &timeline{horizon: horizon}
	t.now, _ = trend.Clock(g)
	for i, scale := range trendScales {
		t.trends[i] = trend.Decayed(g, scale*horizon)
		var total float64
		for _, value := range t.trends[i] {
			total += float64(value)
		}
		kernel.Scale(float32(float64(g.NumBottom())/total), t.trends[i], t.trends[i])
	}
	events := g.Transpose().Events()
	t.times = bigraph.Rows{Offsets: events.Offsets, Times: slices.Clone(events.Times)}
	parallel.Do(g.NumBottom(), 1024, func(_, lo, hi int) {
		for bottom := lo; bottom < hi; bottom++ {
			slices.Sort(t.timesOf(int32(bottom)))
		}
	})
	t.successors = newSuccessors(g)
	return t
}

func (t *timeline) timesOf(bottom int32) []float64 {
	return t.times.Times[t.times.Offsets[bottom]:t.times.Offsets[bottom+1]]
}

// age is the logarithm of the time from one moment to a later one, in horizons.
func (t *timeline) age(from, to float64) float32 {
	const instant, ages = 1e-4, 1e4
	return log(float32(max(instant, min((min(to, t.now)-min(from, t.now))/t.horizon, ages))))
}

// around counts a bottom node's events within a span of a time.
func (t *timeline) around(bottom int32, time, span float64) float32 {
	times := t.timesOf(bottom)
	first, _ := slices.BinarySearch(times, time-span)
	count, _ := slices.BinarySearch(times[first:], time+span)
	return float32(count)
}

// inOrder lists the places of a history's edges, from the earliest to the latest.
func inOrder(history ranking.History) []int32 {
	order := make([]int32, len(history.Bottoms))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Or(cmp.Compare(history.Latest[a], history.Latest[b]), cmp.Compare(a, b))
	})
	return order
}

// newSuccessors ties two bottom nodes by 1/√distance for each top node that has them near each other in time.
func newSuccessors(g *bigraph.Graph) *neighbors.Table {
	offsets, view := g.Rows().Offsets, g.Transpose()
	sequences := make([]int32, g.NumEdges()) // each top node's bottom nodes in order of time
	places := make([]int32, g.NumEdges())    // by edge, its place in that order
	parallel.Do(g.NumTop(), 1024, func(_, lo, hi int) {
		for top := lo; top < hi; top++ {
			history := ranking.HistoryOf(g, top)
			for place, edge := range inOrder(history) {
				sequences[offsets[top]+int64(place)] = history.Bottoms[edge]
				places[offsets[top]+int64(edge)] = int32(place)
			}
		}
	})
	nearness := make([]float32, 2*window+1)
	for distance := 1; distance <= window; distance++ {
		nearness[window+distance] = float32(1 / math.Sqrt(float64(distance)))
		nearness[window-distance] = backward * nearness[window+distance]
	}
	discounts := neighbors.DegreePowers(view.Unweighted(), -successorExponent)
	return neighbors.NewTable(g.NumBottom(), tableWidth, func(bottom int32, sum *neighbors.Sum) {
		tops := view.Neighbors(int(bottom))
		stride := neighbors.Stride(len(tops), neighbors.MostShared)
		for i := 0; i < len(tops); i += stride {
			top := tops[i]
			edge, _ := slices.BinarySearch(g.Neighbors(int(top)), bottom)
			sequence, place := sequences[offsets[top]:offsets[top+1]], int(places[offsets[top]+int64(edge)])
			for other := max(0, place-window); other < min(len(sequence), place+window+1); other++ {
				sum.Add(sequence[other], float32(stride)*discounts[bottom]*nearness[window+other-place])
			}
		}
		sum.Multiply(discounts)
	})
}
