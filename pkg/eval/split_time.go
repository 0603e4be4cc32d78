package eval

import (
	"errors"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
)

// splitByTime holds out the latest share of the events. Events of equal time stay together, so
// every test event is later than every training event, and the share is the nearest that allows.
func splitByTime(g *bigraph.Graph, share float64) (train, test *bigraph.Graph, err error) {
	times := g.Events().Times
	if len(times) == 0 {
		return nil, nil, bigraph.ErrNoTimes
	}
	sorted := slices.Clone(times)
	slices.Sort(sorted)
	wanted := len(times) - int(math.Round(share*float64(len(times))))
	cut := 0
	for i := 1; i < len(sorted); i++ {
		nearer := cut == 0 || i-wanted < wanted-cut
		if sorted[i] > sorted[i-1] && nearer {
			cut = i
		}
	}
	if cut == 0 {
		return nil, nil, errors.New("all edges have the same time: split at random instead")
	}
	train, test = holdOut(g, func(index int) bool { return times[index] >= sorted[cut] })
	return train, test, nil
}

// splitLast holds out the latest event of each top node that has more than one.
// Of equally late events it takes the last in node order.
func splitLast(g *bigraph.Graph) (train, test *bigraph.Graph, err error) {
	rows := g.Events()
	if len(rows.Times) == 0 {
		return nil, nil, bigraph.ErrNoTimes
	}
	held := make([]bool, len(rows.Times))
	for top := range g.NumTop() {
		if rows.Offsets[top+1]-rows.Offsets[top] < 2 {
			continue
		}
		latest := rows.Offsets[top]
		for index := latest; index < rows.Offsets[top+1]; index++ {
			if rows.Times[index] >= rows.Times[latest] {
				latest = index
			}
		}
		held[latest] = true
	}
	train, test = holdOut(g, func(index int) bool { return held[index] })
	return train, test, nil
}

// holdOut puts the events whose index is held in test, and the others in train. Both have every node.
func holdOut(g *bigraph.Graph, held func(index int) bool) (train, test *bigraph.Graph) {
	return g.FilterEvents(func(index int) bool { return !held(index) }), g.FilterEvents(held)
}

// withoutTimes drops the times. Given them, a method would predict later edges and not ones missing at random.
func withoutTimes(g *bigraph.Graph) *bigraph.Graph {
	rows := g.Rows()
	if rows.Times == nil {
		return g
	}
	rows.Times = nil
	untimed, _ := bigraph.FromRows(g.TopNames(), g.BottomNames(), rows) // the rows of a graph are valid
	return untimed
}

// follows is false if both graphs have times, and many test events precede a training event of their top node.
func follows(train, test *bigraph.Graph) bool {
	const mostEarly = 0.1 // a split by time has none, and a random one well over half
	before, after := train.Events(), test.Events()
	if before.Times == nil || after.Times == nil {
		return true
	}
	early := 0
	for top := range train.NumTop() {
		if train.Degree(top) == 0 {
			continue
		}
		latest := slices.Max(before.Times[before.Offsets[top]:before.Offsets[top+1]])
		for _, time := range after.Times[after.Offsets[top]:after.Offsets[top+1]] {
			if time < latest {
				early++
			}
		}
	}
	return float64(early) <= mostEarly*float64(len(after.Times))
}
