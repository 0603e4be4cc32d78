package projection

import (
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/wedge"
)

// A tester tests the pairs of one degree class at a time. It belongs to one goroutine.
type tester struct {
	wedge.Classes
	graph   *bigraph.Graph
	counter *wedge.Counter
	null    null
	pairs   [][]int64 // ordered pairs, by the other node's class and by m
	times   []int32   // by bottom node, its neighbors in the class
}

func newTester(g *bigraph.Graph, classes wedge.Classes, index *wedge.Index) *tester {
	return &tester{
		Classes: classes, graph: g, counter: index.Counter(),
		pairs: make([][]int64, len(classes.Degrees)), times: make([]int32, g.NumBottom()),
	}
}

func (t *tester) add(class, m int32, pairs int64) {
	if short := int(m) + 1 - len(t.pairs[class]); short > 0 {
		t.pairs[class] = append(t.pairs[class], make([]int64, short)...)
	}
	t.pairs[class][m] += pairs
}

// countPairs counts the pairs with m ≥ 2.
func (t *tester) countPairs(ctx context.Context, class int) {
	for _, node := range t.Members[class] {
		if ctx.Err() != nil {
			return
		}
		row := t.counter.Row(node)
		for i, other := range row.Others {
			t.add(t.Of[other], row.Common[i], 1)
		}
	}
}

// countSingles counts the pairs with m = 1 as the wedges that the others leave
// over, which walks a hub once for the class and not once for each member.
func (t *tester) countSingles(class int) {
	var middles []int32
	for _, node := range t.Members[class] {
		for _, middle := range t.graph.Neighbors(int(node)) {
			t.times[middle]++
			if t.times[middle] == 1 {
				middles = append(middles, middle)
			}
		}
	}
	wedges, back := make([]int64, len(t.Degrees)), t.graph.Transpose()
	wedges[class] = -int64(len(t.Members[class])) * int64(t.Degrees[class]) // those that return to their start
	for _, middle := range middles {
		times := int64(t.times[middle])
		for _, other := range back.Neighbors(int(middle)) {
			wedges[t.Of[other]] += times
		}
		t.times[middle] = 0
	}
	for other, singles := range wedges {
		for m, pairs := range t.pairs[other] {
			singles -= int64(m) * pairs
		}
		if singles > 0 {
			t.add(int32(other), 1, singles)
		}
	}
}

// test returns the outcomes with p ≤ rate between class a and the classes from it
// up, and clears the counts.
func (t *tester) test(ctx context.Context, a int, rate float64) (outcomes []outcome) {
	for b, pairs := range t.pairs {
		t.pairs[b] = pairs[:0]
		most := len(pairs) - 1
		if b < a || most < 1 || ctx.Err() != nil {
			continue
		}
		if float64(most) <= t.null.mean(a, b) { // up to the mean, p ≥ 1/2
			continue
		}
		pmf := t.null.pmf(a, b)
		for m, p := most, pmf.atLeast(most); p <= rate; m, p = m-1, p+pmf.at(m-1) {
			if a == b {
				pairs[m] /= 2
			}
			if pairs[m] > 0 {
				outcomes = append(outcomes, outcome{p, pairs[m], int32(a), int32(b), int32(m)})
			}
		}
	}
	return outcomes
}
