package eval

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/rawgraph"
)

var errNoNonEdges = errors.New("the graph is too small or too dense to draw non-edges from: rank its edges instead")

// Pairs returns the cases of link prediction, for [Classify]: the edges of each part
// of a split, with as many non-edges. No non-edge is an edge of either part, and none
// is drawn twice.
//
// Under [Links] the non-edges are uniformly random, unless the split has pairs of its
// own. If there are too few, the parts share all of them.
//
// Under [HardLinks] they have the degrees of the edges: two edges (a, x) and (b, y)
// give the non-edges (a, y) and (b, x). Every node is then in as many non-edges as
// edges, so no bias of a node tells them apart. An edge that finds no such partner
// is left out.
func (p Protocol) Pairs(ctx context.Context, split Split) (train, test *bigraph.Graph, err error) {
	switch {
	case p == HardLinks:
		return drawPairs(ctx, split, (*sampler).matched)
	case p != Links:
		return nil, nil, fmt.Errorf("the protocol %q classifies no pairs: use %s or %s", p, Links, HardLinks)
	case split.TrainPairs != nil:
		return split.TrainPairs, split.TestPairs, split.check()
	}
	return drawPairs(ctx, split, (*sampler).uniform)
}

// A sampler draws pairs that are neither edges of a split nor drawn before.
type sampler struct {
	Split
	rng   *rand.Rand
	taken pairSet
}

type drawFunc func(s *sampler, ctx context.Context, edges []pair) (kept, nonEdges []pair)

func drawPairs(ctx context.Context, split Split, draw drawFunc) (train, test *bigraph.Graph, err error) {
	const bytesAnEdge = 64 // with its non-edge: in the set, in lists and in the result
	if err := split.check(); err != nil {
		return nil, nil, err
	}
	edges := split.Train.NumEdges() + split.Test.NumEdges()
	if err := memory.Check("drawing non-edges", bytesAnEdge*float64(edges)); err != nil {
		return nil, nil, err
	}
	s := &sampler{
		Split: split,
		rng:   rand.New(rand.NewPCG(split.Seed, nonEdgeStream)),
		taken: newPairSet(split.Train.NumTop(), split.Train.NumBottom(), 2*edges),
	}
	for _, part := range []*bigraph.Graph{split.Train, split.Test} {
		for top := 0; top < part.NumTop() && ctx.Err() == nil; top++ {
			for _, bottom := range part.Neighbors(top) {
				s.taken.add(pair{int32(top), bottom})
			}
		}
	}
	if test, err = s.cases(ctx, split.Test, draw); err != nil {
		return nil, nil, err
	}
	train, err = s.cases(ctx, split.Train, draw)
	return train, test, err
}

func (s *sampler) cases(ctx context.Context, part *bigraph.Graph, draw drawFunc) (*bigraph.Graph, error) {
	edges := make([]pair, part.NumEdges())
	for index, e := range part.Edges() {
		edges[index] = pair{int32(e.Top), int32(e.Bottom)}
	}
	edges, nonEdges := draw(s, ctx, edges)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(nonEdges) == 0 {
		return nil, errNoNonEdges
	}
	zeros := edgeList(nonEdges)
	zeros.Weights = make([]float32, len(nonEdges))
	return rawgraph.FromEdges(ctx, part.TopNames(), part.BottomNames(), edgeList(edges), zeros)
}

func edgeList(pairs []pair) bigraph.EdgeList {
	list := bigraph.EdgeList{Top: make([]int32, len(pairs)), Bottom: make([]int32, len(pairs))}
	for i, p := range pairs {
		list.Top[i], list.Bottom[i] = p.top, p.bottom
	}
	return list
}

func (s *sampler) take(list []pair, p pair) []pair {
	s.taken.add(p)
	return append(list, p)
}

func (s *sampler) uniform(ctx context.Context, edges []pair) (kept, nonEdges []pair) {
	tops, bottoms, all := s.Train.NumTop(), s.Train.NumBottom(), s.Train.NumEdges()+s.Test.NumEdges()
	wanted := len(edges)
	if available := tops*bottoms - all; available < all {
		wanted = wanted * available / all
	}
	nonEdges = make([]pair, 0, wanted)
	for len(nonEdges) < wanted && ctx.Err() == nil {
		if p := (pair{int32(s.rng.IntN(tops)), int32(s.rng.IntN(bottoms))}); !s.taken.has(p) {
			nonEdges = s.take(nonEdges, p)
		}
	}
	return edges, nonEdges
}

// matched pairs up the edges at random, and exchanges the ends of each pair. The edges
// whose exchange would give a taken pair are shuffled and tried again.
func (s *sampler) matched(ctx context.Context, unmatched []pair) (kept, nonEdges []pair) {
	const rounds = 32 // an edge that fails half the time is then left out once in 2³²
	kept, nonEdges = make([]pair, 0, len(unmatched)), make([]pair, 0, len(unmatched))
	for round := 0; round < rounds && ctx.Err() == nil; round++ {
		waiting := unmatched
		s.rng.Shuffle(len(waiting), func(i, j int) { waiting[i], waiting[j] = waiting[j], waiting[i] })
		unmatched = unmatched[:0]
		for ; len(waiting) > 1 && ctx.Err() == nil; waiting = waiting[2:] {
			e, f := waiting[0], waiting[1]
			p, q := pair{e.top, f.bottom}, pair{f.top, e.bottom}
			if s.taken.has(p) || s.taken.has(q) {
				unmatched = append(unmatched, e, f)
				continue
			}
			kept = append(kept, e, f)
			nonEdges = s.take(nonEdges, p)
			nonEdges = s.take(nonEdges, q)
		}
		unmatched = append(unmatched, waiting...)
	}
	return kept, nonEdges
}
