package baseline

import (
	"slices"

	"github.com/twomode-go/twomode/pkg/internal/sample"
)

// A batch is the edges of one step. They are a systematic sample, in order of top
// node, which keeps each top node's vector and neighbors in cache.
type batch struct {
	nodes
	tops, bottoms []int32
	edges         []int
	penalty       float32

	source *sample.Source
	active []int32 // the top nodes that have edges, if each is to be drawn equally often
	drawn  []int32 // the negative samples of this step so far
}

func newBatch(n nodes, t trainer) *batch {
	b := &batch{
		nodes: n, tops: make([]int32, t.Batch), bottoms: make([]int32, t.Batch), edges: make([]int, t.Batch),
		penalty: float32(t.Penalty), source: sample.NewSource(t.Seed, 2),
	}
	for top := range n.tops {
		if t.byTop && n.degree(top) > 0 {
			b.active = append(b.active, int32(top))
		}
	}
	return b
}

func (b *batch) draw() {
	// Item i of the batch comes from the i-th of equal stretches of a list of length n.
	within := func(i, n int) int { return (i*n + b.source.IntN(n)) / len(b.edges) }
	top := 0
	for i := range b.edges {
		if b.active != nil {
			top = int(b.active[within(i, len(b.active))])
			b.edges[i] = int(b.Offsets[top]) + b.source.IntN(b.degree(top))
		} else {
			b.edges[i] = within(i, len(b.Neighbors)/2)
			for int(b.Offsets[top+1]) <= b.edges[i] {
				top++
			}
			for int(b.Offsets[top]) > b.edges[i] { // stretches overlap by one edge
				top--
			}
		}
		b.tops[i], b.bottoms[i] = int32(top), b.Neighbors[b.edges[i]]
	}
	b.drawn = b.drawn[:0]
}

// negatives draws, for each of some nodes that have edges, a node of the other
// side that is not its neighbor. The result lasts until the next draw.
func (b *batch) negatives(of []int32) []int32 {
	start := len(b.drawn)
	for i, node := range of {
		if i%cancelEvery == 0 && b.ctx.Err() != nil {
			return of // any nodes will do now
		}
		neighbors := b.neighbors(int(node))
		first, count := b.side(int(neighbors[0]))
		var negative int32
		for tried, joined := 0, true; joined && tried < tries; tried++ {
			negative = int32(first + b.source.IntN(count))
			_, joined = slices.BinarySearch(neighbors, negative)
		}
		b.drawn = append(b.drawn, negative)
	}
	return b.drawn[start:]
}
