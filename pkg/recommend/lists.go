package recommend

import (
	"cmp"
	"context"
	"fmt"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/internal/ranking"
	"github.com/twomode-go/twomode/pkg/progress"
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
	nodes, err := q.findOwners(names)
	if err != nil {
		return err
	}
	if names == nil {
		nodes = q.view.TopNodes()
	}

	const entriesAtOnce = 1 << 22 // about 100 MB
	atOnce := max(1, entriesAtOnce/max(1, min(q.N, q.view.NumBottom())))
	for first := 0; first < len(nodes); first += atOnce {
		some := nodes[first:min(first+atOnce, len(nodes))]
		lists, err := q.lists(ctx, some, func(stage string, done, _ int) {
			q.Progress.Report(stage, first+done, len(nodes))
		})
		if err != nil {
			return err
		}
		for i, node := range some {
			var owner Node
			if node == unknownNode {
				owner = Node{names[first+i], names[first+i]}
			} else {
				owner = nodeOf(q.view.TopNames(), int(node))
			}
			for _, entry := range q.entries(owner, lists[i]) {
				if err := use(entry); err != nil {
					return err
				}
			}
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
		return nil, fmt.Errorf("method %s cannot give reasons: use tuned, walk or gebep", r.Method)
	}
	if err := checkSide(options.Side); err != nil {
		return nil, err
	}
	options.N = cmp.Or(options.N, embedding.DefaultN)
	q := &query{Recommender: r, Options: options, view: r.Graph.From(options.Side)}
	var err error
	q.allowed, err = q.findAllowed()
	return q, err
}

// A list is the entries for one node, by number.
type list struct {
	best    []embedding.Scored
	reasons [][]Node // by entry; nil if none are wanted
	popular bool
}

// lists makes each node's list, with its reasons, or gives it the fallback if it has no edge.
func (q *query) lists(ctx context.Context, nodes []int32, report progress.Func) ([]list, error) {
	lists := make([]list, len(nodes))
	var linked []int32
	var places []int
	for i, node := range nodes {
		if node == unknownNode || q.view.Degree(int(node)) == 0 {
			lists[i] = q.fallback()
		} else {
			linked, places = append(linked, node), append(places, i)
		}
	}
	best, err := embedding.TopN(ctx, q.scorerFor(q.Side), q.view, linked, embedding.TopNOptions{
		N: q.N, ShowSeen: q.ShowSeen, Allowed: q.allowed, Progress: report,
	})
	if err != nil {
		return nil, err
	}
	reasons, err := q.reasonsForAll(ctx, linked, best)
	for i, place := range places {
		lists[place] = list{best: best[i], reasons: reasons[i]}
	}
	return lists, err
}

// fallback is the list of a node with no edge.
func (q *query) fallback() list {
	if q.popular == nil {
		q.popular = ranking.BestOf[embedding.Scored](q.fallbacks[q.Side](), q.N, nil, q.allowed)
	}
	return list{best: q.popular, popular: true}
}

func (q *query) entries(owner Node, l list) []Recommendation {
	entries := make([]Recommendation, len(l.best))
	for i, listed := range l.best {
		entry := &entries[i]
		entry.Top, entry.Bottom = owner, nodeOf(q.view.BottomNames(), listed.Node)
		if q.Side == bigraph.Bottom {
			entry.Top, entry.Bottom = entry.Bottom, entry.Top
		}
		entry.Score, entry.Popular = listed.Score, l.popular
		if l.reasons != nil {
			entry.Because = l.reasons[i]
		}
	}
	return entries
}
