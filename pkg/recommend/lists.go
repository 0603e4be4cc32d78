package recommend

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
)

// For returns the lists of the named nodes, one after another. With no name it returns none.
func (r *Recommender) For(ctx context.Context, options Options, names ...string) ([]Recommendation, error) {
	if len(names) == 0 {
		_, err := r.newQuery(options)
		return nil, err
	}
	var all []Recommendation
	err := r.Each(ctx, options, names, func(entry Recommendation) error {
		all = append(all, entry)
		return nil
	})
	return all, err
}

// Each is For that hands over one entry at a time, and holds only a few lists at once.
// With nil for names, it makes the list of every node.
func (r *Recommender) Each(ctx context.Context, options Options, names []string, use func(Recommendation) error) error {
	q, err := r.newQuery(options)
	if err != nil {
		return err
	}
	nodes, err := Find(r.Graph, options.Side, names...)
	if err != nil {
		return err
	}
	if names == nil {
		nodes = q.view.TopNodes()
	}
	scorer := r.Scorer
	if options.Side == bigraph.Bottom {
		scorer = embedding.Transpose(scorer, r.Graph)
	}

	const entriesAtOnce = 1 << 22
	atOnce := max(1, entriesAtOnce/max(1, min(q.N, q.view.NumBottom())))
	for first := 0; first < len(nodes); first += atOnce {
		some := nodes[first:min(first+atOnce, len(nodes))]
		lists, err := embedding.TopN(ctx, scorer, q.view, some, embedding.TopNOptions{
			N: q.N, ShowSeen: q.ShowSeen, Allowed: q.allowed,
			Progress: func(stage string, done, _ int) { q.Progress.Report(stage, first+done, len(nodes)) },
		})
		if err != nil {
			return err
		}
		if err := q.deliver(ctx, some, lists, use); err != nil {
			return err
		}
	}
	return nil
}

// A query is options checked against a model.
type query struct {
	*Recommender
	Options
	view    *bigraph.Graph // has the side that lists are for on top
	allowed []bool
	popular []embedding.Scored // once needed
}

func (r *Recommender) newQuery(options Options) (*query, error) {
	if options.N < 0 || options.Reasons < 0 {
		return nil, fmt.Errorf("a list cannot have %d entries with %d reasons each", options.N, options.Reasons)
	}
	if options.Reasons > 0 && ranking.HooksOf(r.Scorer).Reasons == nil {
		return nil, fmt.Errorf("method %s cannot give reasons: use tuned or gebep", r.Method)
	}
	if err := checkSide(options.Side); err != nil {
		return nil, err
	}
	options.N = cmp.Or(options.N, embedding.DefaultN)
	q := &query{Recommender: r, Options: options, view: r.Graph.From(options.Side)}
	if options.Candidates == nil && len(options.Deny) == 0 {
		return q, nil
	}
	q.allowed = slices.Repeat([]bool{options.Candidates == nil}, q.view.NumBottom())
	for i, names := range [][]string{options.Candidates, options.Deny} {
		nodes, err := Find(r.Graph, options.Side.Other(), names...)
		if err != nil {
			return nil, err
		}
		for _, node := range nodes {
			q.allowed[node] = i == 0
		}
	}
	return q, nil
}

// deliver hands over each node's list, with its reasons, or the most popular nodes if it has no edge.
func (q *query) deliver(ctx context.Context, nodes []int32, lists [][]embedding.Scored, use func(Recommendation) error) error {
	reasons, err := q.reasonsForAll(ctx, nodes, lists)
	if err != nil {
		return err
	}
	for i, node := range nodes {
		var entries []Recommendation
		owner := nodeOf(q.view.TopNames(), int(node))
		if q.view.Degree(int(node)) == 0 {
			entries = q.mostPopular(owner)
		} else {
			entries = q.entries(owner, lists[i], reasons[i])
		}
		for _, entry := range entries {
			if err := use(entry); err != nil {
				return err
			}
		}
	}
	return nil
}

func (q *query) entries(owner Node, list []embedding.Scored, reasons [][]Node) []Recommendation {
	entries := make([]Recommendation, len(list))
	for i, listed := range list {
		entry := &entries[i]
		entry.Top, entry.Bottom, entry.Score = owner, nodeOf(q.view.BottomNames(), listed.Node), listed.Score
		if q.Side == bigraph.Bottom {
			entry.Top, entry.Bottom = entry.Bottom, entry.Top
		}
		if reasons != nil {
			entry.Because = reasons[i]
		}
	}
	return entries
}

func (q *query) mostPopular(owner Node) []Recommendation {
	if q.popular == nil {
		q.popular = ranking.BestOf[embedding.Scored](q.degrees[q.Side.Other()](), q.N, nil, q.allowed)
	}
	return q.byPopularity(owner, q.popular)
}

func (q *query) byPopularity(owner Node, list []embedding.Scored) []Recommendation {
	entries := q.entries(owner, list, nil)
	for i := range entries {
		entries[i].Popular = true
	}
	return entries
}
