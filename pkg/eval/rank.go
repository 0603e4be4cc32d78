package eval

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/twomode-go/twomode/pkg/bigraph"
	"github.com/twomode-go/twomode/pkg/embedding"
	"github.com/twomode-go/twomode/pkg/progress"
)

// DefaultN is the length of the lists of full ranking.
const DefaultN = 20

// RankOptions say how Rank scores lists. The zero value is full ranking.
type RankOptions struct {
	N        int  // the length of a list; 0 for DefaultN
	Truth    int  // count only this many of a node's test edges, the heaviest; 0 for all
	ShowSeen bool // let training edges take places in the lists
	Progress progress.Func
}

// Rank lists the N best bottom nodes for each top node that has test edges, and
// scores the lists against those edges. With h hits among t test edges, precision
// is h/N and recall h/t. NDCG is Σ 1/log₂(rank+1) over the hits, divided by its
// value for min(t, N) leading hits. MRR is 1/rank of the first hit, or 0.
func Rank(ctx context.Context, scorer embedding.Scorer, split Split, options RankOptions) (Metrics, error) {
	if err := split.check(); err != nil {
		return Metrics{}, err
	}
	if options.Truth < 0 {
		return Metrics{}, errors.New("the number of test edges to count cannot be negative")
	}
	n, tops := cmp.Or(options.N, DefaultN), linked(split.Test)
	lists, err := embedding.TopN(ctx, scorer, split.Train, tops,
		embedding.TopNOptions{N: n, ShowSeen: options.ShowSeen, Progress: options.Progress})
	if err != nil {
		return Metrics{}, err
	}
	var m Metrics
	for i, top := range tops {
		m.addList(lists[i], heaviest(split.Test, int(top), options.Truth), n)
	}
	for _, sum := range m.figures() {
		*sum /= float64(m.Users)
	}
	if m.Recall > 0 {
		m.F1 = 2 * m.Precision * m.Recall / (m.Precision + m.Recall)
	}
	return m, nil
}

// linked lists the top nodes that have an edge.
func linked(g *bigraph.Graph) (tops []int32) {
	for top := range g.NumTop() {
		if g.Degree(top) > 0 {
			tops = append(tops, int32(top))
		}
	}
	return tops
}

// heaviest returns, in rising order, the n neighbors with the heaviest edges, or all for 0.
func heaviest(g *bigraph.Graph, top, n int) []int32 {
	neighbors := g.Neighbors(top)
	if n == 0 || len(neighbors) <= n {
		return neighbors
	}
	if !g.Weighted() {
		return neighbors[:n]
	}
	kept := make([]int32, n)
	for i, edge := range embedding.Best(g.Weights(top), n, nil, nil) {
		kept[i] = neighbors[edge.Node]
	}
	slices.Sort(kept)
	return kept
}

func (m *Metrics) addList(list []embedding.Scored, truth []int32, n int) {
	discount := func(place int) float64 { return 1 / math.Log2(float64(place+2)) }
	var hits, gain, ideal float64
	for place, entry := range list {
		if _, hit := slices.BinarySearch(truth, int32(entry.Node)); hit {
			if hits++; hits == 1 {
				m.MRR += 1 / float64(place+1)
			}
			gain += discount(place)
		}
	}
	for place := range min(n, len(truth)) {
		ideal += discount(place)
	}
	m.Users++
	m.Precision += hits / float64(n)
	m.Recall += hits / float64(len(truth))
	m.NDCG += gain / ideal
}
