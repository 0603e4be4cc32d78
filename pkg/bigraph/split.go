package bigraph

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
)

// ErrNoTimes is the error of a split by time of a graph whose edges have no time.
var ErrNoTimes = errors.New("the edges have no time: split at random, or read a file that has a time column")

// splitStream keeps a split independent of whatever else uses the same seed.
const splitStream = 0x73706c6974

// Split holds out a uniformly random share of the edges, rounded to a whole
// number. Like every split, it leaves all nodes in both parts and each edge, with
// its weight and time, in one.
func (g *Graph) Split(share float64, seed uint64) (kept, held *Graph) {
	rng := rand.New(rand.NewPCG(seed, splitStream))
	edges := g.NumEdges()
	holds, wanted := newEdgeSet(edges), g.edgesIn(share)
	for index := range edges {
		chosen := rng.IntN(edges-index) < wanted
		if holds.addIf(index, chosen); chosen {
			wanted--
		}
	}
	return g.partition(holds)
}

func (g *Graph) edgesIn(share float64) int {
	return int(math.Round(min(max(share, 0), 1) * float64(g.NumEdges())))
}

// SplitByTime holds out the latest share of the edges. Edges of equal time stay
// together, so every held edge is later than every kept one, and the share is the
// nearest that allows.
func (g *Graph) SplitByTime(share float64) (kept, held *Graph, err error) {
	if len(g.rows.Times) == 0 {
		return nil, nil, ErrNoTimes
	}
	times := slices.Clone(g.rows.Times)
	slices.Sort(times)
	wanted, cut := len(times)-g.edgesIn(share), 0
	for i := 1; i < len(times); i++ {
		if times[i] > times[i-1] && (cut == 0 || i-wanted < wanted-cut) {
			cut = i
		}
	}
	if cut == 0 {
		return nil, nil, errors.New("all edges have the same time: split at random instead")
	}
	holds := newEdgeSet(len(times))
	for index, time := range g.rows.Times {
		holds.addIf(index, time >= times[cut])
	}
	kept, held = g.partition(holds)
	return kept, held, nil
}

// SplitLast holds out the latest edge of each top node that has more than one.
// Of equally late edges it takes the last in node order.
func (g *Graph) SplitLast() (kept, held *Graph, err error) {
	if len(g.rows.Times) == 0 {
		return nil, nil, ErrNoTimes
	}
	holds := newEdgeSet(g.NumEdges())
	for top := range g.NumTop() {
		latest := g.rows.Offsets[top]
		for index := latest; index < g.rows.Offsets[top+1]; index++ {
			if g.rows.Times[index] >= g.rows.Times[latest] {
				latest = index
			}
		}
		holds.addIf(int(latest), g.Degree(top) > 1)
	}
	kept, held = g.partition(holds)
	return kept, held, nil
}

// Partition holds out the edges whose index is marked.
func (g *Graph) Partition(holds []bool) (kept, held *Graph) {
	set := newEdgeSet(g.NumEdges())
	for index := range g.NumEdges() {
		set.addIf(index, holds[index])
	}
	return g.partition(set)
}

func (g *Graph) partition(holds edgeSet) (kept, held *Graph) {
	held = g.only(holds)
	return g.only(holds.invert(g.NumEdges())), held
}
