package tuned

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/eval"
	"github.com/twomode-go/twomode/pkg/recommend/internal/trend"
)

// A fold is a graph with some of its events held out.
type fold struct {
	train *bigraph.Graph
	// held is what a list should find: the latest events, or without times a random sample of edges.
	held *bigraph.Graph
	// next has, for top nodes that have none of the latest events, their own last ones. It is nil without times.
	next *bigraph.Graph
	// judged is what lists are measured on: held, and also next if held has too few top nodes.
	judged *bigraph.Graph
	index  *index // of train, once the settings are chosen
}

const (
	// latestShare of the events is held out of a graph with times.
	latestShare = 0.1
	// randomShare of a top node's edges is held out of one without. On gowalla it taught better than a tenth.
	randomShare = 0.2
	// mostFolds are made of a small graph.
	mostFolds = 4
	// mostNext of a top node's last events are held out, with the others of the same time.
	mostNext = 2
	// cutShare of the last visits is cut short instead, which teaches how a basket is completed.
	// Cutting all taught that nothing recent is bought again, and lost a fifth of a shop's NDCG.
	cutShare = 1.0 / 8
	// leastLatest lists are needed to judge by the latest events alone. With fewer, luck picks the winner.
	leastLatest = 1000
)

// randomFolds holds out edges of about this many top nodes. A small graph needs several folds for that.
func randomFolds(g *bigraph.Graph, s settings, users int, seed uint64) (folds []*fold) {
	for wanted := users; len(folds) < mostFolds && 2*wanted > users; seed++ {
		v := eval.NewValidation(g, eval.ValidationOptions{Users: wanted, Share: randomShare, Seed: seed})
		folds = append(folds, newFold(v, s))
		wanted -= len(v.Tops)
	}
	return folds
}

// rollingFolds makes folds that each end where the one before began, so that a ranker learns from several moments.
func rollingFolds(g *bigraph.Graph, s settings, p plan, seed uint64) (folds []*fold) {
	users, lists := max(1, p.users/p.moments), 0
	for len(folds) < p.moments {
		v := eval.NewValidation(g, eval.ValidationOptions{Users: users, Share: latestShare, Latest: true, Seed: seed})
		f := newFold(v, s)
		f.holdOutNext(users, seed)
		folds = append(folds, f)
		lists += len(v.Tops)
		seed++
		g = v.Train
		if _, horizon := trend.Clock(g); horizon == 0 {
			break
		}
	}
	for i := 0; lists < leastLatest && i < len(folds); i++ {
		folds[i].judged = either(folds[i].held, folds[i].next)
	}
	return folds
}

func newFold(v *eval.Validation, s settings) *fold {
	held := v.Test
	if s.Repeats && v.WithRepeats != nil {
		held = v.WithRepeats
	}
	held = held.FilterEdges(func(_ int, e bigraph.Edge) bool { return !s.Weights.disliked(e.Weight) })
	return &fold{train: v.Train, held: held, judged: held}
}

// holdOutNext moves the last events of some top nodes that have no held-out edge from train to next.
// The latest events of a log come from few top nodes, and these teach what follows what.
func (f *fold) holdOutNext(users int, seed uint64) {
	rng, events := rand.New(rand.NewPCG(seed, 1)), f.train.Events()
	moved := make([]bool, len(events.Times))
	for _, top := range rng.Perm(f.train.NumTop()) {
		first, count := int(events.Offsets[top]), int(events.Offsets[top+1]-events.Offsets[top])
		if users <= 0 || count < 2 || f.held.Degree(top) > 0 {
			continue
		}
		order := rng.Perm(count) // which breaks ties
		slices.SortStableFunc(order, func(a, b int) int {
			return cmp.Compare(events.Times[first+b], events.Times[first+a])
		})
		last := min(mostNext, 1+count/10)
		visit := last
		for visit < count && events.Times[first+order[visit]] == events.Times[first+order[last-1]] {
			visit++
		}
		if visit > last && rng.Float64() >= cutShare {
			last = visit
		}
		if last == count {
			continue
		}
		for _, event := range order[:last] {
			moved[first+event] = true
		}
		users--
	}
	f.next = f.train.FilterEvents(func(event int) bool { return moved[event] })
	f.train = f.train.FilterEvents(func(event int) bool { return !moved[event] })
}

// either returns the edges of two graphs on the same nodes, without times.
func either(a, b *bigraph.Graph) *bigraph.Graph {
	var list bigraph.EdgeList
	for _, g := range []*bigraph.Graph{a, b} {
		for _, edge := range g.Edges() {
			list.Top, list.Bottom = append(list.Top, int32(edge.Top)), append(list.Bottom, int32(edge.Bottom))
		}
	}
	both, _ := bigraph.FromEdges(a.TopNames(), a.BottomNames(), list) // the edges of graphs are valid
	return both
}

// linked lists the top nodes that have an edge.
func linked(g *bigraph.Graph) []int32 {
	return slices.DeleteFunc(g.TopNodes(), func(top int32) bool { return g.Degree(int(top)) == 0 })
}

// split has the fold's held-out edges of some top nodes, without repeats.
func (f *fold) split(takes func(top int) bool) eval.Split {
	return eval.Split{Train: f.train, Test: f.judged.FilterEdges(func(_ int, e bigraph.Edge) bool {
		return takes(e.Top) && !f.train.HasEdge(e.Top, e.Bottom)
	})}
}
