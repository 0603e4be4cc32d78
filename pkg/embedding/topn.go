package embedding

import (
	"cmp"
	"context"
	"fmt"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/memory"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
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

// Scored is a node with its score.
type Scored struct {
	Node  int
	Score float32
}

// TopN lists, for each of tops, the bottom nodes that scorer scores highest and
// that it has no edge to in g: best first, ties in node order. A list is shorter
// than N when there are fewer to choose from. The scorer must be one of g's nodes.
func TopN(
	ctx context.Context, scorer Scorer, g *bigraph.Graph, tops []int32, options TopNOptions,
) ([][]Scored, error) {
	if err := options.check(scorer, g, tops); err != nil {
		return nil, err
	}
	n := min(cmp.Or(options.N, DefaultN), g.NumBottom())
	const bytesAnEntry = 24 // in a shortlist and in the result
	job := fmt.Sprintf("ranking %d nodes for each of %d", n, len(tops))
	if err := memory.Check(job, bytesAnEntry*float64(n)*float64(len(tops))); err != nil {
		return nil, err
	}
	lists := make([]ranking.Shortlist, len(tops))
	batch := ranking.Batch{Nodes: tops, Length: g.NumBottom(), Done: options.Progress.Counter("ranking", len(tops))}
	for i, top := range tops {
		hidden := g.Neighbors(int(top))
		if options.ShowSeen {
			hidden = nil
		}
		lists[i] = ranking.NewShortlist(n, hidden, options.Allowed)
		batch.Lists = append(batch.Lists, &lists[i])
	}
	rest, err := fillFast(ctx, scorer, bigraph.Top, batch)
	if err != nil {
		return nil, err
	}
	if err := rest.Scan(ctx, scorer.ScoreRows); err != nil {
		return nil, err
	}
	ranked := make([][]Scored, len(tops))
	parallel.Do(len(tops), 1024, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			ranked[i] = ranking.Sorted[Scored](&lists[i])
		}
	})
	return ranked, nil
}

func (o TopNOptions) check(scorer Scorer, g *bigraph.Graph, tops []int32) error {
	if o.N < 0 {
		return fmt.Errorf("a list cannot hold %d nodes", o.N)
	}
	if o.Allowed != nil && len(o.Allowed) != g.NumBottom() {
		return fmt.Errorf("%d nodes are marked allowed or not, and there are %d", len(o.Allowed), g.NumBottom())
	}
	for _, top := range tops {
		if top < 0 || int(top) >= g.NumTop() {
			return fmt.Errorf("there is no top node %d among %d", top, g.NumTop())
		}
	}
	if vectorizer, ok := scorer.(Vectorizer); ok {
		return vectorizer.Vectors().check(g)
	}
	return nil
}

// fillFast fills the lists, for nodes of a side, that need no whole row of scores. It returns the others.
func fillFast(ctx context.Context, scorer Scorer, side bigraph.Side, batch ranking.Batch) (ranking.Batch, error) {
	switch s := scorer.(type) {
	case *Embedding:
		return batch.Search(ctx, linalg.Matrix(s.Side(side)), linalg.Matrix(s.Side(side.Other())))
	case transposed:
		return fillFast(ctx, s.scorer, side.Other(), batch)
	}
	if fill := ranking.HooksOf(scorer).Fill; fill != nil {
		return fill(ctx, side, batch)
	}
	return batch, nil
}
