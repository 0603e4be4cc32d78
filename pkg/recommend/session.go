package recommend

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
)

// An Item is a bottom node that a top node has just taken.
type Item struct {
	Name   string
	Weight *float32 // on the scale of the model's weights; nil for a usual one
}

// ForNewcomer lists bottom nodes for a top node that the model has not seen, from the bottom
// nodes it has, without fitting again. Each counts as an edge of a usual weight. If none of them
// has an edge in the model, the list is the fallback.
func (r *Recommender) ForNewcomer(
	ctx context.Context, options Options, name string, has ...string,
) ([]Recommendation, error) {
	items := make([]Item, len(has))
	for i, bottom := range has {
		items[i].Name = bottom
	}
	return r.forItems(ctx, options, name, false, items)
}

// ForSession lists bottom nodes for a known top node that has taken more items since the fit,
// without fitting again. A weight replaces that of an edge which the node has already. With
// Options.Fallback the name may be unknown, and its history is then the items alone.
func (r *Recommender) ForSession(
	ctx context.Context, options Options, name string, items ...Item,
) ([]Recommendation, error) {
	return r.forItems(ctx, options, name, true, items)
}

// ForItems is ForNewcomer with weights.
func (r *Recommender) ForItems(
	ctx context.Context, options Options, name string, items ...Item,
) ([]Recommendation, error) {
	return r.forItems(ctx, options, name, false, items)
}

func (r *Recommender) forItems(
	ctx context.Context, options Options, name string, known bool, items []Item,
) ([]Recommendation, error) {
	if options.Side != bigraph.Top {
		return nil, errors.New("only a top node can be given new items")
	}
	q, err := r.newQuery(options)
	if err != nil {
		return nil, err
	}
	owner, history := Node{name, name}, ranking.History{}
	if known {
		tops, err := q.findOwners([]string{name})
		if err != nil {
			return nil, err
		}
		if top := int(tops[0]); top != unknownNode {
			owner, history = nodeOf(r.Graph.TopNames(), top), r.historyOf(top).Clone()
		}
	}
	if err := q.addItems(&history, items); err != nil {
		return nil, err
	}
	l, err := q.listOf(ctx, history)
	return q.entries(owner, l), err
}

// historyOf returns a top node's edges as the scorer takes them.
func (r *Recommender) historyOf(top int) ranking.History {
	if ranking.HooksOf(r.Scorer).RawWeights {
		return ranking.HistoryOf(r.Graph, top)
	}
	return ranking.HistoryOf(r.positive(), top)
}

func (q *query) addItems(history *ranking.History, items []Item) error {
	names := make([]string, len(items))
	for i, item := range items {
		if w := item.Weight; w != nil && !(*w >= 0 && *w <= math.MaxFloat32) {
			return fmt.Errorf("%q has the weight %v: a weight must be finite and not negative", item.Name, *w)
		}
		names[i] = item.Name
	}
	bottoms, known, err := q.findKnown(bigraph.Bottom, "items", names)
	if err != nil {
		// A history or the fallback is still something to go by.
		var unknown *bigraph.UnknownNameError
		if !errors.As(err, &unknown) || len(history.Bottoms) == 0 && !q.Fallback {
			return err
		}
		q.skip("items", names)
	}
	for i, item := range items {
		if !known[i] {
			continue
		}
		weight := float32(math.NaN())
		if item.Weight != nil {
			weight = *item.Weight
		}
		history.Add(bottoms[0], weight, q.Graph.Rows().Times != nil)
		bottoms = bottoms[1:]
	}
	if ranking.HooksOf(q.Scorer).RawWeights {
		return nil
	}
	const leastShare = 1e-3 // of the mean weight, for an item of weight 0
	for edge, weight := range history.Weights {
		if math.IsNaN(float64(weight)) {
			history.Weights[edge] = q.meanWeight()
		} else if weight == 0 {
			history.Weights[edge] = leastShare * q.meanWeight()
		}
	}
	return nil
}

// listOf makes the list of a history that is in no graph.
func (q *query) listOf(ctx context.Context, history ranking.History) (list, error) {
	hidden := history.Bottoms
	if q.ShowSeen {
		hidden = nil
	}
	linked := func(bottom int32) bool { return q.Graph.Transpose().Degree(int(bottom)) > 0 }
	if !slices.ContainsFunc(history.Bottoms, linked) {
		best := ranking.BestOf[embedding.Scored](q.fallbacks[bigraph.Top](), q.N, hidden, q.allowed)
		return list{best: best, popular: true}, nil
	}
	scoreHistory := ranking.HooksOf(q.Scorer).History
	if scoreHistory == nil {
		return list{}, fmt.Errorf("method %s cannot score a newcomer or new items: use tuned, walk, ease or gebep",
			q.Method)
	}
	scores := make([]float32, q.Graph.NumBottom())
	scoreHistory(scores, history)
	best := ranking.BestOf[embedding.Scored](scores, q.N, hidden, q.allowed)
	return list{best: best, reasons: q.reasons(ctx, history, best)}, ctx.Err()
}
