package tuned

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/internal/linalg"
	"github.com/twomode-go/twomode/pkg/internal/neighbors"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
	"github.com/twomode-go/twomode/pkg/recommend/internal/trend"
)

// What a model can serve: whichever did best on held-out edges.
const (
	byRanker     = "ranker"
	byWalk       = "walk"
	byTrend      = "trending"
	byPopularity = "popularity"
)

// An engine scores the rows of one index in one of those ways.
type engine struct {
	ranking.Hooks
	*index
	served string
	ranker *ranker // nil unless it is served
	prior  ranking.Prior
}

func newEngine(x *index, served string, r *ranker) *engine {
	e := &engine{index: x, served: served, ranker: r, prior: x.prior}
	if served == byPopularity {
		e.prior = x.popular
	}
	e.Hooks = ranking.Hooks{
		Owner: e, Fill: e.fill, Columns: e.scoreColumns, History: e.scoreHistory,
		Reasons: e.explain, Fallback: e.fallback, RawWeights: true,
	}
	return e
}

// priorShare is the most that the prior adds to a score, as a share of the first stage's best.
// It is so small that the prior orders only the nodes that no walk reaches, or that tie.
const priorShare = 1e-6

// row lends use the scores of a history. A score is roughly the node's chance of coming next.
// The head has the ranker's chances. Below all of those come the other nodes that the
// first stage reached, and then the rest in the prior's order. A seen node scores 1 or more,
// unless repeats are learned.
func (e *engine) row(history ranking.History, use func(ranking.SparseRow)) {
	w := e.open(history)
	defer w.close()
	if e.served == byRanker || e.served == byWalk {
		w.walk()
	}
	row := ranking.SparseRow{Nodes: w.row.Nodes[:0], Scores: w.row.Scores[:0], Ceiling: 1}
	if e.served == byRanker {
		w.chooseHead()
	}
	if len(w.head) > 0 {
		chances := softmax(e.ranker.merits(w, w.describe()))
		row.Nodes, row.Scores = append(row.Nodes, w.head...), append(row.Scores, chances...)
		row.Ceiling = slices.Min(chances)
	}
	for edge, bottom := range history.Bottoms {
		if w.slots[bottom] == 0 {
			row.Nodes = append(row.Nodes, bottom)
			row.Scores = append(row.Scores, e.seenScore(history, edge, row.Ceiling))
		}
	}
	w.row = row
	row.Rest = func() ranking.SparseRow { return w.finishRow(e.prior) }
	use(row)
}

// finishRow adds the nodes below the head.
func (w *workspace) finishRow(prior ranking.Prior) ranking.SparseRow {
	row, best := &w.row, float32(0)
	for _, bottom := range w.sum.Nodes() {
		best = larger(best, w.sum.At(bottom))
	}
	row.Factor = row.Ceiling / 2 / max(tiny, prior.Scores[prior.Order()[0]])
	if best == 0 {
		return *row
	}
	row.Factor *= priorShare
	scale := row.Ceiling / 2 / best
	for _, bottom := range w.sum.Nodes() {
		if value := w.sum.At(bottom); value > 0 && w.slots[bottom] == 0 {
			row.Nodes = append(row.Nodes, bottom)
			row.Scores = append(row.Scores, scale*value+row.Factor*prior.Scores[bottom])
		}
	}
	return *row
}

// seenScore is that of a seen node outside the head.
func (e *engine) seenScore(history ranking.History, edge int, ceiling float32) float32 {
	switch {
	case e.Repeats && e.served == byRanker, e.Weights.disliked(history.Weights[edge]):
		return ceiling * priorShare
	case e.Repeats:
		return 1 + history.Counts[edge]*trend.Decay(e.timeline.now-history.Latest[edge], e.Horizon)
	}
	return 1 + e.Weights.liking(history.Weights[edge])
}

func (e *engine) fill(ctx context.Context, side bigraph.Side, batch ranking.Batch) (ranking.Batch, error) {
	if side == bigraph.Top && e.served == byRanker {
		batch = batch.Reordered(e.cacheOrder(batch.Nodes))
	}
	return ranking.SparseFill(e.rowOf, e.prior)(ctx, side, batch)
}

func (e *engine) rowOf(top int32, use func(ranking.SparseRow)) {
	e.row(ranking.HistoryOf(e.graph, int(top)), use)
}

func (e *engine) Score(top, bottom int) float32 {
	return ranking.SparseScorer(e.rowOf).Score(top, bottom, e.prior)
}

func (e *engine) ScoreRows(dst []float32, tops []int32) {
	ranking.SparseScorer(e.rowOf).ScoreRows(dst, tops, e.prior)
}

func (e *engine) scoreHistory(dst []float32, history ranking.History) {
	e.row(history, func(row ranking.SparseRow) { row.Expand(dst, e.prior) })
}

// fallback is the prior, unless the ranker has learned from newcomers, which only a log with times shows.
func (e *engine) fallback() []float32 {
	if e.served != byRanker || e.timeline == nil {
		return e.prior.Scores
	}
	scores := make([]float32, e.graph.NumBottom())
	e.scoreHistory(scores, ranking.History{})
	return scores
}

// explain gives each edge's tie to each of bottoms, whichever of the two has the other among its
// neighbors. A low rating is never a reason, and a baseline has none.
func (e *engine) explain(history ranking.History, bottoms []int32) linalg.Matrix {
	if e.served != byRanker && e.served != byWalk {
		return linalg.NewMatrix(len(bottoms), len(history.Bottoms))
	}
	shares, reverse := e.ties.Among(history.Bottoms, bottoms), e.ties.Among(bottoms, history.Bottoms)
	for edge, bottom := range history.Bottoms {
		weight := e.affinity(history.Weights[edge]) * e.discount[bigraph.Bottom][bottom]
		if e.Weights.disliked(history.Weights[edge]) {
			weight = 0
		}
		for i := range bottoms {
			shares.Row(i)[edge] = weight * cmp.Or(shares.Row(i)[edge], reverse.Row(edge)[i])
		}
	}
	return shares
}

// scoreColumns scores top nodes by the ties of their edges to a bottom node, and breaks ties by degree.
// The ranker compares bottom nodes for one top node, and has no part in it.
func (e *engine) scoreColumns(dst []float32, bottoms []int32) {
	tops, view := e.graph.NumTop(), e.affine.Transpose()
	sum := neighbors.NewSum(tops)
	for i, bottom := range bottoms {
		for _, tie := range e.ties.Row(bottom) {
			sum.AddEdges(tie.Value*e.discount[bigraph.Bottom][tie.Node], view, tie.Node, math.MaxInt)
		}
		column := dst[i*tops:][:tops]
		for top := range column {
			column[top] = sum.At(int32(top))*e.discount[bigraph.Top][top] + tiny*float32(e.graph.Degree(top))
		}
		sum.Clear()
	}
}
