package embedding

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/progress"
)

// DefaultN is the length of a ranked list unless another is asked for.
const DefaultN = 10

// TopNOptions say what TopN lists.
type TopNOptions struct {
	N        int    // the most nodes a list; 0 for DefaultN
	ShowSeen bool   // also list the bottom nodes that a top node is already joined to
	Allowed  []bool // by bottom node, whether it may be listed; nil for all
	Progress progress.Func
}

// TopN lists, for each of tops, the bottom nodes that scorer scores highest and
// that it has no edge to in g: best first, ties in node order. A list is shorter
// than N when there are fewer to choose from.
func TopN(ctx context.Context, scorer Scorer, g *bigraph.Graph, tops []int32, options TopNOptions) ([][]Scored, error) {
	if options.N < 0 {
		return nil, fmt.Errorf("a list cannot hold %d nodes", options.N)
	}
	if options.Allowed != nil && len(options.Allowed) != g.NumBottom() {
		return nil, fmt.Errorf("%d nodes are marked allowed or not, and there are %d", len(options.Allowed), g.NumBottom())
	}
	n := min(cmp.Or(options.N, DefaultN), g.NumBottom())
	const bytesAnEntry = 24
	if err := memory.Check(fmt.Sprintf("ranking %d nodes for each of %d", n, len(tops)), bytesAnEntry*float64(n)*float64(len(tops))); err != nil {
		return nil, err
	}
	lists := make([]shortlist, len(tops))
	var byVectors, byRows, byPatch batch
	vectors, patched, side := shortcutsOf(scorer, len(tops))
	for i, top := range tops {
		if top < 0 || int(top) >= g.NumTop() {
			return nil, fmt.Errorf("there is no top node %d among %d", top, g.NumTop())
		}
		if lists[i] = newShortlist(n, g.Neighbors(int(top)), options.Allowed); options.ShowSeen {
			lists[i].hidden = nil
		}
		const hiddenCost = 16 // a search takes as long to pass over a hidden node as to score this many
		switch {
		case patched != nil && patched.Misses(side, int(top)):
			byPatch.add(top, &lists[i])
		case vectors != nil && hiddenCost*len(lists[i].hidden) < g.NumBottom():
			byVectors.add(top, &lists[i])
		default:
			byRows.add(top, &lists[i])
		}
	}
	done := options.Progress.Counter("ranking", len(tops))
	err := cmp.Or(byVectors.search(ctx, vectors, done), byPatch.patch(ctx, patched, side, options.Allowed, done), byRows.scan(ctx, scorer, g.NumBottom(), done))
	if err != nil {
		return nil, err
	}
	ranked := make([][]Scored, len(tops))
	parallel.Do(len(tops), 1024, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			ranked[i] = lists[i].sorted()
		}
	})
	return ranked, nil
}

// shortcutsOf returns what spares scoring whole rows, if there are enough lists to repay
// sorting the bottom nodes. The side is that of patched which is on top in scorer.
func shortcutsOf(scorer Scorer, lists int) (vectors *Embedding, patched Patched, side bigraph.Side) {
	const paysFrom = 128
	if lists < paysFrom {
		return nil, nil, side
	}
	if t, ok := scorer.(transposed); ok {
		scorer, side = t.scorer, bigraph.Bottom
	}
	switch scorer := scorer.(type) {
	case *Embedding:
		vectors = scorer
	case Factored:
		vectors = scorer.Factors()
	}
	if vectors != nil {
		vectors = &Embedding{Top: vectors.Side(side), Bottom: vectors.Side(side.Other())}
	}
	patched, _ = scorer.(Patched)
	return vectors, patched, side
}

// A batch is some top nodes, each with the list to fill for it.
type batch struct {
	tops  []int32
	lists []*shortlist
}

func (b *batch) add(top int32, list *shortlist) {
	b.tops, b.lists = append(b.tops, top), append(b.lists, list)
}

// RowsAtOnce is a good number of rows of this length to ask of ScoreRows in one call.
func RowsAtOnce(bottoms int) int {
	const mostRows, mostScores = 64, 1 << 24
	return max(1, min(mostRows, mostScores/(bottoms+1)))
}

// scan fills the lists from whole rows of scores.
func (b *batch) scan(ctx context.Context, scorer Scorer, bottoms int, done *progress.Counter) error {
	rows := max(1, min(RowsAtOnce(bottoms), len(b.tops)))
	buffers := parallel.PerWorker[[]float32]()
	return parallel.For(ctx, len(b.tops), rows, func(worker, lo, hi int) {
		if buffers[worker] == nil {
			buffers[worker] = make([]float32, rows*bottoms)
		}
		scores := buffers[worker][:(hi-lo)*bottoms]
		scorer.ScoreRows(scores, b.tops[lo:hi])
		for i, list := range b.lists[lo:hi] {
			row := scores[i*bottoms:][:bottoms]
			for _, bottom := range list.hidden {
				row[bottom] = float32(math.Inf(-1))
			}
			list.hidden = nil
			list.offer(row, nil)
		}
		done.Add(hi - lo)
	})
}
