package recommend

import (
	"context"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/parallel"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
)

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
			all[i] = q.reasons(ctx, q.historyOf(int(nodes[i])), lists[i])
			return
		}
		for _, top := range lists[i] {
			entry := []embedding.Scored{{Node: int(nodes[i])}}
			all[i] = append(all[i], q.reasons(ctx, q.historyOf(top.Node), entry)...)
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
		reason := history.Bottoms[edge.Node]
		if edge.Score > 0 && reason != explained && len(reasons) < q.Reasons {
			reasons = append(reasons, nodeOf(q.Graph.BottomNames(), int(reason)))
		}
	}
	return reasons
}
