package structure

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/model"
)

// rewired draws twins that keep every degree, and the number of edges between any two groups of nodes.
// Two edges trade their ends on one side if those are in one group.
func rewired(g *bigraph.Graph, groups [2][]int32) twinFunc {
	const sweeps = 8 // for each side, as in model.Randomize
	return func(ctx context.Context, options model.Options) (*bigraph.Graph, error) {
		var ends [2][]int32
		joined := make(map[[2]int32]bool, g.NumEdges())
		byGroup := [2][][]int{make([][]int, 1+slices.Max(groups[0])), make([][]int, 1+slices.Max(groups[1]))}
		for index, edge := range g.Edges() {
			pair := [2]int32{int32(edge.Top), int32(edge.Bottom)}
			joined[pair] = true
			for side, node := range pair {
				ends[side] = append(ends[side], node)
				byGroup[side][groups[side][node]] = append(byGroup[side][groups[side][node]], index)
			}
		}
		pair := func(topOf, bottomOf int) [2]int32 { return [2]int32{ends[0][topOf], ends[1][bottomOf]} }
		rng := rand.New(rand.NewPCG(options.Seed, 0))
		for sweep := 0; sweep < 2*sweeps && ctx.Err() == nil; sweep++ {
			side := sweep % 2
			for _, edges := range byGroup[side] {
				for _, a := range edges {
					b := edges[rng.IntN(len(edges))]
					if joined[pair(a, b)] || joined[pair(b, a)] {
						continue
					}
					delete(joined, pair(a, a))
					delete(joined, pair(b, b))
					joined[pair(a, b)], joined[pair(b, a)] = true, true
					ends[side][a], ends[side][b] = ends[side][b], ends[side][a]
				}
			}
		}
		twin, err := bigraph.FromEdges(g.TopNames(), g.BottomNames(), bigraph.EdgeList{Top: ends[0], Bottom: ends[1]})
		return twin, cmp.Or(ctx.Err(), err)
	}
}
