package recommend

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
)

// ForNewcomer lists bottom nodes for a top node that the model has not seen, from
// the bottom nodes it has, without fitting again. Each counts as an edge of the mean
// weight. If none of them has an edge in the model, the list is the most popular nodes.
func (r *Recommender) ForNewcomer(ctx context.Context, options Options, name string, has ...string) ([]Recommendation, error) {
	if options.Side != bigraph.Top {
		return nil, errors.New("a newcomer must be a top node")
	}
	q, err := r.newQuery(options)
	if err != nil {
		return nil, err
	}
	bottoms, err := Find(r.Graph, bigraph.Bottom, has...)
	if err != nil {
		return nil, err
	}
	slices.Sort(bottoms)
	newcomer, history := Node{name, name}, ranking.History{Bottoms: slices.Compact(bottoms)}
	hidden := history.Bottoms
	if options.ShowSeen {
		hidden = nil
	}
	if degrees := r.degrees[bigraph.Bottom](); !slices.ContainsFunc(history.Bottoms, func(bottom int32) bool { return degrees[bottom] > 0 }) {
		return q.byPopularity(newcomer, ranking.BestOf[embedding.Scored](degrees, q.N, hidden, q.allowed)), nil
	}
	scoreHistory := ranking.HooksOf(r.Scorer).History
	if scoreHistory == nil {
		return nil, fmt.Errorf("method %s cannot score a newcomer: use tuned or gebep", r.Method)
	}
	history.Weights = slices.Repeat([]float32{r.meanWeight()}, len(history.Bottoms))
	scores := make([]float32, r.Graph.NumBottom())
	scoreHistory(scores, history)
	list := ranking.BestOf[embedding.Scored](scores, q.N, hidden, q.allowed)
	return q.entries(newcomer, list, q.reasons(ctx, history, list)), ctx.Err()
}

// reasonsForAll returns, by node and entry, the reasons for the lists.
func (q *query) reasonsForAll(ctx context.Context, nodes []int32, lists [][]embedding.Scored) ([][][]Node, error) {
	all := make([][][]Node, len(nodes))
	if q.Reasons == 0 {
		return all, nil
	}
	done := q.Progress.Counter("explaining", len(nodes))
	return all, parallel.For(ctx, len(nodes), 1, func(_, i, _ int) {
		defer done.Add(1)
		if q.Side == bigraph.Top {
			all[i] = q.reasons(ctx, ranking.HistoryOf(q.positive(), int(nodes[i])), lists[i])
			return
		}
		for _, top := range lists[i] {
			all[i] = append(all[i], q.reasons(ctx, ranking.HistoryOf(q.positive(), top.Node), []embedding.Scored{{Node: int(nodes[i])}})...)
		}
	})
}

// reasons returns, for each listed bottom node, the others in history that add most to
// its score. They are unfinished if ctx is done.
func (q *query) reasons(ctx context.Context, history ranking.History, list []embedding.Scored) [][]Node {
	reasons := make([][]Node, len(list))
	if q.Reasons == 0 || len(history.Bottoms) == 0 {
		return reasons
	}
	atOnce := ranking.RowsAtOnce(q.Graph.NumBottom())
	for first := 0; first < len(list) && ctx.Err() == nil; first += atOnce {
		bottoms := ranking.NodesOf(list[first:min(first+atOnce, len(list))])
		shares := ranking.HooksOf(q.Scorer).Reasons(history, bottoms)
		for i, bottom := range bottoms {
			reasons[first+i] = q.strongest(history, shares.Row(i), bottom)
		}
	}
	return reasons
}

// strongest names the bottom nodes of history with the largest shares above 0, but for the one explained.
func (q *query) strongest(history ranking.History, shares []float32, explained int32) (reasons []Node) {
	for _, edge := range ranking.Best(shares, min(q.Reasons, len(shares))+1, nil, nil) {
		if reason := history.Bottoms[edge.Node]; edge.Score > 0 && reason != explained && len(reasons) < q.Reasons {
			reasons = append(reasons, nodeOf(q.Graph.BottomNames(), int(reason)))
		}
	}
	return reasons
}
